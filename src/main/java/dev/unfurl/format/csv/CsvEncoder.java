package dev.unfurl.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unfurl.format.json.write.ValueWriter;
import dev.unfurl.format.output.ByteSink;
import dev.unfurl.format.output.ByteSink.Token;
import dev.unfurl.format.output.CellWriter;
import dev.unfurl.format.output.Content;
import dev.unfurl.format.output.OutputFormat;
import dev.unfurl.format.output.RowWriter;
import dev.unfurl.format.output.ScalarFormatter;
import dev.unfurl.format.output.TableEncoder;
import dev.unfurl.runtime.Spool;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.CollectionType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.DataType.VariantType;
import dev.unfurl.value.Variant;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A result as RFC 4180 describes it. Null is an empty cell, and the empty string a quoted one. */
public final class CsvEncoder implements TableEncoder {
    private static final String LINE_END = "\r\n";
    /** Some spreadsheets take the full-width signs for the plain ones. */
    private static final Pattern FORMULA = Pattern.compile("[\t\r]|\\s*+[=+\\-@＝＋－＠]");
    /** A spreadsheet reads this as a number, and runs nothing. */
    private static final Pattern SIGNED_NUMBER =
            Pattern.compile("[+-](\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?|[+-]\\d++([.,]\\d++)++");
    /** The first byte of a full-width sign, and of a byte order mark. */
    private static final byte WIDE_LEAD = (byte) 0xEF;
    /** With other separators quoted too, a spreadsheet that expects one of them cannot split a formula off a cell. */
    private static final boolean[] NEEDS_QUOTES = new boolean[256];

    static {
        "\",;|\t\r\n".chars().forEach(special -> NEEDS_QUOTES[special] = true);
    }

    private final List<String> names;
    private final boolean rawFormulas;
    private final RowWriter rowWriter;

    public CsvEncoder(StructType schema, OutputFormat.Options options) {
        this.names = schema.names();
        this.rawFormulas = options.rawFormulas();
        // Readers skip a blank line, which would lose the row.
        Token absent = new Token(names.size() == 1 ? "\"\"" : "");
        this.rowWriter = new RowWriter(
                IntStream.range(0, names.size())
                        .mapToObj(i -> i == 0 ? "" : ",")
                        .toList(),
                schema.types().stream()
                        .map(type -> cellWriter(type, absent, options.quoteNumbers()))
                        .toList(),
                LINE_END);
    }

    private CellWriter cellWriter(DataType type, Token absent, boolean quoteNumbers) {
        if (type == Scalar.STRING) {
            return new CellWriter(absent) {
                @Override
                public void writePresent(Vector column, int row, ByteSink target) {
                    BytesVector strings = (BytesVector) column;
                    writeText(strings.bytes(), strings.start(row), strings.end(row), target);
                }
            };
        }
        ScalarFormatter formatter = formatter(type, quoteNumbers);
        return new CellWriter(absent) {
            @Override
            public void writePresent(Vector column, int row, ByteSink target) {
                if (type == Scalar.BINARY
                        && column instanceof BytesVector binary
                        && binary.start(row) == binary.end(row)) {
                    target.write("\"\"");
                }
                formatter.write(column, row, target);
            }
        };
    }

    private ScalarFormatter formatter(DataType type, boolean quoteNumbers) {
        if (type instanceof CollectionType || type instanceof StructType) {
            ValueWriter json = ValueWriter.of(type, quoteNumbers);
            return (column, row, target) -> {
                ByteSink inQuotes = target.doublingQuotes();
                target.write('"');
                json.write(column, row, inQuotes);
                inQuotes.flush();
                target.write('"');
            };
        }
        if (type instanceof VariantType) {
            return (column, row, target) -> {
                byte[] text = Variant.of(((BytesVector) column).copyOf(row))
                        .unmarked()
                        .text()
                        .getBytes(UTF_8);
                writeText(text, 0, text.length, target);
            };
        }
        return ScalarFormatter.of(type);
    }

    @Override
    public void encode(StructVector rows, ByteSink target) {
        rowWriter.writeAll(rows, target);
    }

    @Override
    public Content finish(Spool encoded, long rowCount) {
        ByteArrayOutputStream header = new ByteArrayOutputStream();
        ByteSink sink = new ByteSink(header::write);
        for (int i = 0; i < names.size(); i++) {
            sink.write(i == 0 ? "" : ",");
            byte[] name = names.get(i).getBytes(UTF_8);
            writeText(name, 0, name.length, sink);
        }
        sink.write(LINE_END);
        sink.flush();
        return new Content(header.toString(UTF_8), encoded, 0, "");
    }

    private void writeText(byte[] text, int from, int end, ByteSink target) {
        // A reader may skip a space or a byte order mark that starts a bare cell.
        boolean quoted = from == end || text[from] == ' ' || text[from] == WIDE_LEAD;
        for (int i = from; i < end && !quoted; i++) {
            quoted = NEEDS_QUOTES[text[i] & 0xFF];
        }
        if (quoted) {
            target.write('"');
        }
        if (!rawFormulas && isFormula(text, from, end)) {
            target.write('\'');
        }
        if (quoted) {
            target.writeDoublingQuotes(text, from, end - from);
            target.write('"');
        } else {
            target.write(text, from, end - from);
        }
    }

    private static boolean isFormula(byte[] text, int from, int end) {
        boolean plainStart = from == end || (text[from] != WIDE_LEAD && Character.isLetterOrDigit(text[from] & 0xFF));
        if (plainStart) {
            return false;
        }
        String cell = new String(text, from, end - from, UTF_8);
        return FORMULA.matcher(cell).lookingAt() && !SIGNED_NUMBER.matcher(cell).matches();
    }
}
