package dev.unfurl.engine.duckdb.bridge;

import dev.unfurl.error.Origin;
import dev.unfurl.error.RequestLimit;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.function.call.JavaCall;
import dev.unfurl.runtime.MemoryReservation;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.type.DataType.Field;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.Projection;
import dev.unfurl.value.Variant;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.DoubleVector;
import dev.unfurl.vector.LongVector;
import dev.unfurl.vector.Vector;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.duckdb.NativeBridge.Chunk;
import org.duckdb.NativeBridge.Values;
import org.jspecify.annotations.Nullable;

/** Runs a {@link JavaCall} over one chunk of arguments. */
public final class JavaInvocation implements JavaCall.Row {
    private static final int ROWS_PER_CHECKPOINT = 64;

    /** Whether no {@link #speculative} call of this run has failed so far. Its argument only says when to ask. */
    public static final JavaCall SPECULATION_HELD = new JavaCall(
            List.of(Scalar.BOOLEAN),
            Scalar.BOOLEAN,
            Origin.REQUEST,
            false,
            row -> !((JavaInvocation) row).speculationFailed.get());

    private final JavaCall call;
    private final AtomicBoolean speculationFailed;
    private final RequestContext context;
    private final Vector[] arguments;
    private int row;

    private JavaInvocation(JavaCall call, RequestContext context, AtomicBoolean speculationFailed, Vector[] arguments) {
        this.speculationFailed = speculationFailed;
        this.call = call;
        this.context = context;
        this.arguments = arguments;
    }

    /** The call, made to give null where it would fail, and to record that for {@link #SPECULATION_HELD}. */
    public static JavaCall speculative(JavaCall call) {
        return new JavaCall(call.parameters(), call.result(), call.origin(), call.strict(), row -> {
            AtomicBoolean failed = ((JavaInvocation) row).speculationFailed;
            try {
                return failed.get() ? null : call.body().apply(row);
            } catch (UnfurlException e) {
                failed.set(true);
                return null;
            }
        });
    }

    /** The chunk's first column is the call's number. */
    public static void run(
            JavaCall call, Chunk input, Values output, RequestContext context, AtomicBoolean speculationFailed) {
        StructType parameters = new StructType(
                call.parameters().stream().map(type -> new Field("", type)).toList());
        try (MemoryReservation reservation = context.scratch().newReservation()) {
            Vector results = Vector.of(call.result(), Projection.ALL, reservation);
            new JavaInvocation(
                            call,
                            context,
                            speculationFailed,
                            VectorsOut.read(input, 1, parameters, reservation).fields())
                    .fill(results, input.size());
            VectorsIn.copy(results, Projection.ALL, 0, results.size(), output);
        } catch (UnfurlException e) {
            throw e.orAt(call.origin());
        }
    }

    public static void giveNulls(JavaCall call, int count, Values output, RequestContext context) {
        try (MemoryReservation reservation = context.scratch().newReservation()) {
            Vector nulls = Vector.of(call.result(), Projection.ALL, reservation);
            while (nulls.size() < count) {
                nulls.appendNull();
            }
            VectorsIn.copy(nulls, Projection.ALL, 0, count, output);
        }
    }

    private void fill(Vector results, int count) {
        for (row = 0; row < count; row++) {
            if (row % ROWS_PER_CHECKPOINT == 0) {
                checkpoint();
            }
            results.appendObject(call.strict() && anyNull() ? null : call.body().apply(this));
        }
    }

    private boolean anyNull() {
        for (Vector argument : arguments) {
            if (argument.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean isNull(int index) {
        return arguments[index].isNull(row);
    }

    @Override
    public boolean getBoolean(int index) {
        return getLong(index) != 0;
    }

    @Override
    public long getLong(int index) {
        return ((LongVector) arguments[index]).values()[row];
    }

    @Override
    public double getDouble(int index) {
        return ((DoubleVector) arguments[index]).values()[row];
    }

    @Override
    public String getString(int index) {
        return ((BytesVector) arguments[index]).string(row);
    }

    @Override
    public byte[] getBytes(int index) {
        return ((BytesVector) arguments[index]).copyOf(row);
    }

    @Override
    public Variant getVariant(int index) {
        BytesVector values = (BytesVector) arguments[index];
        return Variant.of(values.bytes(), values.start(row), values.end(row));
    }

    @Override
    public @Nullable Object get(int index) {
        return arguments[index].get(row);
    }

    @Override
    public long startedAt() {
        return context.deadline().startedAt();
    }

    @Override
    public void checkpoint() {
        context.deadline().check();
    }

    @Override
    public void reserve(long bytes) {
        context.limits().check(RequestLimit.VALUE_SIZE, bytes, call.origin());
    }
}
