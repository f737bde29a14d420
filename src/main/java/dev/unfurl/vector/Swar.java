package dev.unfurl.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Handles text eight bytes at a time, as a long whose lowest byte is the first. */
public final class Swar {
    public static final long EACH_BYTE = 0x0101010101010101L;
    public static final long LOW_BITS = 0x7F * EACH_BYTE;

    private static final VarHandle VIEW = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Swar() {}

    public static long get(byte[] bytes, int at) {
        return (long) VIEW.get(bytes, at);
    }

    /** With zeros for whatever lies past the array's end. */
    public static long getPadded(byte[] bytes, int at) {
        return at <= bytes.length - Long.BYTES
                ? get(bytes, at)
                : get(Arrays.copyOfRange(bytes, at, at + Long.BYTES), 0);
    }

    public static void set(byte[] bytes, int at, long word) {
        VIEW.set(bytes, at, word);
    }

    /** 1 in each byte that equals the character, and 0 in the others. */
    public static long flag(long word, char wanted) {
        return flagBelow(word ^ (wanted * EACH_BYTE), (char) 1);
    }

    /** Not zero in the first byte that a JSON string must escape, and zero in all bytes before it. */
    public static long flagEscaped(long word) {
        long below = (word - ' ' * EACH_BYTE)
                | ((word ^ ('"' * EACH_BYTE)) - EACH_BYTE)
                | ((word ^ ('\\' * EACH_BYTE)) - EACH_BYTE);
        return below & ~word & ~LOW_BITS;
    }

    /** 1 in each byte that is less than the ASCII character, and 0 in the others. */
    public static long flagBelow(long word, char bound) {
        return ~(((word & LOW_BITS) + (0x80 - bound) * EACH_BYTE) | word | LOW_BITS) >>> 7;
    }
}
