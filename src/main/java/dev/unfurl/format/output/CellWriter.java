package dev.unfurl.format.output;

import dev.unfurl.vector.Vector;

/** Writes the values of one column, or of one part of it, as text. */
public abstract class CellWriter {
    private final ByteSink.Token absent;

    /** @param absent the text of a null */
    protected CellWriter(ByteSink.Token absent) {
        this.absent = absent;
    }

    public final void write(Vector vector, int row, ByteSink target) {
        if (vector.isNull(row)) {
            target.write(absent);
        } else {
            writePresent(vector, row, target);
        }
    }

    public abstract void writePresent(Vector vector, int row, ByteSink target);
}
