package dev.unfurl.engine.duckdb.run;

import dev.unfurl.format.output.ResultTable;
import dev.unfurl.runtime.HeldTasks;
import dev.unfurl.runtime.OrderedTasks;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.vector.Batch;
import dev.unfurl.vector.Batches;
import dev.unfurl.vector.Rows;
import dev.unfurl.vector.StructVector;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a row-by-row plan on all cores. Each core has one execution of the query, whose scan takes whichever batch is
 * next, and the batches' results are put back in order.
 *
 * <p>When a scan is asked for more, all its earlier rows have been emitted: DuckDB asks only once the last chunk has
 * been through every operator, none of these operators collects rows, and {@link DuckDbInstance#CACHING_OPERATORS} is off.
 */
public final class ParallelBatchRunner {
    /** For each core, how many finished batches may wait for an earlier, slower one. */
    private static final int MAX_WAITING_BATCHES = 4;

    private static final int FEW_BATCHES = 32;

    private final Batches input;
    private final ResultTable table;
    private final RequestContext context;

    private final HeldTasks otherCores;
    private final Lock lock = new ReentrantLock();
    private final Condition progress = lock.newCondition();
    private final Map<Integer, ResultTable> waiting = new HashMap<>();
    private int claimed;
    private int appended;
    private boolean stopped;

    public ParallelBatchRunner(Batches input, ResultTable table, RequestContext context) {
        this.input = input;
        this.table = table;
        this.context = context;
        this.otherCores = context.parallelism().held();
        if (!areFew(input)) {
            otherCores.release();
        }
    }

    /** Whether starting a query would be much of the time. Only then may one be kept alive. */
    public static boolean areFew(Rows rows) {
        return rows instanceof Batches batches && batches.count() <= FEW_BATCHES;
    }

    /** Throws the failure of the earliest batch, so that it is the same on any number of cores. */
    public void run(Consumer<Runner> query) {
        RuntimeException failure = null;
        try (OrderedTasks<Runner> runners = context.parallelism()
                .inOrder(
                        Math.min(context.parallelism().cores(), input.count()),
                        core -> new Runner().run(query),
                        otherCores)) {
            int failedAt = Integer.MAX_VALUE;
            while (runners.hasNext()) {
                Runner runner = runners.next();
                if (runner.failure != null && runner.index < failedAt) {
                    failure = runner.failure;
                    failedAt = runner.index;
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** One core's share of the batches: what its query scans, and where that query's rows go. */
    public final class Runner implements BatchSource {
        private int index;
        private @Nullable ResultTable part;

        /** The batch at {@link #index} has been claimed, and not yet given to the query. */
        private boolean pending;

        private @Nullable Batch first;
        private @Nullable RuntimeException failure;

        private Runner run(Consumer<Runner> query) {
            boolean completed = false;
            try {
                // A core that finds no batch left does not borrow a DuckDB instance.
                pending = claim();
                if (pending) {
                    query.accept(this);
                    deliver();
                }
                completed = true;
            } catch (RuntimeException e) {
                failure = e;
            } finally {
                close();
                if (!completed) {
                    stopAll();
                }
            }
            return this;
        }

        /** Reads it ahead of the query, which must not have begun. */
        public Batch firstBatch() {
            if (first == null) {
                first = input.read(index);
            }
            return first;
        }

        public KeepAlive keepAlive() {
            return areFew(input) ? new KeepAlive.InScan(otherCores) : KeepAlive.NEVER;
        }

        public void write(StructVector rows) {
            Objects.requireNonNull(part).write(rows);
        }

        @Override
        public @Nullable Batch next() {
            if (pending) {
                Batch ready = firstBatch();
                first = null;
                pending = false;
                return ready;
            }
            deliver();
            return claim() ? input.read(index) : null;
        }

        private boolean claim() {
            lock.lock();
            try {
                // With few batches, the thread that would report another core's failure may itself be waiting for this
                // core.
                while (!stopped
                        && !areFew(input)
                        && claimed - appended
                                > MAX_WAITING_BATCHES * context.parallelism().cores()) {
                    progress.awaitUninterruptibly();
                }
                if (stopped || claimed == input.count()) {
                    return false;
                }
                index = claimed++;
                // Nothing is appended until the earliest batch is done, so that one can be written in place.
                part = index == appended ? table : table.newPart();
                return true;
            } finally {
                lock.unlock();
            }
        }

        private void deliver() {
            if (part == null) {
                return;
            }
            lock.lock();
            try {
                waiting.put(index, part);
                part = null;
                for (ResultTable due = waiting.remove(appended); due != null; due = waiting.remove(++appended)) {
                    if (!due.equals(table)) {
                        table.append(due);
                    }
                }
                progress.signalAll();
            } finally {
                lock.unlock();
            }
        }

        private void stopAll() {
            lock.lock();
            try {
                stopped = true;
                progress.signalAll();
            } finally {
                lock.unlock();
            }
        }

        @Override
        public void close() {
            if (first != null) {
                first.close();
                first = null;
            }
        }
    }
}
