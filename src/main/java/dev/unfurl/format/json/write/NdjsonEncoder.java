package dev.unfurl.format.json.write;

import dev.unfurl.format.output.ByteSink;
import dev.unfurl.format.output.Content;
import dev.unfurl.format.output.RowWriter;
import dev.unfurl.format.output.TableEncoder;
import dev.unfurl.runtime.Spool;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.vector.StructVector;

/** A result as one JSON object a line. */
public final class NdjsonEncoder implements TableEncoder {
    private final RowWriter rowWriter;

    public NdjsonEncoder(StructType schema, boolean quoteNumbers) {
        rowWriter = ValueWriter.ofRows(schema, "", "\n", true, quoteNumbers);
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
        return new Content(encoded);
    }
}
