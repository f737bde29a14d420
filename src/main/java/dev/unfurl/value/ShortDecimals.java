package dev.unfurl.value;

import tools.jackson.core.io.NumberInput;

/**
 * Doubles such as 19.99, which most data has. A whole number of up to 15 digits and a small power of ten are both exact
 * as doubles, so one division rounds correctly. That is several times faster than the general way, in both directions.
 */
public final class ShortDecimals {
    /** For a value that needs the general way. */
    public static final int NOT_SHORT = -1;

    private static final int MAX_LENGTH = 15;
    private static final double[] POWERS_OF_TEN = {
        1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14
    };

    /** Java writes a double in this range without an exponent. */
    private static final double MIN_PLAIN = 1e-3;

    private static final double MAX_PLAIN = 1e7;

    private ShortDecimals() {}

    /** The nearest double to a number in JSON's syntax. */
    public static double parse(char[] text, int from, int end) {
        boolean negative = text[from] == '-';
        boolean plain = end - from <= MAX_LENGTH;
        long digits = 0;
        int point = end - 1;
        for (int at = negative ? from + 1 : from; plain && at < end; at++) {
            char sign = text[at];
            point = sign == '.' ? at : point;
            digits = sign == '.' ? digits : 10 * digits + (sign - '0');
            plain = sign <= '9';
        }
        if (!plain) {
            return NumberInput.parseDouble(text, from, end - from, true);
        }
        double size = digits / POWERS_OF_TEN[end - 1 - point];
        return negative ? -size : size;
    }

    /** A positive value in ten-thousandths, if that is its shortest spelling. Otherwise {@link #NOT_SHORT}. */
    public static long tenThousandths(double size) {
        long units = (long) (size * 1e4 + 0.5);
        return size >= MIN_PLAIN && size < MAX_PLAIN && units / 1e4 == size ? units : NOT_SHORT;
    }
}
