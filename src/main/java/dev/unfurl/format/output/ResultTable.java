package dev.unfurl.format.output;

import dev.unfurl.error.Origin;
import dev.unfurl.error.RequestLimit;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.runtime.Spool;
import dev.unfurl.vector.StructVector;
import java.util.concurrent.atomic.AtomicLong;

/** Collects a result's rows, encoded, within the limits. Nothing is sent until it is complete. */
public final class ResultTable implements RowSink, EncodedOutput {
    private final TableEncoder encoder;
    private final RequestContext context;
    private final AtomicLong rowCount;
    private final AtomicLong byteCount;
    private final Spool encoded;
    private final ByteSink sink;

    public ResultTable(TableEncoder encoder, RequestContext context) {
        this(encoder, context, new AtomicLong(), new AtomicLong());
    }

    private ResultTable(TableEncoder encoder, RequestContext context, AtomicLong rowCount, AtomicLong byteCount) {
        this.encoder = encoder;
        this.context = context;
        this.rowCount = rowCount;
        this.byteCount = byteCount;
        this.encoded = context.scratch().newSpool();
        this.sink = new ByteSink(this::store, context.scratch());
    }

    @Override
    public void write(StructVector rows) {
        long count = rowCount.addAndGet(rows.size());
        if (encoder.isResult()) {
            context.limits().check(RequestLimit.RESULT_ROWS, count, Origin.REQUEST);
        }
        encoder.encode(rows, sink);
    }

    private void store(byte[] bytes, int from, int length) {
        context.deadline().check();
        context.limits().check(RequestLimit.RESULT_SIZE, byteCount.addAndGet(length), Origin.REQUEST);
        encoded.write(bytes, from, length);
    }

    public boolean takesReferences() {
        return encoder.takesReferences();
    }

    /** A part that another thread can write, to be passed to {@link #append} in its turn. */
    public ResultTable newPart() {
        return new ResultTable(encoder, context, rowCount, byteCount);
    }

    public void append(ResultTable part) {
        sink.flush();
        part.sink.flush();
        encoded.append(part.encoded, 0);
        part.discard();
    }

    @Override
    public long rowCount() {
        return rowCount.get();
    }

    @Override
    public Content finish() {
        sink.flush();
        return encoder.finish(encoded, rowCount.get());
    }

    @Override
    public void discard() {
        encoded.close();
    }
}
