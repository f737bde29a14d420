package dev.unfurl.engine.duckdb.bridge;

import static dev.unfurl.engine.duckdb.bridge.NativeTypes.LIST_WIDTH;
import static dev.unfurl.engine.duckdb.bridge.NativeTypes.MAX_INLINE_STRING_LENGTH;
import static dev.unfurl.engine.duckdb.bridge.NativeTypes.STRING_POINTER;
import static dev.unfurl.engine.duckdb.bridge.NativeTypes.STRING_WIDTH;

import dev.unfurl.runtime.MemoryReservation;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.CollectionType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.Projection;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.DoubleVector;
import dev.unfurl.vector.Int128Vector;
import dev.unfurl.vector.ListVector;
import dev.unfurl.vector.LongVector;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.duckdb.NativeBridge;
import org.duckdb.NativeBridge.Chunk;
import org.duckdb.NativeBridge.Values;
import org.jspecify.annotations.Nullable;

/** Copies rows of one of DuckDB's vectors into ours. */
public final class VectorsOut {
    private static final int MAX_RUN_LENGTH = 1 << 20;

    /** A filter leaves gaps between strings. One that is shorter than a page lies in their pages, so it can be read. */
    private static final int MAX_GAP = 512;
    /** Room for one {@code duckdb_string_t}. */
    private static final ThreadLocal<ByteBuffer> RUN = ThreadLocal.withInitial(
            () -> ByteBuffer.allocateDirect(STRING_WIDTH).order(ByteOrder.nativeOrder()));

    private final Values values;
    private final long size;
    private final @Nullable ByteBuffer validity;
    private final VectorsOut[] children;
    private @Nullable ByteBuffer data;
    // Strings already fetched: a copy of the memory from runStart on.
    private byte[] run = {};
    private long runStart;

    private VectorsOut(DataType type, Values values, long size) {
        NativeTypes.require(type, values);
        this.values = values;
        this.size = size;
        this.validity = size == 0 ? null : values.validity(size);
        if (type instanceof StructType struct) {
            children = new VectorsOut[struct.fields().size()];
            for (int i = 0; i < children.length; i++) {
                children[i] = new VectorsOut(struct.fields().get(i).type(), values.field(i), size);
            }
        } else if (type instanceof CollectionType collection && values.itemCount() > 0) {
            children = new VectorsOut[] {new VectorsOut(collection.item(), values.items(), values.itemCount())};
        } else {
            children = new VectorsOut[0];
        }
    }

    /** The chunk's columns, from {@code firstColumn} on, as rows of the given type. */
    public static StructVector read(Chunk chunk, int firstColumn, StructType type, MemoryReservation reservation) {
        int count = chunk.size();
        StructVector rows = new StructVector(type, Projection.ALL, reservation);
        Vector[] columns = rows.fields();
        for (int i = 0; i < columns.length; i++) {
            new VectorsOut(columns[i].type(), chunk.column(firstColumn + i), count).append(0, count, columns[i]);
        }
        rows.extend(count);
        return rows;
    }

    private boolean isNull(int row) {
        return validity != null && (validity.get(row >>> 3) & 1 << (row & 7)) == 0;
    }

    private ByteBuffer data(int width) {
        if (data == null) {
            data = values.data(width * size);
        }
        return data;
    }

    /** What lies under a null may be anything, even a stale pointer, so only runs of present rows are read. */
    private void append(int from, int count, Vector target) {
        for (int row = from, end = from + count; row < end; ) {
            int stop = validity == null ? end : row;
            while (stop < end && !isNull(stop)) {
                stop++;
            }
            if (stop > row) {
                appendPresent(row, stop - row, target);
            }
            for (row = stop; row < end && isNull(row); row++) {
                target.appendNull();
            }
        }
    }

