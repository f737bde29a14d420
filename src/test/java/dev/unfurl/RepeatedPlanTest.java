package dev.unfurl;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A plan that is sent often keeps its query running. Nothing of one request may reach the next. */
class RepeatedPlanTest {
    private static final int ROUNDS = 60;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    /** For each request that a query already running has answered, the id of that query's thread. */
    private final List<Long> reused = new ArrayList<>();

    /** A running query has a thread of its own, which waits for rows. It has worked if it has begun to wait again. */
    private Reply send(Service service, String request) {
        Map<Long, Long> before = waitsOfRunningQueries();
        Reply reply = service.transform(request);
        waitsOfRunningQueries().forEach((thread, waits) -> {
            if (waits > before.getOrDefault(thread, waits)) {
                reused.add(thread);
            }
        });
        return reply;
    }

    private static Map<Long, Long> waitsOfRunningQueries() {
        return Stream.of(THREADS.getThreadInfo(THREADS.getAllThreadIds()))
                .filter(thread -> thread != null && thread.getThreadName().startsWith("query-"))
                .collect(Collectors.toMap(ThreadInfo::getThreadId, ThreadInfo::getWaitedCount));
    }

    @AfterEach
    void aRunningQueryWasReused() {
        assertThat(reused).isNotEmpty();
    }

    @Test
    void aFailureInDuckDbEndsTheRunningQueryAndAnotherTakesItsPlace() throws InterruptedException {
        String request = """
                {"dataset": {"rows": [{"n": %d}]}, "plan": [{"op": "select", "columns": ["n * 9000000000000"]}]}""";
        for (int life = 0; life < 2; life++) {
            reused.clear();
            // A slow run also ends the query, so a busy machine needs more requests.
            for (int n = 1; n <= 1000 && reused.size() < 3; n++) {
                send(Service.standard(), request.formatted(n)).hasRows("[[" + n * 9_000_000_000_000L + "]]");
            }
            assertThat(reused).hasSize(3);

            assertThat(send(Service.standard(), request.formatted(2_000_000)).status())
                    .isEqualTo(422);

            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (reused.contains(thread.threadId())) {
                    assertThat(thread.join(Duration.ofMinutes(1))).isTrue();
                }
            }
        }
    }

    @Test
    void aBadRowLeavesTheQueryRunningAndNothingBehindIt() {
        String request = """
            {"dataset": {"rows": [{"texts": ["1", "%s"]}, {"texts": ["3"]}]},
             "plan": [{"op": "select", "columns": ["explode(texts) AS text"]},
                      {"op": "select", "columns": ["CAST(text AS INT) + 1"]}]}""";
        for (int round = 0; round < ROUNDS; round++) {
            send(Service.standard(), request.formatted("x")).failsWith(422, "CAST_INVALID_INPUT");
            send(Service.standard(), request.formatted(round)).hasRows("[[2], [" + (round + 1) + "], [4]]");
        }
    }

    @Test
    void eachRequestGetsItsOwnRowsWhateverCameBefore() {
        for (int round = 1; round <= ROUNDS; round++) {
            int divisor = round % 17 == 0 ? 0 : 1;
            // With several plans in turn, queries are also stopped to make room for others.
            for (int plan = 0; plan < 1 + round / 10; plan++) {
                Reply reply = send(Service.standard(), """
                        {"dataset": {"rows": [{"by": %d, "numbers": [-1, %d]}, {"by": 0, "numbers": [-2]}]},
                         "plan": [{"op": "explode", "column": "numbers", "outputColumn": "number"},
                                  {"op": "where", "condition": "number > 0 AND number %% 5 <> 0"},
                                  {"op": "select", "columns": ["number div `by` + %d"]}]}""".formatted(divisor, round, plan));
                if (round % 5 == 0) {
                    reply.hasRows("[]");
                } else if (divisor == 0) {
                    reply.failsWith(422, "DIVIDE_BY_ZERO");
                } else {
                    reply.hasRows("[[" + (round + plan) + "]]");
                }
            }
        }
    }

    @Test
    void plansThatDifferOnlyInValuesNamesOrTypesEachGetTheirOwnAnswer() {
        for (int round = 1; round <= ROUNDS; round++) {
            String type = round % 3 == 0 ? "INT" : "BIGINT";
            send(Service.standard(), """
                            {"dataset": {"schema": "id %1$s, name STRING", "rows": [[%2$d, "n%2$d"], [0, "n%2$d"], [%2$d, ""]]},
                             "plan": [{"op": "where", "condition": "id = %2$d AND name = 'n%2$d'"},
                                      {"op": "select", "columns": ["id AS id%2$d"]}]}""".formatted(type, round))
                    .hasSchema("id" + round + " " + type)
                    .hasRows("[[" + round + "]]");
        }
    }

    @Test
    void aPlanIsKeptRunningAfterManyOthersHaveRun() {
        String request = """
            {"dataset": {"rows": [{"n": 1}]}, "plan": [{"op": "select", "columns": ["greatest(n, %d)"]}]}""";
        for (int other = 1; other <= 100; other++) {
            Service.standard().transform(request.formatted(other)).hasRows("[[" + other + "]]");
        }
        for (int round = 0; round < ROUNDS; round++) {
            send(Service.standard(), request.formatted(0)).hasRows("[[1]]");
        }
    }

    @Test
    void eachRequestGetsItsOwnGroups() {
        for (int round = 1; round <= ROUNDS; round++) {
            send(Service.standard(), """
                    {"dataset": {"rows": [{"k": "a%1$d", "n": %1$d}, {"k": "b", "n": 1}, {"k": "a%1$d", "n": 2}]},
                     "plan": [{"op": "groupBy", "keys": ["k"], "aggregates": ["sum(n)"]}]}""".formatted(round))
                    .hasRows("[[\"a%d\", %d], [\"b\", 1]]".formatted(round, round + 2));
        }
    }

    @Test
    void theClockIsReadOnceForEachRequest() {
        for (int round = 0; round < ROUNDS; round++) {
            Instant before = Instant.now().truncatedTo(ChronoUnit.MICROS);
            Reply reply = send(Service.tinyBatches(), """
                    {"dataset": {"rows": [%s]}, "plan": [{"op": "select", "columns": ["now()"]}]}""".formatted(
                            "{\"text\": \"long enough to be a batch of its own\"},".repeat(9) + "{}"));
            assertThat(reply.succeeds().json().get("rows").valueStream().distinct())
                    .singleElement()
                    .satisfies(row ->
                            assertThat(Instant.parse(row.get(0).asString())).isBetween(before, Instant.now()));
        }
    }
}
