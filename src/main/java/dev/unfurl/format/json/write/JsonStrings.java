package dev.unfurl.format.json.write;

import dev.unfurl.format.output.ByteSink;
import dev.unfurl.vector.Swar;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes text as a JSON string. */
final class JsonStrings {
    private static final byte[][] ESCAPES = new byte[0x80][];
    /** Enough for a word, an escape and both quotes. */
    private static final int ROOM = 24;

    static {
        for (char character = 0; character < ESCAPES.length; character++) {
            ESCAPES[character] = JsonStringEncoder.getInstance().quoteAsUTF8(String.valueOf(character));
        }
    }

    private JsonStrings() {}

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        return quoted.append('"').toString();
    }

    static void write(byte[] text, int from, int end, ByteSink target) {
        byte[] buffer = target.buffer();
        int at = target.reserve(ROOM);
        buffer[at++] = '"';
        for (int i = from; i < end; ) {
            if (at > buffer.length - ROOM) {
                target.commit(at);
                at = target.reserve(ROOM);
            }
            // Copy eight bytes, then keep only those before the first byte that needs an escape.
            long word = Swar.getPadded(text, i);
            Swar.set(buffer, at, word);
            long special = Swar.flagEscaped(word);
            int plain = Math.min(Long.numberOfTrailingZeros(special) / Byte.SIZE, end - i);
            i += plain;
            at += plain;
            if (plain < Long.BYTES && i < end) {
                for (byte part : ESCAPES[text[i++]]) {
                    buffer[at++] = part;
                }
            }
        }
        buffer[at++] = '"';
        target.commit(at);
    }
}
