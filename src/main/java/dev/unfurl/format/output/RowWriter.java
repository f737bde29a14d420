package dev.unfurl.format.output;

import dev.unfurl.format.output.ByteSink.Token;
import dev.unfurl.vector.RepeatedCells;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.Vector;
import java.util.List;

/**
 * Writes rows as text: each cell after its prefix, and then a suffix. An explode repeats a parent's values in each of its
 * rows, so the cells that a row starts with are copied from the row before, if they are the same.
 */
public final class RowWriter {
    private final Token[] prefixes;
    private final CellWriter[] cells;
    private final Token suffix;

    public RowWriter(List<String> prefixes, List<? extends CellWriter> cells, String suffix) {
        this.prefixes = prefixes.stream().map(Token::new).toArray(Token[]::new);
        this.cells = cells.toArray(CellWriter[]::new);
        this.suffix = new Token(suffix);
    }

    public void writeAll(StructVector rows, ByteSink target) {
        Vector[] columns = rows.fields();
        int[] repeated = RepeatedCells.count(rows);
        // How long the last row's text is, up to the end of each cell.
        int[] lengths = new int[cells.length];
        long lastStart = 0;
        for (int row = 0; row < rows.size(); row++) {
            long start = target.position();
            int copied = repeated[row];
            if (copied > 0 && !target.repeat(lastStart, lengths[copied - 1])) {
                copied = 0;
            }
            for (int i = copied; i < cells.length; i++) {
                target.write(prefixes[i]);
                cells[i].write(columns[i], row, target);
                lengths[i] = (int) (target.position() - start);
            }
            target.write(suffix);
            lastStart = start;
        }
    }

    public void write(StructVector rows, int row, ByteSink target) {
        Vector[] columns = rows.fields();
        for (int i = 0; i < cells.length; i++) {
            target.write(prefixes[i]);
            cells[i].write(columns[i], row, target);
        }
        target.write(suffix);
    }
}
