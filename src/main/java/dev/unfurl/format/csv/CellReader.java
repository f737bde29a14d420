package dev.unfurl.format.csv;

import static java.util.Objects.requireNonNull;

import dev.unfurl.error.UnfurlException;
import dev.unfurl.format.json.JsonCells;
import dev.unfurl.format.json.JsonValues;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.DecimalType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.value.DatePattern;
import dev.unfurl.value.ScalarText;
import dev.unfurl.value.ShortDecimals;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.DoubleVector;
import dev.unfurl.vector.LongVector;
import dev.unfurl.vector.Vector;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Appends one column's cells to a vector. Text, integers, doubles and booleans allocate nothing. A cell that would have
 * changed an inferred type is an error, which makes the request infer from every row.
 */
final class CellReader {
    /** A long holds every number of this many characters. */
    private static final int MAX_QUICK_DIGITS = 18;

    private final CsvDataset.TypedColumn typed;
    private final CsvRecords record;
    private final Vector vector;
    private final DataType type;
    private final int cell;
    private final boolean declared;
    private final boolean commas;
    private final int allowedForms;
    /** The type's largest value if it is an integer type; otherwise negative. */
    private final long maxInteger;

    private final @Nullable Consumer<String> nested;

    private boolean unexpectedForm;

    CellReader(CsvDataset.TypedColumn typed, CsvRecords record, Vector vector, JsonCells json) {
        this.typed = typed;
        this.record = record;
        this.vector = vector;
        this.type = vector.type();
        this.cell = typed.column().cell();
        this.declared = typed.column().isDeclared();
        this.commas = typed.reading() == CellReading.DECIMAL_COMMAS;
        this.allowedForms = typed.allowedForms();
        this.maxInteger = type instanceof Scalar scalar && scalar.isIntegral() ? ScalarText.largest(scalar) : -1;
        this.nested =
                typed.reading() == CellReading.JSON ? json.reader(typed.inferred(), vector, record::invalid) : null;
    }

    /** Reads this column of the record that the cursor is at. */
    void read() {
        if (record.isNull(cell)) {
            vector.appendNull();
        } else if (type == Scalar.STRING) {
            ((BytesVector) vector).append(record.text(), record.start(cell), record.end(cell) - record.start(cell));
        } else if (type == Scalar.BINARY) {
            convert(CellKind.TEXT, record.string(cell));
        } else if (declared) {
            readValue(record.trimmedStart(cell), record.trimmedEnd(cell));
        } else {
            readValue(record.start(cell), record.end(cell));
        }
    }

    /** After a cell has failed: whether it may only show that the sample was too small, and be a good one. */
    boolean doubtsSample() {
        return typed.sampled() && (!declared || unexpectedForm);
    }

    private void readValue(int from, int end) {
        char[] text = record.text();
        CellKind kind = CellKind.of(text, from, end);
        if ((allowedForms & CellSurvey.form(kind, record.isQuoted(cell))) == 0) {
            unexpectedForm = true;
            throw mismatch(kind, record.string(cell));
        }
        if (kind == CellKind.EMPTY) {
            vector.appendNull();
        } else if (!appendQuickly(kind, text, from, end)) {
            readSlowly(kind, new String(text, from, end - from));
        }
    }

    private boolean appendQuickly(CellKind kind, char[] text, int from, int end) {
        if (maxInteger >= 0) {
            return kind == CellKind.INTEGER && end - from <= MAX_QUICK_DIGITS && appendInteger(text, from, end);
        }
        if (type == Scalar.DOUBLE) {
            return kind.isJsonNumber(commas) && appendDouble(text, from, end);
        }
        if (type == Scalar.BOOLEAN && kind.isIn(CellKind.BOOLEAN_KINDS)) {
            ((LongVector) vector).append(end - from == "true".length() ? 1 : 0);
            return true;
        }
        return false;
    }

    private boolean appendInteger(char[] text, int from, int end) {
        boolean negative = text[from] == '-';
        long value = 0;
        for (int i = negative ? from + 1 : from; i < end; i++) {
            value = 10 * value + (text[i] - '0');
        }
        if (value > maxInteger) {
            return false;
        }
        ((LongVector) vector).append(negative ? -value : value);
        return true;
    }

    private boolean appendDouble(char[] text, int from, int end) {
        double value = ShortDecimals.parse(text, from, end);
        // Where every row has been seen, inference has already found that DOUBLE suits them.
        boolean fits = (!declared && !typed.sampled()) || typed.inferred().fitsDouble(text, from, end, value);
        if (fits) {
            // As in JSON, the integer -0 is plain zero.
            ((DoubleVector) vector).append(value == 0 && end - from == "-0".length() ? 0 : value);
        }
        return fits;
    }

    private void readSlowly(CellKind kind, String text) {
        if (nested != null) {
            nested.accept(json(record, typed.column()));
        } else if (typed.reading() == CellReading.DATES) {
            convert(CellKind.TEXT, isoDate(text));
        } else if (type == Scalar.DOUBLE && !declared) {
            char[] number = kind.toJsonSyntax(text, commas).toCharArray();
            if (!kind.isIn(CellKind.POINT_NUMBERS | CellKind.COMMA_NUMBERS)
                    || !appendDouble(number, 0, number.length)) {
                throw mismatch(kind, text);
            }
        } else if (declared || type instanceof DecimalType || (type == Scalar.BIGINT && kind == CellKind.INTEGER)) {
            convert(kind, text);
        } else {
            throw mismatch(kind, text);
        }
    }

    /** A declared column may be in ISO form instead of the pattern's, but not in a mix of the two. */
    private String isoDate(String text) {
        DatePattern dates = requireNonNull(typed.column().dates());
        String iso = dates.toIso(text);
        if (iso == null) {
            throw record.invalid("In column `" + typed.column().name() + "`, " + JsonValues.quote(text)
                    + " is not a date of the form " + dates + ".");
        }
        return iso;
    }

    private void convert(CellKind kind, String text) {
        Object value = ScalarText.parse(kind.toJsonSyntax(text, commas), type);
        if (value == null) {
            throw mismatch(kind, text);
        }
        vector.appendObject(value);
    }

    private UnfurlException mismatch(CellKind kind, String text) {
        boolean value = kind.isIn(CellKind.BOOLEAN_KINDS | (commas ? CellKind.COMMA_NUMBERS : CellKind.POINT_NUMBERS));
        return record.invalid(JsonCells.mismatch(typed.column().name(), text, !value, type));
    }

    /** A cell of a nested column as JSON. Text that is not JSON becomes a string, which may or may not fit the type. */
    static String json(CsvRecords record, CsvColumn column) {
        int from = record.trimmedStart(column.cell());
        String text = new String(record.text(), from, record.trimmedEnd(column.cell()) - from);
        if (JsonValues.isOneValue(text)) {
            return text;
        }
        if (text.startsWith("[") || text.startsWith("{")) {
            throw record.invalid(
                    "In column `" + column.name() + "`, " + JsonValues.quote(text) + " is not valid JSON.");
        }
        return JsonCells.string(text);
    }
}
