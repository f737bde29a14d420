package dev.unfurl.engine.duckdb.run;

import dev.unfurl.runtime.Parallelism;
import dev.unfurl.runtime.SharedResources;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool of DuckDB instances. Admission limits how many are in use. The most recently used one is reused first, since
 * its caches are warm.
 */
public final class DuckDbPool implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(DuckDbPool.class.getName());
    private static final long WATCH_MILLISECONDS = 100;

    @FunctionalInterface
    interface Work<T> {
        T apply(DuckDbInstance instance) throws SQLException;
    }

    private final SharedResources resources;
    private final int threads;
    private final Deque<DuckDbInstance> idle = new ArrayDeque<>();
    private final Set<DuckDbInstance> open = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(Parallelism.threads("watchdog-"));

    /** @param threads with one, a query runs on its caller's thread, and keeps its rows in order by itself */
    @SuppressWarnings("FutureReturnValueIgnored")
    public DuckDbPool(SharedResources resources, int threads) {
        this.resources = resources;
        this.threads = threads;
        watchdog.scheduleWithFixedDelay(this::watch, WATCH_MILLISECONDS, WATCH_MILLISECONDS, TimeUnit.MILLISECONDS);
    }

    public void run(Execution execution, KeepAlive keepAlive) {
        use(instance -> {
            instance.run(execution, keepAlive);
            return instance;
        });
    }

    <T> T use(Work<T> work) {
        try {
            DuckDbInstance instance = takeIdle();
            if (instance == null) {
                instance = new DuckDbInstance(resources, threads);
                open.add(instance);
            }
            try {
                return work.apply(instance);
            } finally {
                giveBack(instance);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("A session failed.", e);
        }
    }

    private synchronized @Nullable DuckDbInstance takeIdle() {
        return idle.pollFirst();
    }

    private void giveBack(DuckDbInstance instance) throws SQLException {
        if (instance.isReusable()) {
            synchronized (this) {
                idle.addFirst(instance);
            }
        } else {
            open.remove(instance);
            instance.close();
        }
    }

    private void watch() {
        for (DuckDbInstance instance : open) {
            try {
                instance.interruptIfOverdue();
            } catch (SQLException | RuntimeException | OutOfMemoryError e) {
                // Rethrowing would cancel all later deadline checks.
                LOG.log(Level.DEBUG, "A query ended while it was being interrupted.");
            }
        }
    }

    @Override
    public void close() throws SQLException {
        watchdog.shutdownNow();
        for (DuckDbInstance instance = takeIdle(); instance != null; instance = takeIdle()) {
            instance.close();
        }
    }
}
