package dev.unfurl.runtime;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/** Spreads a request's work over the cores, on a pool of threads that all requests share. */
public final class Parallelism implements AutoCloseable {
    /** DuckDB recurses over a plan on the calling thread, and overflowing the usual 1 MB would kill the process. */
    private static final long STACK_SIZE = 16 << 20;

    private final int cores;
    private final int maxSegmentSize;
    private final ExecutorService pool;

    /** @param maxSegmentSize about how many bytes of input make one batch */
    public Parallelism(int cores, int maxSegmentSize) {
        this.cores = cores;
        this.maxSegmentSize = maxSegmentSize;
        // A request runs any task that no pool thread has begun, so a queued task may be dropped. Left in the queue
        // behind a busy thread, it would keep its result in memory.
        this.pool = new ThreadPoolExecutor(
                Math.max(1, cores - 1),
                Math.max(1, cores - 1),
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(8 * cores + 8),
                threads("parallel-"),
                new ThreadPoolExecutor.DiscardOldestPolicy());
    }

    private Parallelism(Parallelism all) {
        this.cores = 1;
        this.maxSegmentSize = all.maxSegmentSize;
        this.pool = all.pool;
    }

    Parallelism onOneCore() {
        return new Parallelism(this);
    }

    /** Makes threads whose stacks are large enough to call DuckDB. */
    public static ThreadFactory threads(String prefix) {
        return Thread.ofPlatform()
                .name(prefix, 1)
                .daemon()
                .stackSize(STACK_SIZE)
                .factory();
    }

    public int cores() {
        return cores;
    }

    /** How large to cut an input's segments: small enough that a modest input still keeps every core busy. */
    public int segmentSize(long inputSize) {
        return Math.clamp(inputSize / (4L * cores), Math.max(1, maxSegmentSize / 8), maxSegmentSize);
    }

    /** Runs the tasks {@code 0} to {@code count - 1} on all cores, a few ahead of whoever takes their results. */
    public <T> OrderedTasks<T> inOrder(int count, IntFunction<T> task) {
        return inOrder(count, task, pool);
    }

    /** @param helpers from {@link #held} */
    public <T> OrderedTasks<T> inOrder(int count, IntFunction<T> task, Executor helpers) {
        return new OrderedTasks<>(count, task, helpers, 2 * cores + 2);
    }

    public HeldTasks held() {
        return new HeldTasks(pool);
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}
