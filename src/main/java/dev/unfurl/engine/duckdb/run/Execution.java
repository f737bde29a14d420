package dev.unfurl.engine.duckdb.run;

import dev.unfurl.engine.duckdb.bridge.JavaInvocation;
import dev.unfurl.engine.duckdb.bridge.NativeTypes;
import dev.unfurl.engine.duckdb.bridge.VectorsIn;
import dev.unfurl.engine.duckdb.bridge.VectorsOut;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.function.call.JavaCall;
import dev.unfurl.runtime.MemoryReservation;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.type.Projection;
import dev.unfurl.vector.Batch;
import dev.unfurl.vector.PackedRows;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.duckdb.NativeBridge;
import org.duckdb.NativeBridge.Chunk;
import org.duckdb.NativeBridge.LogicalType;
import org.duckdb.NativeBridge.Values;
import org.jspecify.annotations.Nullable;

/** One run of a query: the Java side of each call that DuckDB makes. */
public final class Execution implements NativeBridge.Table, AutoCloseable {
    /** A chunk that is still in the pipeline after a failure may explode into any number of others. */
    private static final int MAX_CALLS_TO_WIND_DOWN = 100;

    final CompiledStatement query;
    final RequestContext context;
    private final Function<String, BatchSource> inputs;
    private final Consumer<StructVector> output;
    private final Map<Integer, Long> counters;
    private final AtomicBoolean speculationFailed = new AtomicBoolean();
    private final List<Cursor> cursors = new ArrayList<>();
    private final Map<Long, Consumer<Chunk>> cursorsByScan = new HashMap<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private int callsLeftToWindDown;

    public Execution(
            CompiledStatement query,
            Function<String, BatchSource> inputs,
            Consumer<StructVector> output,
            Map<Integer, Long> counters,
            RequestContext context) {
        this.counters = counters;
        this.query = query;
        this.inputs = inputs;
        this.output = output;
        this.context = context;
    }

    @Override
    public void describe(long scan, BiConsumer<String, LogicalType> columns) {
        List<CompiledStatement.ScanColumn> scanned = query.scans.get((int) scan).columns();
        for (CompiledStatement.ScanColumn column : scanned) {
            try (LogicalType type = NativeTypes.create(column.column().type(), column.projection())) {
                columns.accept("c" + column.column().id(), type);
            }
        }
        CompiledStatement.PackedColumn packed = query.scans.get((int) scan).packed();
        if (packed != null) {
            try (LogicalType type = NativeTypes.create(packed.column().type(), Projection.ALL)) {
                columns.accept("c" + packed.column().id(), type);
            }
        } else if (scanned.isEmpty()) {
            try (LogicalType type = LogicalType.primitive(NativeTypes.BOOLEAN)) {
                columns.accept("placeholder", type);
            }
        }
    }

    @Override
    public synchronized Consumer<Chunk> open(long scan) {
        Cursor cursor = new Cursor(query.scans.get((int) scan));
        cursors.add(cursor);
        return cursor;
    }

    /** For a kept-alive query, whose scans were opened for an earlier execution. It reads each scan once. */
    Consumer<Chunk> cursor(long scan) {
        return cursorsByScan.computeIfAbsent(scan, this::open);
    }

    void emit(Chunk chunk, Values kept) {
        context.deadline().check();
        attempt(() -> {
            try (MemoryReservation reservation = context.scratch().newReservation()) {
                output.accept(VectorsOut.read(chunk, 0, query.emitted, reservation));
            }
        });
        answer(false, chunk, kept);
    }

    void countRows(Chunk rows, Values kept) {
        context.deadline().check();
        if (rows.size() > 0) {
            counters.merge(number(rows), (long) rows.size(), Long::sum);
            answer(true, rows, kept);
        }
    }

