package dev.unfurl.engine.duckdb.run;

import dev.unfurl.runtime.Parallelism;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.duckdb.NativeBridge.Chunk;
import org.jspecify.annotations.Nullable;

/**
 * A query that is left running between requests. Even for a prepared statement, DuckDB plans the query and builds its
 * vectors anew at each execution, and for a few rows that takes longer than all the rest of the request.
 *
 * <p>The query runs on a thread of its own, and waits for the next execution where {@link KeepAlive} says. No row passes
 * from one to the next: a loop starts afresh, and for a scan the reason is given at {@link ParallelBatchRunner}.
 */
final class KeptAliveQuery implements AutoCloseable {
    private static final ThreadFactory THREADS = Parallelism.threads("query-");

    private static final long MAX_AWAKE_NANOS = 300_000;

    private final Connection connection;
    private final PreparedStatement statement;
    private final boolean waitsInScan;
    // The two threads take turns, and these semaphores also publish the fields below.
    private final Semaphore begun = new Semaphore(0);
    private final Semaphore finished = new Semaphore(0);
    private @Nullable Execution execution;

    private @Nullable SQLException failure;
    private boolean started;
    private boolean ended;
    private boolean wasBrief;

    /** @param connection one for this query alone */
    KeptAliveQuery(Connection connection, String sql, boolean waitsInScan) throws SQLException {
        this.connection = connection;
        this.waitsInScan = waitsInScan;
        try (Statement setting = connection.createStatement()) {
            // Only with this on does DuckDB reuse a recursive query's operators from one turn to the next.
            setting.execute("SET " + DuckDbInstance.CACHING_OPERATORS + " = " + !waitsInScan);
        }
        this.statement = connection.prepareStatement(sql);
    }

    PreparedStatement statement() {
        return statement;
    }

    /**
     * Returns once all the execution's rows have been through the query.
     *
     * @param meanwhile runs on the caller's thread
     */
    void run(Execution next, Runnable meanwhile) throws SQLException {
        execution = next;
        if (!started) {
            THREADS.newThread(this::execute).start();
            started = true;
        }
        takeTurn(meanwhile);
        if (failure != null) {
            throw failure;
        }
        if (ended) {
            throw new SQLException("The query ended before its turn did.");
        }
    }

    private void takeTurn(Runnable meanwhile) {
        long start = System.nanoTime();
        begun.release();
        try {
            meanwhile.run();
            stayAwakeUntil(start + (wasBrief ? MAX_AWAKE_NANOS : 0));
        } finally {
            finished.acquireUninterruptibly();
            execution = null;
            wasBrief = System.nanoTime() - start < MAX_AWAKE_NANOS;
        }
    }

    /** Waking a thread takes about as long as a few rows do. Yielding leaves the core to any thread that has work. */
    @SuppressWarnings("ThreadPriorityCheck") // only speed depends on the scheduler
    private void stayAwakeUntil(long end) {
        while (finished.availablePermits() == 0 && System.nanoTime() - end < 0) {
            Thread.yield();
        }
    }

    private void execute() {
        begun.acquireUninterruptibly();
        try {
            statement.execute();
        } catch (SQLException e) {
            failure = e;
        } catch (RuntimeException | Error e) {
            failure = new SQLException("The query's thread failed.", e);
        } finally {
            ended = true;
            finished.release();
        }
    }

    /** On the query's thread: ends this execution, and waits for another. Returns false if the query must end. */
    boolean awaitNextExecution() {
        finished.release();
        begun.acquireUninterruptibly();
        return execution != null;
    }

    /** A scan that reads the rows of whichever execution is running. */
    Consumer<Chunk> scan(long number) {
        return chunk -> {
            while (execution != null) {
                execution.cursor(number).accept(chunk);
                if (chunk.size() > 0 || !waitsInScan) {
                    return;
                }
                awaitNextExecution();
            }
        };
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public void close() throws SQLException {
        if (started && !ended) {
            takeTurn(() -> {});
        }
        connection.close();
    }
}
