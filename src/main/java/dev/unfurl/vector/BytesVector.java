package dev.unfurl.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unfurl.runtime.MemoryReservation;
import dev.unfurl.type.DataType;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.util.Arrays;

/** STRING or VARIANT as UTF-8, or BINARY. */
public final class BytesVector extends Vector {
    /** An encoder takes too long to set up for a word of up to this many characters. */
    private static final int MAX_SHORT_TEXT_LENGTH = 32;

    /** Up to this many bytes are copied as two words, which beats a call to copy them. */
    private static final int SHORT_LENGTH = 2 * Long.BYTES;

    private byte[] bytes = {};
    private int[] offsets = {0};
    private int used;

    private final boolean takesReferences;

    BytesVector(DataType type, MemoryReservation reservation) {
        this(type, false, reservation);
    }

    BytesVector(DataType type, boolean takesReferences, MemoryReservation reservation) {
        super(type, reservation);
        this.takesReferences = takesReferences;
    }

    /** Whether a reader may append a {@link TextReference} in place of a string. */
    public boolean takesReferences() {
        return takesReferences;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int start(int row) {
        return offsets[row];
    }

    public int end(int row) {
        return offsets[row + 1];
    }

    public String string(int row) {
        return new String(bytes, start(row), end(row) - start(row), UTF_8);
    }

    public byte[] copyOf(int row) {
        return Arrays.copyOfRange(bytes, start(row), end(row));
    }

    /** Zero only if the row has the same bytes as the one before. */
    long difference(int row) {
        int before = offsets[row - 1];
        int start = offsets[row];
        int end = offsets[row + 1];
        int length = end - start;
        if (length == 0 || length > SHORT_LENGTH || start > bytes.length - SHORT_LENGTH) {
            return Arrays.mismatch(bytes, before, start, bytes, start, end) + 1L;
        }
        int last = Math.max(0, length - Long.BYTES);
        long words = (Swar.get(bytes, before) ^ Swar.get(bytes, start))
                | (Swar.get(bytes, before + last) ^ Swar.get(bytes, start + last));
        return (words << (Byte.SIZE * Math.max(0, Long.BYTES - length))) | (length ^ (start - before));
    }

    public void append(byte[] source, int from, int length) {
        if (length <= SHORT_LENGTH && from <= source.length - SHORT_LENGTH) {
            appendShort(Swar.get(source, from), Swar.get(source, from + Long.BYTES), length);
            return;
        }
        int start = makeRoom(length);
        System.arraycopy(source, from, bytes, start, length);
        endValue(start + length);
    }

    /** Makes room for that many more rows, of that many bytes in all. */
    public void expect(int rows, long length) {
        if (length + SHORT_LENGTH > bytes.length - used) {
            bytes = Arrays.copyOf(bytes, grown(bytes.length, used + length + SHORT_LENGTH, 1));
        }
        if (size + rows + 1 > offsets.length) {
            offsets = Arrays.copyOf(offsets, grown(offsets.length, size + rows + 1L, Integer.BYTES));
        }
    }

    /** Appends text as UTF-8. Returns false, and adds no row, if it has half of a surrogate pair. */
    public boolean append(char[] text, int from, int length) {
        int start = makeRoom(length);
        byte[] target = bytes;
        int ascii = 0;
        for (; length <= MAX_SHORT_TEXT_LENGTH && ascii < length && text[from + ascii] < 0x80; ascii++) {
            target[start + ascii] = (byte) text[from + ascii];
        }
        if (ascii < length) {
            return encode(CharBuffer.wrap(text, from, length));
        }
        endValue(start + length);
        return true;
    }

    private boolean encode(CharBuffer text) {
        CharsetEncoder encoder = UTF_8.newEncoder();
        int end = used;
        while (text.hasRemaining()) {
            makeRoom(end - used + text.remaining() + Long.BYTES);
            ByteBuffer room = ByteBuffer.wrap(bytes).position(end);
            if (encoder.encode(text, room, true).isError()) {
                return false;
            }
            end = room.position();
        }
        endValue(end);
        return true;
    }

    /** Returns where in {@link #bytes} the caller may write the next value, before calling {@link #endValue}. */
    public int makeRoom(int length) {
        if (length > bytes.length - used) {
            bytes = Arrays.copyOf(bytes, grown(bytes.length, Math.max(256, (long) used + length), 1));
        }
        return used;
    }

    public void endValue(int end) {
        if (size + 2 > offsets.length) {
            offsets = Arrays.copyOf(offsets, grown(offsets.length, size + 2L, Integer.BYTES));
        }
        offsets[++size] = end;
        used = end;
    }

    /** Appends the first {@code length} of sixteen bytes, given in little-endian order. */
    public void appendShort(long firstEight, long nextEight, int length) {
        int start = makeRoom(SHORT_LENGTH);
        Swar.set(bytes, start, firstEight);
        Swar.set(bytes, start + Long.BYTES, nextEight);
        endValue(start + length);
    }

    @Override
    Object value(int row) {
        return type().isHeldAsText() ? string(row) : copyOf(row);
    }

    @Override
    void appendValue(Object value) {
        byte[] encoded = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
        append(encoded, 0, encoded.length);
    }

    @Override
    void appendPlaceholder() {
        endValue(used);
    }

    @Override
    void truncateParts() {
        used = offsets[size];
    }
}
