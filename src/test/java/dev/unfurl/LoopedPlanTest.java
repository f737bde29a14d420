package dev.unfurl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plan that groups, sorts or joins runs in a loop once it has been sent a few times. Its answers must not change. */
class LoopedPlanTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, count(*), sum(n), sum(x) FROM df GROUP BY k",
                "SELECT k, sum(e) AS s FROM df LATERAL VIEW explode(list) AS e GROUP BY k ORDER BY s DESC LIMIT 3",
                "SELECT sum(x), first(k), last(n), collect_list(n) FROM df WHERE n > 90",
                "SELECT count(DISTINCT k), max(k), avg(n) FROM df",
                "SELECT DISTINCT k FROM df WHERE n > 90",
                "SELECT id, n FROM df WHERE n > 90 ORDER BY k",
                "SELECT id FROM df ORDER BY n DESC LIMIT 5 OFFSET 2",
                "SELECT id FROM df WHERE n > 90 LIMIT 100",
                "SELECT id FROM df WHERE 1 div (id - 4000) = 0 AND n > 90 LIMIT 1",
                "SELECT k, sum(n) FROM df GROUP BY k HAVING sum(100 div (id - 7)) > 0",
                "SELECT id, rank() OVER (PARTITION BY k ORDER BY n), lag(id) OVER (ORDER BY k) FROM df WHERE n > 90",
                "SELECT a.id, b.id FROM df a JOIN df b ON a.id = b.n WHERE b.n > 97",
                "SELECT a.id, b.k FROM (SELECT * FROM df WHERE n > 95) a FULL JOIN (SELECT * FROM df WHERE n < 1) b ON a.id = b.id + 1",
                "SELECT id FROM df WHERE n > 90 AND id NOT IN (SELECT n FROM df) AND x < (SELECT avg(x) FROM df)",
            })
    void aPlanThatNeedsAllItsRowsGivesWhatItGaveBeforeItsQueryWasKept(String query) {
        List<String> requests = IntStream.of(3, 40, 5000, 0, 300, 4500)
                .mapToObj(count -> """
                        {"dataset": {"schema": "id BIGINT, k STRING, n BIGINT, x DOUBLE, list ARRAY<INT>", "rows": [%s]},
                         "plan": [{"op": "sql", "query": "%s"}]}""".formatted(skewedRows(count), query))
                .toList();
        List<String> first = requests.stream().map(this::answerTo).toList();
        for (int round = 0; round < 6; round++) {
            for (int i = requests.size() - 1; i >= 0; i--) {
                assertThat(answerTo(requests.get(i))).isEqualTo(first.get(i));
            }
        }
    }

    private String answerTo(String request) {
        Reply reply = Service.standard().transform(request);
        assertThat(reply.status()).isIn(200, 422);
        return reply.json().path(reply.status() == 200 ? "rows" : "code").toString();
    }

    /** Few of the early rows have a large n, and many of the later ones, so a filter makes chunks of both sizes. */
    private static String skewedRows(int count) {
        Random random = new Random(count);
        return IntStream.range(0, count)
                .mapToObj(id -> "[%d, \"key %d\", %d, %s, [%d, 2]]"
                        .formatted(
                                id,
                                random.nextInt(count / 4 + 2),
                                id < count / 2 ? random.nextInt(92) : random.nextInt(100),
                                random.nextGaussian(),
                                id % 7))
                .collect(Collectors.joining(","));
    }
}
