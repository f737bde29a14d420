package dev.unfurl.format.json.write;

import dev.unfurl.format.output.ByteSink;
import dev.unfurl.format.output.Content;
import dev.unfurl.format.output.RowWriter;
import dev.unfurl.format.output.TableEncoder;
import dev.unfurl.runtime.Spool;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.vector.StructVector;
import java.util.stream.Collectors;

/** A result as one JSON object: {@code {"schema", "rows", "rowCount"}}. */
public final class JsonEncoder implements TableEncoder {
    private final RowWriter rowWriter;
    private final String head;

    public JsonEncoder(StructType schema, boolean rowsAsObjects, boolean quoteNumbers) {
        rowWriter = ValueWriter.ofRows(schema, ",", "", rowsAsObjects, quoteNumbers);
        head = schema.fields().stream()
                .map(field -> "{\"name\":" + JsonStrings.quote(field.name()) + ",\"type\":"
                        + JsonStrings.quote(field.type().toString()) + "}")
                .collect(Collectors.joining(",", "{\"schema\":[", "],\"rows\":["));
    }

    @Override
    public void encode(StructVector rows, ByteSink target) {
        rowWriter.writeAll(rows, target);
    }

    @Override
    public boolean takesReferences() {
        return true;
    }

    @Override
    public Content finish(Spool encoded, long rowCount) {
        // Every row is written with a leading comma, since a part cannot know that it is first. Skip the first row's
        // comma.
        return new Content(head, encoded, rowCount == 0 ? 0 : 1, "],\"rowCount\":" + rowCount + "}");
    }
}
