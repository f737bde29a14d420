package dev.unfurl.format.output;

import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.IntervalType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.value.IsoIntervals;
import dev.unfurl.value.ShortDecimals;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.DoubleVector;
import dev.unfurl.vector.LongVector;
import dev.unfurl.vector.Vector;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Base64;
import java.util.Objects;
import tools.jackson.core.io.NumberOutput;

/** Writes a non-null scalar, without quotes, in the form that all text formats share. */
@FunctionalInterface
public interface ScalarFormatter {
    void write(Vector vector, int row, ByteSink target);

    static ScalarFormatter of(DataType type) {
        if (type instanceof IntervalType interval) {
            return (vector, row, target) -> target.write(IsoIntervals.write(longAt(vector, row), interval));
        }
        if (!(type instanceof Scalar scalar)) {
            return (vector, row, target) ->
                    target.write(((BigDecimal) Objects.requireNonNull(vector.get(row))).toPlainString());
        }
        return switch (scalar) {
            case BOOLEAN -> {
                ByteSink.Token[] booleans = {new ByteSink.Token("false"), new ByteSink.Token("true")};
                yield (vector, row, target) -> target.write(booleans[longAt(vector, row) != 0 ? 1 : 0]);
            }
            case TINYINT, SMALLINT, INT, BIGINT -> (vector, row, target) -> writeInteger(longAt(vector, row), target);
            case FLOAT, DOUBLE ->
                (vector, row, target) ->
                        writeFloating(((DoubleVector) vector).values()[row], scalar == Scalar.FLOAT, target);
            case STRING -> (vector, row, target) -> target.write(((BytesVector) vector).copyOf(row));
            case BINARY ->
                (vector, row, target) -> target.write(Base64.getEncoder().encode(((BytesVector) vector).copyOf(row)));
            case DATE -> (vector, row, target) -> writeDate(longAt(vector, row), target);
            case TIMESTAMP, TIMESTAMP_NTZ ->
                (vector, row, target) -> {
                    writeTimestamp(longAt(vector, row), target);
                    if (scalar == Scalar.TIMESTAMP) {
                        target.write('Z');
                    }
                };
        };
    }

    private static void writeDate(long days, ByteSink target) {
        LocalDate date = LocalDate.ofEpochDay(days);
        if (date.getYear() < 0 || date.getYear() > 9999) {
            target.write(date.toString());
            return;
        }
        target.commit(Digits.writeDate(date, target.buffer(), target.reserve(2 * Long.BYTES)));
    }

    private static void writeTimestamp(long micros, ByteSink target) {
        long seconds = Math.floorDiv(micros, 1_000_000);
        int ofDay = Math.floorMod(seconds, 86_400);
        writeDate(Math.floorDiv(seconds, 86_400), target);
        target.write('T');
        writePadded(ofDay / 3600, 2, target);
        target.write(':');
        writePadded(ofDay / 60 % 60, 2, target);
        target.write(':');
        writePadded(ofDay % 60, 2, target);
        int fraction = Math.floorMod(micros, 1_000_000);
        if (fraction != 0) {
            target.write('.');
            boolean millis = fraction % 1000 == 0;
            writePadded(millis ? fraction / 1000 : fraction, millis ? 3 : 6, target);
        }
    }

    private static void writePadded(int number, int digits, ByteSink target) {
        int at = target.reserve(digits);
        for (int i = digits - 1, rest = number; i >= 0; i--, rest /= 10) {
            target.buffer()[at + i] = (byte) ('0' + rest % 10);
        }
        target.commit(at + digits);
    }

    private static long longAt(Vector vector, int row) {
        return ((LongVector) vector).values()[row];
    }

    static void writeInteger(long value, ByteSink target) {
        int at = target.reserve(24);
        target.commit(
                value >= 0 && value < Digits.LIMIT
                        ? Digits.write((int) value, target.buffer(), at)
                        : NumberOutput.outputLong(value, target.buffer(), at));
    }

    /** The fewest digits that read back as the same value. */
    static void writeFloating(double value, boolean single, ByteSink target) {
        int at = target.reserve(NumberOutput.MAX_DOUBLE_BYTES);
        long units = single ? ShortDecimals.NOT_SHORT : ShortDecimals.tenThousandths(Math.abs(value));
        if (units != ShortDecimals.NOT_SHORT) {
            byte[] text = target.buffer();
            text[at] = '-';
            target.commit(Digits.writeTenThousandths(units, text, value < 0 ? at + 1 : at));
            return;
        }
        target.commit(
                single
                        ? NumberOutput.outputFloat((float) value, target.buffer(), at)
                        : NumberOutput.outputDouble(value, target.buffer(), at));
    }
}
