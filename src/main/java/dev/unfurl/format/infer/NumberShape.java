package dev.unfurl.format.infer;

import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.DecimalType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.value.ShortDecimals;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.io.NumberInput;

/** What the numbers at one path have needed so far, and so which type holds them all unchanged. */
public final class NumberShape {
    /** A double tells apart all decimals of up to this many digits. */
    private static final int ALWAYS_EXACT_DIGITS = 15;

    /** Any integer of up to this many characters fits a long. */
    public static final int MAX_SAFE_LONG_LENGTH = 18;

    private static final int MAX_DOUBLE_DIGITS = 17;
    private static final int NO_DECIMAL = 1 << 20;
    private static final int MAX_NUMBER_LENGTH = 2000;
    private static final double NOT_PARSED = Double.NaN;

    private boolean fraction;
    private boolean beyondLong;
    /** Some number has too many digits for a double, is out of its range, or is an integer that it would change. */
    private boolean beyondDouble;
    /** Some fraction of 16 or 17 digits would come back from a double with another last digit. */
    private boolean roundedByDouble;

    private int integerDigits;
    private int scale;

    void observe(JsonParser parser, JsonToken token) {
        int from = parser.getStringOffset();
        observe(
                parser.getStringCharacters(),
                from,
                from + parser.getStringLength(),
                token == JsonToken.VALUE_NUMBER_INT,
                NOT_PARSED);
    }

    /** Observes a number that is written in JSON's syntax. */
    void observe(char[] text, int from, int end) {
        observe(text, from, end, isInteger(text, from, end), NOT_PARSED);
    }

    private void observe(char[] text, int start, int end, boolean whole, double parsed) {
        int from = text[start] == '-' ? start + 1 : start;
        if (whole && end - from <= ALWAYS_EXACT_DIGITS) {
            integerDigits = Math.max(integerDigits, text[from] == '0' ? 0 : end - from);
            return;
        }
        fraction |= !whole;
        beyondLong |= whole && !NumberInput.inLongRange(text, from, end - from, from > start);
        observeDigits(text, from, end, parsed);
    }

    private static boolean isInteger(char[] text, int from, int end) {
        for (int i = text[from] == '-' ? from + 1 : from; i < end; i++) {
            if (text[i] < '0' || text[i] > '9') {
                return false;
            }
        }
        return true;
    }

    /** Whether this path, inferred as DOUBLE so far, stays a DOUBLE with the parser's current number. */
    public boolean fitsDouble(JsonParser parser, double value) {
        int length = parser.getStringLength();
        return isSurelyExact(length, value)
                || fitsDouble(
                        parser.getStringCharacters(),
                        parser.getStringOffset(),
                        parser.getStringOffset() + length,
                        value);
    }

    boolean fitsDouble(char[] text, int from, int end, double value) {
        if (isSurelyExact(end - from, value)) {
            return true;
        }
        NumberShape alone = new NumberShape();
        alone.observe(text, from, end, isInteger(text, from, end), value);
        return !alone.beyondDouble && (!alone.roundedByDouble || !fitsDecimal());
    }

    private static boolean isSurelyExact(int length, double value) {
        double size = Math.abs(value);
        return length <= ALWAYS_EXACT_DIGITS && size >= Double.MIN_NORMAL && size <= Double.MAX_VALUE;
    }

    private void observeDigits(char[] text, int from, int end, double parsed) {
        if (text[from] < '0' || text[from] > '9') {
            integerDigits = NO_DECIMAL; // NaN or an infinity
            return;
        }
        int point = -1;
        int first = -1;
        int last = -1;
        int stop = from;
        for (; stop < end && text[stop] != 'e' && text[stop] != 'E'; stop++) {
            if (text[stop] == '.') {
                point = stop;
            } else if (text[stop] != '0') {
                first = first < 0 ? stop : first;
                last = stop;
            }
        }
        if (first < 0) {
            return;
        }
        point = point < 0 ? stop : point;
        int exponent = exponent(text, stop, end);
        int whole = (first < point ? point - first : point - first + 1) + exponent;
        int decimals = (last > point ? last - point : last - point + 1) - exponent;
        integerDigits = Math.max(integerDigits, whole);
        scale = Math.max(scale, decimals);
        if (whole + decimals > MAX_DOUBLE_DIGITS || end - from > MAX_NUMBER_LENGTH) {
            beyondDouble = true;
        } else if (whole + decimals > ALWAYS_EXACT_DIGITS || Math.abs(whole) > 300) {
            double value =
                    Double.isNaN(parsed) ? NumberInput.parseDouble(text, from, end - from, true) : Math.abs(parsed);
            if (value == 0 || Double.isInfinite(value)) {
                beyondDouble = true;
            } else if (!DoubleRoundTrip.isCertain(value, text[last] - '0', decimals)
                    && !DoubleRoundTrip.isExact(value, new String(text, from, end - from))) {
                roundedByDouble = true;
                beyondDouble |= stop == end && decimals <= 0;
            }
        }
    }

    public static double doubleValue(JsonParser parser) {
        if (parser.isNaN()) {
            return parser.getDoubleValue();
        }
        int from = parser.getStringOffset();
        double value = ShortDecimals.parse(parser.getStringCharacters(), from, from + parser.getStringLength());
        // The integer -0 is plain zero.
        return value == 0 && parser.currentToken() == JsonToken.VALUE_NUMBER_INT ? 0 : value;
    }

    private static int exponent(char[] text, int marker, int end) {
        int size = 0;
        for (int i = marker + 1; i < end; i++) {
            size = text[i] < '0' ? 0 : Math.min(NO_DECIMAL, size * 10 + text[i] - '0');
        }
        return marker < end && text[marker + 1] == '-' ? -size : size;
    }

    void add(NumberShape other) {
        fraction |= other.fraction;
        beyondLong |= other.beyondLong;
        beyondDouble |= other.beyondDouble;
        roundedByDouble |= other.roundedByDouble;
        integerDigits = Math.max(integerDigits, other.integerDigits);
        scale = Math.max(scale, other.scale);
    }

    private boolean fitsDecimal() {
        return integerDigits + scale <= DecimalType.MAX_PRECISION;
    }

    DataType type() {
        if (!fraction && !beyondLong) {
            return Scalar.BIGINT;
        }
        if (fraction && !beyondDouble && !(roundedByDouble && fitsDecimal())) {
            return Scalar.DOUBLE;
        }
        return fitsDecimal()
                ? new DecimalType(fraction ? integerDigits + scale : DecimalType.MAX_PRECISION, scale)
                : Scalar.STRING;
    }

    /** Whether {@link #type} gives each number back as a number of the same value. */
    boolean isExact() {
        DataType type = type();
        return type.isNumeric() && !(type == Scalar.DOUBLE && roundedByDouble);
    }
}
