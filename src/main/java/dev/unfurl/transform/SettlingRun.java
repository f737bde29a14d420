package dev.unfurl.transform;

import static java.util.Objects.requireNonNull;

import dev.unfurl.engine.Engine;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.format.input.BadRows;
import dev.unfurl.format.input.Dataset;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.transform.PlanCache.Compiled;
import dev.unfurl.transform.request.Request;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a request until its answer stands. A first run is hopeful: its schemas may rest on a sample, and it expects no
 * step to fail. Whatever proves that wrong starts the run again with more care, so clean data pays for none of it.
 */
final class SettlingRun<T> {
    private final Request request;
    private final Supplier<Compiled> compiler;
    private final @Nullable Engine local;
    private final Function<Compiled, T> attempt;
    private final RowScreen screen;
    private final boolean rejects;

    /** A step has failed, so each batch is now searched for bad rows before the plan gets it. */
    private boolean probing;
    /** What is running. Null if the plan has been refused. */
    private @Nullable Compiled running;

    /** @param local null if the plan runs in a cluster */
    SettlingRun(
            Request request,
            Supplier<Compiled> compiler,
            @Nullable Engine local,
            Function<Compiled, T> attempt,
            RequestContext context) {
        this.request = request;
        this.compiler = compiler;
        this.local = local;
        this.attempt = attempt;
        this.screen = new RowScreen(request, context);
        this.rejects = request.rejectsRows();
    }

    T run() {
        try {
            T result = runOnFullSchemaIfNeeded();
            while (rejects && schemaChangesWithoutRejectedRows()) {
                result = runOnFullSchemaIfNeeded();
            }
            return result;
        } catch (UnfurlException failure) {
            throw local != null && running != null && failure.mayComeOfRow() && failure.row() == null
                    ? withItsRow(failure, local)
                    : failure;
        }
    }

    /** Any refusal may come of a schema that was inferred from a sample, so it only stands once every row has been read. */
    private T runOnFullSchemaIfNeeded() {
        try {
            return runWithProbesIfNeeded();
        } catch (UnfurlException refusal) {
            if (!refusal.mayComeOfRow()) {
                throw refusal;
            }
            Compiled refused = running;
            running = null;
            if (!request.inferFromAllRows()) {
                running = refused;
                throw refusal;
            }
            request.badRows().forEach(BadRows::forgetFailedSteps);
            return runWithProbesIfNeeded();
        }
    }

    private T runWithProbesIfNeeded() {
        try {
            return runOnce();
        } catch (UnfurlException failure) {
            if (!rejects || probing || running == null || !failure.mayComeOfRow() || failure.row() != null) {
                throw failure;
            }
            probing = true;
            screen.readInBatches();
            return runOnce();
        }
    }

    private T runOnce() {
        running = null;
        Compiled compiled = compiler.get();
        running = compiled;
        if (!rejects) {
            return attempt.apply(compiled);
        }
        List<RowProbe> probes = probing ? screen.probes(compiled.plan(), requireNonNull(local)) : List.of();
        return attempt.apply(new Compiled(
                compiled.plan(),
                compiled.prepared(),
                compiled.counter(),
                screen.withoutRejectedRows(compiled.tables(), probes),
                compiled.schemas()));
    }

    /**
     * A rejected row must not shape a schema, nor give a pivot a column; unless the plan names something that only such
     * a row has.
     */
    private boolean schemaChangesWithoutRejectedRows() {
        Compiled last = requireNonNull(running);
        boolean worthCompiling = request.badRows().stream().anyMatch(part -> part.count() > 0);
        request.datasets().values().forEach(Dataset::inferWithoutBadRows);
        while (worthCompiling) {
            try {
                Compiled next = compiler.get();
                return !next.schemas().equals(last.schemas())
                        || !next.plan().schema().equals(last.plan().schema());
            } catch (UnfurlException refusal) {
                if (!refusal.mayComeOfRow()) {
                    throw refusal;
                }
                worthCompiling = request.inferFromAllRows();
            }
        }
        return false;
    }

    private UnfurlException withItsRow(UnfurlException failure, Engine engine) {
        Compiled compiled;
        try {
            request.datasets().values().forEach(Dataset::readInBatches);
            compiled = compiler.get();
        } catch (UnfurlException unreadable) {
            return failure;
        }
        return screen.withItsRow(failure, compiled.plan(), compiled.tables(), engine);
    }
}
