package dev.unfurl.engine.duckdb;

import dev.unfurl.engine.duckdb.run.CompiledStatement;
import dev.unfurl.engine.duckdb.sql.JavaCalls;
import dev.unfurl.engine.duckdb.sql.SqlTypes;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.vector.Rows;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Rows that DuckDB reads from a file by itself. */
interface SqlRows extends Rows.EngineFile {
    /** A FROM item with the scan's columns, named {@code c<id>} and held as {@link SqlTypes} says. */
    String from(CompiledStatement.Scan scan, JavaCalls calls, FileParameters files);

    /** Whether it is worth more than one thread. */
    boolean isLarge();

    /** The caller's error, if this file is what made the query fail. */
    @Nullable
    UnfurlException explain(SQLException error);
}