    private void appendPresent(int from, int count, Vector target) {
        switch (target) {
            case LongVector longs -> appendLongs(from, count, longs);
            case DoubleVector numbers -> {
                boolean single = numbers.type() == Scalar.FLOAT;
                ByteBuffer source = data(single ? Float.BYTES : Double.BYTES);
                int first = numbers.extend(count);
                double[] copy = numbers.values();
                for (int i = 0; i < count; i++) {
                    copy[first + i] = single
                            ? source.getFloat((from + i) * Float.BYTES)
                            : source.getDouble((from + i) * Double.BYTES);
                }
            }
            case Int128Vector wide -> {
                ByteBuffer source = data(2 * Long.BYTES);
                for (int at = 2 * Long.BYTES * from, i = 0; i < count; i++, at += 2 * Long.BYTES) {
                    wide.append(source.getLong(at), source.getLong(at + Long.BYTES));
                }
            }
            case BytesVector strings -> appendStrings(from, count, strings);
            case ListVector lists -> appendLists(from, count, lists);
            case StructVector structs -> {
                for (int i = 0; i < children.length; i++) {
                    children[i].append(from, count, structs.field(i));
                }
                structs.extend(count);
            }
        }
    }

    private void appendLongs(int from, int count, LongVector target) {
        int width = NativeTypes.integerWidth(target.type());
        ByteBuffer source = data(width);
        int first = target.extend(count);
        long[] copy = target.values();
        for (int i = 0; i < count; i++) {
            int at = (from + i) * width;
            copy[first + i] = switch (width) {
                case Long.BYTES -> source.getLong(at);
                case Integer.BYTES -> source.getInt(at);
                case Short.BYTES -> source.getShort(at);
                default -> source.get(at);
            };
        }
    }

    private void appendStrings(int from, int count, BytesVector target) {
        ByteBuffer source = data(STRING_WIDTH);
        long bytes = 0;
        for (int row = from; row < from + count; row++) {
            bytes += source.getInt(row * STRING_WIDTH);
        }
        target.expect(count, bytes);
        for (int row = from; row < from + count; row++) {
            int at = row * STRING_WIDTH;
            int length = source.getInt(at);
            if (length <= MAX_INLINE_STRING_LENGTH) {
                target.appendShort(source.getLong(at + Integer.BYTES), source.getInt(at + 12), length);
                continue;
            }
            long address = source.getLong(at + STRING_POINTER);
            int start = target.makeRoom(length);
            if (address < runStart || address + length > runStart + run.length) {
                fetchRun(source, row);
            }
            System.arraycopy(run, (int) (address - runStart), target.bytes(), start, length);
            target.endValue(start + length);
        }
    }

    /** Fetching costs a native call, so one call fetches all the strings that follow on from this one in memory. */
    private void fetchRun(ByteBuffer source, int first) {
        runStart = source.getLong(first * STRING_WIDTH + STRING_POINTER);
        long end = runStart + source.getInt(first * STRING_WIDTH);
        for (int row = first + 1; row < size; row++) {
            int length = source.getInt(row * STRING_WIDTH);
            if (!isNull(row) && length > MAX_INLINE_STRING_LENGTH) {
                long address = source.getLong(row * STRING_WIDTH + STRING_POINTER);
                if (address < runStart || address > end + MAX_GAP || address + length - runStart > MAX_RUN_LENGTH) {
                    break;
                }
                end = Math.max(end, address + length);
            }
        }
        run = NativeBridge.string(RUN.get().putInt(0, (int) (end - runStart)).putLong(STRING_POINTER, runStart), 0);
    }

    private void appendLists(int from, int count, ListVector target) {
        ByteBuffer source = data(LIST_WIDTH);
        Vector items = target.items();
        int runFrom = 0;
        int runLength = 0;
        for (int row = from; row < from + count; row++) {
            int offset = (int) source.getLong(row * LIST_WIDTH);
            int length = (int) source.getLong(row * LIST_WIDTH + Long.BYTES);
            if (length > 0 && offset != runFrom + runLength) {
                appendItems(runFrom, runLength, items);
                runFrom = offset;
                runLength = 0;
            }
            runLength += length;
            target.endRow(items.size() + runLength);
        }
        appendItems(runFrom, runLength, items);
    }

    private void appendItems(int from, int count, Vector items) {
        if (count > 0) {
            children[0].append(from, count, items);
        }
    }
}
