package dev.unfurl.transform;

import dev.unfurl.engine.Engine;
import dev.unfurl.engine.PreparedPlan;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.format.output.ResultTable;
import dev.unfurl.format.output.TableEncoder;
import dev.unfurl.plan.rewrite.RowChecks;
import dev.unfurl.runtime.MemoryReservation;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.Projection;
import dev.unfurl.vector.Batch;
import dev.unfurl.vector.Batches;
import dev.unfurl.vector.ListVector;
import dev.unfurl.vector.RowCopier;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.Vector;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a batch on which a plan fails, by running its row-by-row steps on smaller and smaller slices. */
final class RowProbe {
    /** Many small slices in one run cost less than the runs that halving would take. */
    private static final int SLICES = 32;

    private record Failure(int slice, UnfurlException cause) {}

    private final String dataset;
    private final PreparedPlan plan;
    private final Projection reads;
    private final RequestContext context;

    RowProbe(RowChecks.Check check, Engine engine, RequestContext context) {
        this.dataset = check.dataset();
        this.plan = engine.prepare(check.plan());
        this.reads = plan.reads().getOrDefault(dataset, Projection.OUTLINE);
        this.context = context.onOneCore();
    }

    String dataset() {
        return dataset;
    }

    /** A run that only counts rows for {@code stats} may read less than the plan, whose own run has been made. */
    boolean canRead(StructVector rows) {
        return covers(rows, reads);
    }

    private static boolean covers(Vector vector, Projection wanted) {
        if (vector instanceof ListVector lists) {
            return covers(lists.items(), wanted);
        }
        return !(vector instanceof StructVector structs)
                || IntStream.range(0, ((StructType) structs.type()).fields().size())
                        .allMatch(i -> {
                            Projection field = wanted.field(i);
                            return field == null || (structs.has(i) && covers(structs.field(i), field));
                        });
    }

    /** @param failures is given each row that fails, in order */
    void search(StructVector rows, BitSet skipped, BiConsumer<Integer, UnfurlException> failures) {
        search(rows, skipped, 0, rows.size(), rows.size(), failures);
    }

    private void search(
            StructVector rows,
            BitSet skipped,
            int start,
            int end,
            int width,
            BiConsumer<Integer, UnfurlException> failures) {
        for (int from = start; skipped.nextClearBit(from) < end; ) {
            Failure failure = firstFailure(rows, skipped, from, end, width);
            if (failure == null) {
                return;
            }
            int first = from + failure.slice() * width;
            from = Math.min(end, first + width);
            if (width == 1) {
                failures.accept(first, failure.cause());
            } else {
                search(rows, skipped, first, from, Math.ceilDiv(width, SLICES), failures);
            }
        }
    }

    /** On one core, the engine is done with a batch before it reads the next, so the last one read is at fault. */
    private @Nullable Failure firstFailure(StructVector rows, BitSet skipped, int start, int end, int width) {
        AtomicInteger last = new AtomicInteger();
        Batches slices = new Batches(Math.ceilDiv(end - start, width), slice -> {
            last.set(slice);
            int first = start + slice * width;
            MemoryReservation reservation = context.scratch().newReservation();
            StructVector copy = new StructVector((StructType) rows.type(), reads, reservation);
            RowCopier.copyWithout(rows, first, Math.min(end, first + width), skipped, copy);
            return new Batch(copy, reservation);
        });
        ResultTable nowhere = new ResultTable(TableEncoder.NOTHING, context);
        try {
            plan.run(Map.of(dataset, slices), nowhere, context);
            return null;
        } catch (UnfurlException failure) {
            if (!failure.mayComeOfRow()) {
                throw failure;
            }
            return new Failure(last.get(), failure);
        } finally {
            nowhere.discard();
        }
    }
}
