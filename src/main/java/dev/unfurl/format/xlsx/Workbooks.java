package dev.unfurl.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unfurl.format.output.ByteSink;
import dev.unfurl.format.output.Content;
import dev.unfurl.format.output.NameSupply;
import dev.unfurl.format.output.TableEncoder;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.runtime.Spool;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.vector.StructVector;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Makes an Excel workbook, with fastexcel, of the sheets that {@link SheetEncoder} has encoded. */
public final class Workbooks {
    private static final int MAX_NAME_LENGTH = 31;
    private static final int MAX_HELD_CELLS = 2_000;
    private static final int MIN_COLUMN_WIDTH = 12;
    private static final int TIMESTAMP_WIDTH = 24;

    private static final Pattern NOT_IN_NAME = Pattern.compile("[\\\\/?*\\[\\]:'\\p{Cntrl}\\x{FFFE}\\x{FFFF}]");

    /** What XML would drop or change, and text that would be taken for the escape of such a character. */
    private static final Pattern ESCAPED =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\x{FFFE}\\x{FFFF}]|_(?=x\\p{XDigit}{4})");

    private Workbooks() {}

    /** One table as a workbook. */
    public static TableEncoder encoder(StructType schema, RequestContext context) {
        SheetEncoder sheet = new SheetEncoder(schema, context);
        return new TableEncoder() {
            @Override
            public void encode(StructVector rows, ByteSink target) {
                sheet.encode(rows, target);
            }

            @Override
            public Content finish(Spool encoded, long rowCount) {
                return of(List.of(Map.entry("result", sheet.finish(encoded, rowCount))), context);
            }
        };
    }

    /** @param sheets each with its table's name */
    public static Content of(List<Map.Entry<String, Content>> sheets, RequestContext context) {
        Spool file = context.scratch().newSpool();
        ByteSink sink = new ByteSink(file::write);
        NameSupply names = new NameSupply();
        // Excel keeps this name for itself.
        names.take("History");
        try (Workbook workbook = new Workbook(sink, "Unfurl", null)) {
            workbook.setCompressionLevel(Deflater.BEST_SPEED);
            for (Map.Entry<String, Content> sheet : sheets) {
                try (Spool cells = sheet.getValue().body()) {
                    write(cells, workbook.newWorksheet(sheetName(sheet.getKey(), names)), context);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        sink.flush();
        return new Content(file);
    }

    private static String sheetName(String table, NameSupply names) {
        String name = table.isEmpty() ? "_" : NOT_IN_NAME.matcher(table).replaceAll("_");
        String whole = shortened(name, MAX_NAME_LENGTH);
        return names.take(names.isFree(whole) ? whole : shortened(name, MAX_NAME_LENGTH - "_1000".length()));
    }

    private static String shortened(String name, int length) {
        return name.length() <= length
                ? name
                : name.substring(0, Character.isLowSurrogate(name.charAt(length)) ? length - 1 : length);
    }

    private static void write(Spool encoded, Worksheet sheet, RequestContext context) throws IOException {
        DataInputStream cells = new DataInputStream(new BufferedInputStream(encoded.input(0)));
        int width = cells.readInt();
        sheet.freezePane(0, 1);
        int held = 0;
        for (int row = 0; cells.available() > 0; row++) {
            for (int column = 0; column < width; column++) {
                int kind = cells.read();
                if (kind != SheetEncoder.BLANK) {
                    writeCell(kind, new String(cells.readNBytes(cells.readInt()), UTF_8), sheet, row, column);
                }
            }
            held += width;
            if (held > MAX_HELD_CELLS && row > 0) {
                context.deadline().check();
                sheet.flush();
                held = 0;
            }
        }
        sheet.finish();
    }

    private static String escaped(String text) {
        for (int i = 0; i < text.length(); i++) {
            // The pattern is slow, and most text has none of its characters.
            if (text.charAt(i) < ' ' || text.charAt(i) == '_' || text.charAt(i) > '\uFFFD') {
                return ESCAPED.matcher(text)
                        .replaceAll(
                                match -> "_x%04X_".formatted((int) match.group().charAt(0)));
            }
        }
        return text;
    }

    private static void writeCell(int kind, String text, Worksheet sheet, int row, int column) {
        if (row == 0) {
            // Widths are written before the rows. A date in too narrow a column would show as ###.
            sheet.width(column, Math.clamp(text.length() + 2, MIN_COLUMN_WIDTH, TIMESTAMP_WIDTH));
            sheet.style(row, column).bold().set();
        }
        switch (kind) {
            case SheetEncoder.NUMBER -> sheet.value(row, column, new BigDecimal(text));
            case SheetEncoder.BOOLEAN -> sheet.value(row, column, Boolean.valueOf(text));
            case SheetEncoder.DATE -> {
                sheet.value(row, column, LocalDate.parse(text));
                sheet.style(row, column).format("yyyy-mm-dd").set();
            }
            case SheetEncoder.TIMESTAMP -> {
                LocalDateTime time = LocalDateTime.parse(text.replace("Z", ""));
                sheet.width(column, TIMESTAMP_WIDTH);
                sheet.value(row, column, time);
                sheet.style(row, column)
                        .format(text.contains(".") ? "yyyy-mm-dd hh:mm:ss.000" : "yyyy-mm-dd hh:mm:ss")
                        .set();
            }
            default -> {
                String escaped = escaped(text);
                // Shared strings stay in memory, but only they are marked so that Excel keeps the spaces around them.
                if (escaped.equals(escaped.trim())) {
                    sheet.inlineString(row, column, escaped);
                } else {
                    sheet.value(row, column, escaped);
                }
            }
        }
    }
}
