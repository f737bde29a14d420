package dev.unfurl.runtime;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/**
 * Tasks that are held back until it is known whether their caller's thread will be free to run them. Waking another
 * thread is slow beside a request of a millisecond, and the system often puts it on the core that is already busy.
 */
public final class HeldTasks implements Executor {
    private final Executor pool;
    private final Queue<Runnable> held = new ArrayDeque<>();
    private boolean released;

    HeldTasks(Executor pool) {
        this.pool = pool;
    }

    @Override
    public synchronized void execute(Runnable task) {
        if (released) {
            pool.execute(task);
        } else {
            held.add(task);
        }
    }

    /** For a thread that would otherwise only wait. */
    public void runNextHere() {
        Runnable next;
        synchronized (this) {
            next = held.poll();
        }
        if (next != null) {
            next.run();
        }
    }

    /** Gives all the tasks, and any later ones, to other threads. */
    public synchronized void release() {
        released = true;
        held.forEach(pool::execute);
        held.clear();
    }
}