    void call(Chunk arguments, Values result) {
        if (arguments.size() > 0) {
            JavaCall call = query.calls.get(number(arguments));
            if (!attempt(() -> JavaInvocation.run(call, arguments, result, context, speculationFailed))) {
                JavaInvocation.giveNulls(call, arguments.size(), result, context);
            }
        }
    }

    /**
     * Keeps a bad row's failure from DuckDB, which would close the statement, and preparing it again takes far longer than a
     * small request. The query is left to end by itself: its scan gives no more rows, and calls into Java give nulls.
     */
    void windDownOnFailure() {
        callsLeftToWindDown = MAX_CALLS_TO_WIND_DOWN;
    }

    /** Returns false, and may not have done the work, if the query is winding down. */
    private boolean attempt(Runnable work) {
        if (failure.get() instanceof UnfurlException earlier) {
            if (--callsLeftToWindDown < 0) {
                throw earlier;
            }
            return false;
        }
        try {
            work.run();
            return true;
        } catch (UnfurlException refusal) {
            if (callsLeftToWindDown == 0 || !refusal.mayComeOfRow()) {
                throw refusal;
            }
            failed(refusal);
            return false;
        }
    }

    private static int number(Chunk arguments) {
        return arguments.column(0).data(Integer.BYTES).getInt(0);
    }

    static void answer(boolean bool, Chunk rows, Values result) {
        byte[] answers = new byte[rows.size()];
        Arrays.fill(answers, (byte) (bool ? 1 : 0));
        result.data(answers.length).put(answers);
    }

    /** Keeps what a callback threw, since DuckDB can only carry text. */
    void failed(Throwable cause) {
        failure.compareAndSet(null, cause);
    }

    @Nullable
    Throwable failure() {
        return failure.get();
    }

    @Override
    public synchronized void close() {
        cursors.forEach(Cursor::close);
    }

    /** Hands a dataset to DuckDB a chunk at a time. */
    private final class Cursor implements Consumer<Chunk> {
        private final List<CompiledStatement.ScanColumn> columns;
        private final CompiledStatement.@Nullable PackedColumn packed;
        private final BatchSource batches;
        private @Nullable Batch batch;
        private int next;

        Cursor(CompiledStatement.Scan scan) {
            this.columns = scan.columns();
            this.packed = scan.packed();
            this.batches = inputs.apply(scan.dataset());
        }

        @Override
        public void accept(Chunk chunk) {
            context.deadline().check();
            if (!attempt(() -> fill(chunk))) {
                chunk.setSize(0);
            }
        }

        private void fill(Chunk chunk) {
            while (batch == null || next == batch.rows().size()) {
                release();
                batch = batches.next();
                next = 0;
                if (batch == null) {
                    chunk.setSize(0);
                    return;
                }
            }
            StructVector rows = batch.rows();
            int count = Math.min(NativeTypes.CHUNK_ROWS, rows.size() - next);
            for (int i = 0; i < columns.size(); i++) {
                CompiledStatement.ScanColumn column = columns.get(i);
                VectorsIn.copy(rows.field(column.field()), column.projection(), next, count, chunk.column(i));
            }
            if (packed != null) {
                try (MemoryReservation reservation = context.scratch().newReservation()) {
                    List<Vector> parts =
                            packed.paths().stream().map(path -> at(rows, path)).toList();
                    VectorsIn.copy(
                            PackedRows.pack(parts, next, count, reservation),
                            Projection.ALL,
                            0,
                            count,
                            chunk.column(columns.size()));
                }
            } else if (columns.isEmpty()) {
                VectorsIn.fillPlaceholder(count, chunk.column(0));
            }
            chunk.setSize(count);
            next += count;
            if (next == rows.size()) {
                release();
            }
        }

        private static Vector at(StructVector rows, List<Integer> path) {
            Vector part = rows;
            for (int field : path) {
                part = ((StructVector) part).field(field);
            }
            return part;
        }

        private void release() {
            if (batch != null) {
                batch.close();
                batch = null;
            }
        }

        void close() {
            release();
            batches.close();
        }
    }
}
