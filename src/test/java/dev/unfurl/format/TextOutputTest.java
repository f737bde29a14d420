package dev.unfurl.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unfurl.Service;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The text formats take short cuts for common numbers and for repeated cells. None may change the text. */
class TextOutputTest {
    private static final int ROWS = 5000;

    private final Random random = new Random(19);

    private static List<String> csvOf(String schema, List<String> rows) {
        String request = "{\"dataset\": {\"schema\": \"%s\", \"rows\": [%s]}, \"plan\": []}"
                .formatted(schema, String.join(",", rows));
        return Service.standard()
                .post("/v1/transform?format=csv", request)
                .succeeds()
                .text()
                .lines()
                .skip(1)
                .toList();
    }

    @Test
    void aDoubleIsReadAndWrittenAsJavaDoes() {
        List<String> numbers = new ArrayList<>(List.of(
                "0.0",
                "-0.0",
                "0.001",
                "0.0009",
                "0.0001",
                "9999999.9999",
                "10000000.0",
                "0.30000000000000004",
                "1.00005",
                "1e3",
                "-1.5E-2",
                "123456789012.34",
                "0.0000000000001"));
        while (numbers.size() < ROWS) {
            long bound = (long) Math.pow(10, random.nextInt(1, 18));
            numbers.add(BigDecimal.valueOf(random.nextLong(-bound, bound), random.nextInt(12))
                    .toPlainString());
        }
        assertThat(csvOf("x DOUBLE", numbers))
                .isEqualTo(numbers.stream()
                        .map(number -> Double.toString(Double.parseDouble(number)))
                        .toList());
    }

    @Test
    void anIntegerOrADateOfAnyLengthIsWrittenInFull() {
        List<String> integers = LongStream.iterate(1, power -> power < Long.MAX_VALUE / 10, power -> power * 10)
                .flatMap(power -> LongStream.of(power - 1, power, power + 1, -power, random.nextLong(power)))
                .mapToObj(Long::toString)
                .toList();
        assertThat(csvOf("n BIGINT", integers)).isEqualTo(integers);
        List<String> dates = Stream.generate(() -> LocalDate.of(1, 1, 1)
                        .plusDays(random.nextInt(3_650_000))
                        .toString())
                .limit(ROWS)
                .toList();
        assertThat(csvOf("d DATE", dates.stream().map(date -> '"' + date + '"').toList()))
                .isEqualTo(dates);
    }

    @Test
    void aCellIsCopiedFromTheRowBeforeOnlyIfItIsTheSame() {
        List<List<String>> choices = List.of(
                List.of("0", "null", "7"),
                List.of(
                        "null",
                        "\"\"",
                        "\"a\"",
                        "\"b\"",
                        "\"twelve bytes\"",
                        "\"twelve bytez\"",
                        "\"Twelve bytes\"",
                        "\"seventeen+letters\"",
                        "\"seventeen-letters\"",
                        '"' + "long".repeat(2500) + '"'),
                List.of("0.0", "-0.0", "null"),
                List.of("[1]", "[2]"));
        List<String> cells =
                new ArrayList<>(choices.stream().map(List::getFirst).toList());
        List<String> rows = new ArrayList<>();
        while (rows.size() < ROWS / 5) {
            int column = random.nextInt(cells.size());
            cells.set(
                    column,
                    choices.get(column).get(random.nextInt(choices.get(column).size())));
            rows.add("[" + String.join(",", cells) + "]");
        }
        String all = String.join(",", rows);
        assertThat(Service.standard().transform("""
                {"dataset": {"schema": "n BIGINT, s STRING, x DOUBLE, a ARRAY<INT>", "rows": [%s]}, "plan": []}""".formatted(all)).succeeds().text())
                .contains("\"rows\":[" + all + "]");
    }
}
