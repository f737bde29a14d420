package dev.unfurl.vector;

import java.util.Arrays;

/** Finds the cells that a row shares with the row before it. */
public final class RepeatedCells {
    /** With fewer than one such row in this many, looking at more columns costs more than it saves. */
    private static final int MIN_SHARE = 4;

    private RepeatedCells() {}

    /** For each row, how many of its first cells are known to be the same as in the row before. */
    public static int[] count(StructVector rows) {
        int[] counts = new int[rows.size()];
        int[] alike = new int[rows.size()];
        int found = rows.size() - 1;
        Arrays.setAll(alike, i -> i + 1);
        for (Vector column : rows.fields()) {
            found = keepRepeating(column, alike, found);
            for (int i = 0; i < found; i++) {
                counts[alike[i]]++;
            }
            if (found * MIN_SHARE < counts.length) {
                break;
            }
        }
        return counts;
    }

    /** Keeps those of the first {@code count} rows that repeat the row before, and returns how many they are. */
    private static int keepRepeating(Vector column, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            // Arithmetic, since a processor cannot predict where a parent's rows end.
            kept += Long.numberOfLeadingZeros(difference(column, row)) / Long.SIZE;
        }
        return kept;
    }

    /** Zero only if the row is the same as the one before. */
    private static long difference(Vector column, int row) {
        if (column.hasNulls() && column.isNull(row) != column.isNull(row - 1)) {
            return 1;
        }
        if (column instanceof LongVector longs) {
            return longs.values()[row] ^ longs.values()[row - 1];
        }
        if (column instanceof DoubleVector numbers) {
            // The bits tell 0.0 from -0.0.
            return Double.doubleToRawLongBits(numbers.values()[row])
                    ^ Double.doubleToRawLongBits(numbers.values()[row - 1]);
        }
        return column instanceof BytesVector strings ? strings.difference(row) : 1;
    }
}
