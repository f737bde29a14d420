package dev.unfurl.engine.duckdb;

import dev.unfurl.engine.duckdb.run.DuckDbInstance;
import dev.unfurl.error.ErrorCode;
import dev.unfurl.error.RequestLimit;
import dev.unfurl.error.RequestLimits;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.format.output.ParquetSink;
import dev.unfurl.format.typed.MapKeys;
import dev.unfurl.function.StructSql;
import dev.unfurl.plan.Column;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.ArrayType;
import dev.unfurl.type.DataType.CollectionType;
import dev.unfurl.type.DataType.IntervalType;
import dev.unfurl.type.DataType.StructType;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The SQL by which DuckDB writes a result as Parquet. */
final class ParquetOutput {
    /** DuckDB tries a dictionary on every column. With its own limit, failing takes a tenth of a request. */
    private static final int MAX_DICTIONARY_SIZE = 2048;

    private final StructType schema;
    private final Path file;
    private final RequestLimits limits;

    ParquetOutput(ParquetSink sink, RequestLimits limits) {
        this.schema = sink.schema();
        this.file = sink.file();
        this.limits = limits;
    }

    /** Writes the rows of a SELECT, whose columns are named {@code c<id>}, and has {@link DuckDbInstance#EMIT} count them. */
    String statement(String select, List<Column> columns, FileParameters files) {
        String written = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        stored("c" + columns.get(i).id(), schema.fields().get(i).type(), i, 0) + " AS "
                                + StructSql.fieldName(i))
                .collect(Collectors.joining(", "));
        return "COPY (SELECT " + written + " FROM (" + select + ") WHERE NOT " + DuckDbInstance.EMIT + "(0)) TO "
                + files.add(file)
                + " (FORMAT parquet, USE_TMP_FILE false, WRITE_BLOOM_FILTER false, DICTIONARY_SIZE_LIMIT "
                + MAX_DICTIONARY_SIZE + ")";
    }

    /** Makes DuckDB's own maps, which it writes as Parquet's, of our lists of entries. Months are an INT, as in Spark. */
    private String stored(String value, DataType type, int column, int lambdas) {
        if (!isStoredOtherwise(type)) {
            return value;
        }
        if (type instanceof IntervalType) {
            return "CAST(" + value + " AS INTEGER)";
        }
        if (type instanceof StructType struct) {
            return IntStream.range(0, struct.fields().size())
                    .mapToObj(i -> StructSql.fieldName(i) + " := "
                            + stored(
                                    "(" + value + ")." + StructSql.fieldName(i),
                                    struct.fields().get(i).type(),
                                    column,
                                    lambdas))
                    .collect(
                            Collectors.joining(", ", "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(", ") END"));
        }
        DataType item = ((CollectionType) type).item();
        String items = value;
        if (isStoredOtherwise(item)) {
            // Planning takes twice as long with each level.
            if (lambdas >= limits.of(RequestLimit.LAMBDA_DEPTH)) {
                throw ErrorCode.LIMIT_EXCEEDED.because(
                        "Column `" + schema.names().get(column)
                                + "` has a map or an interval inside more arrays and maps than Parquet is written with ("
                                + RequestLimit.LAMBDA_DEPTH.setting() + ").");
            }
            String parameter = "item" + lambdas;
            items = "list_transform(" + value + ", lambda " + parameter + ": "
                    + stored(parameter, item, column, lambdas + 1) + ")";
        }
        return type instanceof ArrayType ? items : "map_from_entries(" + items + ")";
    }

    private static boolean isStoredOtherwise(DataType type) {
        return hasMap(type) || type.contains(part -> part instanceof IntervalType interval && interval.countsMonths());
    }

    private static boolean hasMap(DataType type) {
        if (type instanceof StructType struct) {
            return struct.types().stream().anyMatch(ParquetOutput::hasMap);
        }
        return type instanceof ArrayType array ? hasMap(array.element()) : type instanceof CollectionType;
    }

    /** The caller's error, if the statement failed at a value that the file cannot hold. */
    @Nullable
    UnfurlException explain(SQLException error) {
        String message = String.valueOf(error.getMessage());
        if (!message.contains("Map keys")) {
            return null;
        }
        String columns = schema.fields().stream()
                .filter(column -> hasMap(column.type()))
                .map(column -> "`" + column.name() + "`")
                .collect(Collectors.joining(" or "));
        return message.contains("unique")
                ? ErrorCode.INVALID_DATA.because("A map in " + columns + " repeats a key, which Parquet cannot hold.")
                : MapKeys.nullElement(columns, "Parquet");
    }
}
