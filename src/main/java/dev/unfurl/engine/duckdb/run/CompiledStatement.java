package dev.unfurl.engine.duckdb.run;

import dev.unfurl.error.UnfurlException;
import dev.unfurl.function.call.JavaCall;
import dev.unfurl.plan.Column;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.Projection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement, and all that its calls into Java need. */
public final class CompiledStatement {
    /** A column that a scan yields: which of the dataset's it is, and what is read of it. */
    public record ScanColumn(Column column, int field, Projection projection) {}

    /** A BINARY column that holds several parts of each row. A path is a column's place, then those of struct fields. */
    public record PackedColumn(Column column, List<List<Integer>> paths) {}

    /** @param packed comes after the other columns */
    public record Scan(
            String dataset,
            List<ScanColumn> columns,
            @Nullable PackedColumn packed) {}

    /** Queries with equal keys can share a prepared statement. The text alone may bind to other types. */
    record Key(String sql, List<Scan> scans) {
        @Override
        public int hashCode() {
            return sql.hashCode();
        }
    }

    final Key key;
    public final String sql;
    final List<String> parameters;
    public final List<Scan> scans;
    final List<JavaCall> calls;
    /** The arguments of {@link DuckDbInstance#EMIT}. */
    final StructType emitted;

    /** About how many bytes DuckDB sets aside for the statement's vectors. */
    final long vectorBytes;

    final Function<SQLException, @Nullable UnfurlException> errors;

    public CompiledStatement(
            String sql,
            List<String> parameters,
            List<Scan> scans,
            List<JavaCall> calls,
            StructType emitted,
            long vectorBytes,
            Function<SQLException, @Nullable UnfurlException> errors) {
        this.key = new Key(sql, scans);
        this.sql = sql;
        this.parameters = parameters;
        this.scans = scans;
        this.calls = calls;
        this.emitted = emitted;
        this.vectorBytes = vectorBytes;
        this.errors = errors;
    }
}
