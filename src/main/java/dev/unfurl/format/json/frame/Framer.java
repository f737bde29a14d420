package dev.unfurl.format.json.frame;

import static dev.unfurl.vector.Swar.LOW_BITS;

import dev.unfurl.runtime.Spool;
import dev.unfurl.vector.Swar;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds where JSON text can be cut between rows, so that Jackson can parse the pieces in parallel. It only counts
 * brackets outside quotes. It validates nothing: Jackson still parses every byte afterwards.
 */
public final class Framer {
    /** The bit in which a brace differs from a square bracket. */
    private static final int BRACE = 0x20;

    private static final long LAST_FLAG = Long.MIN_VALUE;

    private final List<ByteRange> segments = new ArrayList<>();
    /** The commas in this many bytes from a segment's start are passed over, which is much quicker than finding them. */
    private final long passedBytes;

    private final long commasPerSegment;
    private long segmentStart;
    private long commas;
    private int depth;
    private int quoted;
    private boolean escaped;

    private Framer(Spool text, long start, long limit, long passedBytes, long commasPerSegment) {
        this.segmentStart = start;
        this.passedBytes = passedBytes;
        this.commasPerSegment = commasPerSegment;
        long end = -1;
        for (Spool.Window window = text.window(start); end < 0 && window.advance(); ) {
            int length = Math.clamp(limit - window.offsetOf(0), 0, window.length());
            end = length == 0 ? limit : scan(window, length);
        }
        segments.add(new ByteRange(segmentStart, end < 0 ? limit : end));
    }

    /**
     * Cuts the inside of an array, which begins at {@code start}, into pieces of at least that size. The last ends at
     * the closing bracket, or at the end of the text if there is none.
     */
    static List<ByteRange> bySize(Spool text, long start, long bytes) {
        return new Framer(text, start, text.size(), bytes, 1).segments;
    }

    /** As {@link #bySize}, but each piece has this number of values. */
    static List<ByteRange> byCount(Spool text, long start, long values) {
        return new Framer(text, start, text.size(), 0, values).segments;
    }

    /** How many of the array's own commas come before {@code end}. */
    static long commas(Spool text, long start, long end) {
        return new Framer(text, start, end, 0, Long.MAX_VALUE).commas;
    }

    private long scan(Spool.Window window, int end) {
        byte[] bytes = window.bytes();
        for (int i = 0; i < end; ) {
            int due = Math.clamp(segmentStart + passedBytes - window.offsetOf(0), 0, end);
            if (!escaped) {
                i = i < due ? skip(bytes, i, due, 0) : skip(bytes, i, end, 1);
            }
            for (int stop = Math.min(end, i + Long.BYTES); i < stop; i++) {
                int value = bytes[i];
                if (escaped || value == '\\') {
                    escaped = !escaped;
                } else if (value == '"') {
                    quoted ^= 1;
                } else if (quoted == 0) {
                    if ((value | BRACE) == '{') {
                        depth++;
                    } else if ((value | BRACE) == '}' && depth-- == 0) {
                        return window.offsetOf(i);
                    } else if (value == ',' && depth == 0) {
                        comma(window.offsetOf(i));
                    }
                }
            }
        }
        return -1;
    }

    /** Skips text eight bytes at a time, while the depth stays at least {@code floor} and no quote can be escaped. */
    private int skip(byte[] bytes, int from, int end, int floor) {
        int spare = depth - floor;
        long inQuotes = -quoted;
        int i = from;
        for (; i <= end - Long.BYTES; i += Long.BYTES) {
            // Each byte's flag is its top bit.
            long word = Swar.get(bytes, i);
            long ascii = ~word & ~LOW_BITS;
            long low = word & LOW_BITS;
            long quotes = ascii & ~differs(low, '"');
            // Multiplying sums each byte's flag into all later bytes; an odd sum is inside a string.
            long sums = quotes * Swar.EACH_BYTE;
            long outside = ascii & ~(sums ^ inQuotes);
            long folded = low | BRACE * Swar.EACH_BYTE;
            int closed = Long.bitCount(outside & ~differs(folded, '}'));
            if (closed > spare || (ascii & ~differs(low, '\\') & (quotes >>> Byte.SIZE | LAST_FLAG)) != 0) {
                break;
            }
            spare += Long.bitCount(outside & ~differs(folded, '{')) - closed;
            inQuotes ^= sums >> (Long.SIZE - 1);
        }
        depth = spare + floor;
        quoted = (int) inQuotes & 1;
        return i;
    }

    /** Sets the top bit of each seven-bit byte that is not the character. */
    private static long differs(long low, char character) {
        return (low ^ character * Swar.EACH_BYTE) + LOW_BITS;
    }

    private void comma(long offset) {
        if (offset - segmentStart >= passedBytes && ++commas == commasPerSegment) {
            commas = 0;
            segments.add(new ByteRange(segmentStart, offset));
            segmentStart = offset + 1;
        }
    }

    /**
     * Cuts a sequence of values, such as NDJSON, without reading most of it. No string holds a raw line break, so a
     * line break between the end of a value and the start of one, with no comma, can only be between top-level values.
     */
    public static List<ByteRange> sequence(Spool text, long start, long segmentSize) {
        List<ByteRange> segments = new ArrayList<>();
        for (long from = start; from < text.size(); ) {
            long end = nextValue(text, from + segmentSize);
            segments.add(new ByteRange(from, end));
            from = end;
        }
        return segments;
    }

    /** Skips text that has no line break. It stops at a visible byte, which says whether a value has ended. */
    private static int passLine(byte[] bytes, int from, int end) {
        int i = from;
        while (i < end - Long.BYTES
                && Swar.flagBelow(Swar.get(bytes, i), (char) ('\r' + 1)) == 0
                && (bytes[i + Long.BYTES] & 0xFF) > ' ') {
            i += Long.BYTES;
        }
        return i;
    }

    private static long nextValue(Spool text, long from) {
        boolean valueEnded = false;
        boolean lineEnded = false;
        for (Spool.Window window = text.window(from); window.advance(); ) {
            for (int i = 0; i < window.length(); i++) {
                if (!lineEnded) {
                    i = passLine(window.bytes(), i, window.length());
                }
                int value = window.bytes()[i];
                if (value == '\n' || value == '\r') {
                    lineEnded = true;
                } else if (value != ' ' && value != '\t') {
                    if (valueEnded && lineEnded && value != ',' && value != ':' && (value | BRACE) != '}') {
                        return window.offsetOf(i);
                    }
                    valueEnded = value != ',' && value != ':' && (value | BRACE) != '{';
                    lineEnded = false;
                }
            }
        }
        return text.size();
    }
}
