package dev.unfurl.engine.duckdb;

import dev.unfurl.engine.duckdb.run.CompiledStatement;
import dev.unfurl.engine.duckdb.run.DuckDbPool;
import dev.unfurl.engine.duckdb.run.Execution;
import dev.unfurl.engine.duckdb.run.KeepAlive;
import dev.unfurl.engine.duckdb.sql.JavaCalls;
import dev.unfurl.engine.duckdb.sql.SqlTypes;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.format.input.InputFormat;
import dev.unfurl.format.parquet.ParquetFile;
import dev.unfurl.format.typed.ColumnConversion;
import dev.unfurl.format.typed.FileColumnPath;
import dev.unfurl.format.typed.StoredType;
import dev.unfurl.format.typed.TypedColumns;
import dev.unfurl.format.typed.TypedColumns.Source;
import dev.unfurl.function.StructSql;
import dev.unfurl.function.call.JavaCall;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.CollectionType;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.Projection;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of an uploaded Parquet file, which DuckDB reads by itself. */
public final class ParquetRows implements SqlRows {
    private static final long MIN_LARGE_BYTES = 100 << 10;

    private final StoredType.Fields stored;
    private final Map<Integer, Source> sources = new LinkedHashMap<>();
    private final FileColumnPath columnPath;
    private final DuckDbPool sessions;
    private final RequestContext context;
    private final long rowCount;
    private final long size;

    /** Null if the file has no columns, which DuckDB cannot read. */
    private final @Nullable Path path;
    /** The place of the column that counts the rows, or -1. */
    private final int rangeIndex;

    ParquetRows(
            ParquetFile file,
            List<Source> read,
            FileColumnPath columnPath,
            DuckDbPool sessions,
            RequestContext context) {
        this.stored = file.columns();
        this.columnPath = columnPath;
        this.sessions = sessions;
        this.rangeIndex = file.hasRangeIndex() ? stored.names().size() - 1 : -1;
        this.context = context;
        read.forEach(source -> sources.put(source.field(), source));
        this.rowCount = file.rowCount();
        this.size = columnPath.file().bytes().size();
        this.path = stored.names().isEmpty() ? null : file.write(TypedColumns.reads(read), StructSql::fieldName);
    }

    public static InputFormat.Reader reader(DuckDbEngine engine) {
        return (upload, options, context) -> new ParquetDataset(upload, options, engine, context);
    }

    private String table(FileParameters files) {
        return path == null
                ? "range(" + rowCount + ")"
                : "read_parquet(" + files.add(path) + ", hive_partitioning = false)";
    }

    @Override
    public boolean isLarge() {
        return size >= MIN_LARGE_BYTES;
    }

    @Override
    public String from(CompiledStatement.Scan scan, JavaCalls calls, FileParameters files) {
        String columns = scan.columns().stream()
                .map(column -> value(column, calls) + " AS c" + column.column().id())
                .collect(Collectors.joining(", "));
        return "(SELECT " + (columns.isEmpty() ? "NULL AS placeholder" : columns) + " FROM " + table(files) + ")";
    }

    private String value(CompiledStatement.ScanColumn column, JavaCalls calls) {
        DataType type = column.column().type();
        Source source = sources.get(column.field());
        if (source == null) {
            return "NULL::" + SqlTypes.name(type);
        }
        ColumnConversion conversion = source.conversion();
        if (conversion.function() == null) {
            return delivered(source, conversion.reads());
        }
        DataType raw = stored.types().get(source.stored()).delivered();
        JavaCall call =
                new JavaCall(List.of(raw), type, columnPath.origin(), true, row -> conversion.apply(row.get(0)));
        return calls.add(call, List.of(delivered(source, Projection.ALL)));
    }

    /** The cast widens what is unsigned, and adds any field that the file was not asked for, as a null. */
    private String delivered(Source source, Projection fields) {
        DataType raw = stored.types().get(source.stored()).delivered();
        String name = source.stored() == rangeIndex ? "file_row_number" : StructSql.fieldName(source.stored());
        return name + "::" + typeName(raw, fields);
    }

    private static String typeName(DataType type, Projection fields) {
        if (type instanceof CollectionType collection) {
            return typeName(collection.item(), fields) + "[]";
        }
        if (!(type instanceof StructType struct)) {
            return type instanceof DataType.VariantType ? "JSON" : SqlTypes.name(type);
        }
        List<String> kept = new ArrayList<>();
        ParquetFile.fieldsKept(struct.fields().size(), fields)
                .forEach((i, read) -> kept.add(StructSql.fieldName(i) + " "
                        + typeName(struct.fields().get(i).type(), read)));
        return "STRUCT(" + String.join(", ", kept) + ")";
    }

    /** DuckDB's errors do not say which file they are about, so this reads each column again by itself. */
    @Override
    public @Nullable UnfurlException explain(SQLException error) {
        for (Source source : sources.values()) {
            if (!isReadable("max(hash(" + delivered(source, source.conversion().reads()) + "))")) {
                FileColumnPath column = columnPath.field(stored.names().get(source.stored()));
                return String.valueOf(error.getMessage()).contains("UTF8")
                        ? column.invalid("A string is not UTF-8.")
                        : ParquetFile.damaged(column);
            }
        }
        return isReadable("count(*)") ? null : ParquetFile.damaged(columnPath);
    }

    private boolean isReadable(String aggregate) {
        UnfurlException unreadable = ParquetFile.damaged(columnPath);
        FileParameters files = new FileParameters();
        CompiledStatement query = new CompiledStatement(
                "SELECT " + aggregate + " FROM " + table(files),
                files.all(),
                List.of(),
                List.of(),
                new StructType(List.of()),
                0,
                error -> unreadable);
        try {
            sessions.run(
                    new Execution(
                            query,
                            name -> {
                                throw new IllegalStateException("The query has no scan.");
                            },
                            rows -> {},
                            new HashMap<>(),
                            context),
                    KeepAlive.NEVER);
            return true;
        } catch (UnfurlException e) {
            if (e != unreadable) {
                throw e;
            }
            return false;
        }
    }
}
