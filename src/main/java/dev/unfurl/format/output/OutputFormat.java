package dev.unfurl.format.output;

import dev.unfurl.runtime.RequestContext;
import dev.unfurl.type.DataType.StructType;
import java.util.function.BiFunction;

/**
 * A form that a result can take.
 *
 * @param name as {@code ?format=} spells it
 * @param contentType the media type, with a charset if it needs one
 */
public record OutputFormat(String name, String contentType, boolean text, Kind kind) {
    /** How a result is written, and so what else can be done with it. */
    public sealed interface Kind {}

    /** One JSON object, which can take further properties, or stand inside another. */
    public record JsonDocument(Encoders encoders) implements Kind {}

    /** A file that Java encodes from vectors. */
    public record EncodedFile(Encoders encoders) implements Kind {}

    /** A workbook, which can also hold several tables, each as a sheet. */
    public record Sheets(Encoders encoders) implements Kind {}

    /** A file that the engine writes. */
    public record WrittenByEngine(BiFunction<StructType, RequestContext, ParquetSink> opener) implements Kind {}

    @FunctionalInterface
    public interface Encoders {
        TableEncoder create(StructType schema, Options options, RequestContext context);
    }

    /** {@code ?orient=records}, {@code ?numbers=string}, {@code ?formulas=raw} and {@code ?rows=rejected}. */
    public record Options(boolean records, boolean quoteNumbers, boolean rawFormulas, boolean rejectedRows) {
        public static final Options DEFAULT = new Options(false, false, false, false);
    }

    public boolean isJson() {
        return kind instanceof JsonDocument;
    }

    /** Refuses, before any row is read, a schema that the format cannot hold. */
    public EncodedOutput open(StructType schema, Options options, RequestContext context) {
        return switch (kind) {
            case JsonDocument(Encoders json) -> new ResultTable(json.create(schema, options, context), context);
            case EncodedFile(Encoders file) -> new ResultTable(file.create(schema, options, context), context);
            case Sheets(Encoders workbook) -> new ResultTable(workbook.create(schema, options, context), context);
            case WrittenByEngine(var opener) -> opener.apply(schema, context);
        };
    }
}
