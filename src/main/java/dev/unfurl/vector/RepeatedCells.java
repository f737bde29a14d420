package dev.unfurl.vector;

/** Finds the cells that a row shares with the row before it. */
public final class RepeatedCells {
    /** With fewer than one such row in this many, looking at more columns costs more than it saves. */
    private static final int MIN_SHARE = 4;

    private RepeatedCells() {}

    /** For each row, how many of its first cells are known to be the same as in the row before. */
    public static int[] count(StructVector rows) {
        int[] counts = new int[rows.size()];
        Vector[] columns = rows.fields();
        int same = rows.size();
        for (int column = 0; column < columns.length && same * MIN_SHARE >= counts.length; column++) {
            same = 0;
            for (int row = 1; row < counts.length; row++) {
                int step = counts[row] == column && repeats(columns[column], row) ? 1 : 0;
                counts[row] += step;
                same += step;
            }
        }
        return counts;
    }

    private static boolean repeats(Vector vector, int row) {
        boolean alike = !vector.hasNulls() || vector.isNull(row) == vector.isNull(row - 1);
        if (vector instanceof LongVector longs) {
            return alike && longs.values()[row] == longs.values()[row - 1];
        }
        if (vector instanceof BytesVector strings) {
            return alike && strings.repeats(row);
        }
        // The bits tell 0.0 from -0.0.
        return vector instanceof DoubleVector numbers
                && alike
                && Double.doubleToRawLongBits(numbers.values()[row])
                        == Double.doubleToRawLongBits(numbers.values()[row - 1]);
    }
}
