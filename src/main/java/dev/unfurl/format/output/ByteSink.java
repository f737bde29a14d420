package dev.unfurl.format.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unfurl.runtime.Scratch;
import dev.unfurl.runtime.Spool;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.Swar;
import dev.unfurl.vector.TextReference;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An unsynchronized buffer that encoders may also write into directly. It never throws an IOException. */
public final class ByteSink extends OutputStream {
    /** The most that {@link #reserve} can be asked for. */
    public static final int CAPACITY = 8 << 10;

    private static final int MIN_ROWS_KEPT = 4;
    private static final int MAX_REPEATED_LENGTH = 128 << 10;

    @FunctionalInterface
    public interface Target {
        void write(byte[] bytes, int from, int length);
    }

    /** Text that is written over and over. A short one is stored as two words, which beats a call to copy it. */
    public static final class Token {
        private final byte[] bytes;
        private final long first;
        private final long second;

        public Token(String text) {
            bytes = text.getBytes(UTF_8);
            byte[] padded = Arrays.copyOf(bytes, 2 * Long.BYTES);
            first = Swar.get(padded, 0);
            second = Swar.get(padded, Long.BYTES);
        }
    }

    private final Target target;
    private final @Nullable Scratch scratch;
    private byte[] buffer = new byte[CAPACITY];
    private @Nullable ByteSink doubling;
    private int used;

    /** How many bytes came before those in the buffer. */
    private long flushed;

    public ByteSink(Target target) {
        this(target, null);
    }

    /** @param scratch holds the spools that a {@link TextReference} may name */
    ByteSink(Target target, @Nullable Scratch scratch) {
        this.target = target;
        this.scratch = scratch;
    }

    public byte[] buffer() {
        return buffer;
    }

    /** Returns where in {@link #buffer} the caller may write that many bytes, before calling {@link #commit}. */
    public int reserve(int length) {
        if (length > buffer.length - used) {
            flush();
        }
        return used;
    }

    /** How many bytes have been written. */
    long position() {
        return flushed + used;
    }

    /** Writes bytes again that were written at that position. Returns false, and writes none, if they are gone. */
    boolean repeat(long position, int length) {
        if (position < flushed || length > buffer.length - used) {
            // Make room for several rows of this width, so that later ones are still there.
            if (length > buffer.length / MIN_ROWS_KEPT && length <= MAX_REPEATED_LENGTH) {
                buffer = Arrays.copyOf(buffer, 2 * MIN_ROWS_KEPT * length);
            }
            return false;
        }
        System.arraycopy(buffer, (int) (position - flushed), buffer, used, length);
        used += length;
        return true;
    }

    public void commit(int end) {
        used = end;
    }

    @Override
    public void write(int value) {
        int at = reserve(1);
        buffer[at] = (byte) value;
        used = at + 1;
    }

    public void write(Token token) {
        if (token.bytes.length > 2 * Long.BYTES) {
            write(token.bytes);
            return;
        }
        int at = reserve(2 * Long.BYTES);
        Swar.set(buffer, at, token.first);
        Swar.set(buffer, at + Long.BYTES, token.second);
        used = at + token.bytes.length;
    }

    public void write(String text) {
        write(text.getBytes(UTF_8));
    }

    @Override
    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        int at = reserve(length);
        if (length > buffer.length) {
            target.write(bytes, from, length);
            flushed += length;
        } else {
            System.arraycopy(bytes, from, buffer, at, length);
            used = at + length;
        }
    }

    /** Writes each quote twice, as CSV does inside quotes. */
    public void writeDoublingQuotes(byte[] text, int from, int length) {
        int start = from;
        for (int i = from; i < from + length; i++) {
            if (text[i] == '"') {
                write(text, start, i + 1 - start);
                start = i;
            }
        }
        write(text, start, from + length - start);
    }

    /** A sink that passes its bytes to {@link #writeDoublingQuotes} when it is flushed. */
    public ByteSink doublingQuotes() {
        if (doubling == null) {
            doubling = new ByteSink(this::writeDoublingQuotes);
        }
        return doubling;
    }

    /** Copies the text that the {@link TextReference} in that row refers to. */
    public void writeReferenced(BytesVector strings, int row) {
        Spool source = Objects.requireNonNull(scratch).spool(TextReference.spool(strings, row));
        long offset = TextReference.offset(strings, row);
        int length = TextReference.length(strings, row);
        for (int done = 0; done < length; ) {
            int at = reserve(1);
            int step = Math.min(length - done, buffer.length - at);
            source.read(offset + done, buffer, at, step);
            used = at + step;
            done += step;
        }
    }

    @Override
    public void flush() {
        if (used > 0) {
            target.write(buffer, 0, used);
            flushed += used;
            used = 0;
        }
    }
}
