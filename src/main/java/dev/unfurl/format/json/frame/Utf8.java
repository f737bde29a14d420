package dev.unfurl.format.json.frame;

import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.Swar;

/**
 * Detects unpaired surrogates. A JSON escape can produce one, but UTF-8 cannot hold it, and an encoder would write "?".
 */
public final class Utf8 {
    public static final String LONE_SURROGATE =
            "The text holds half of a character: a \\uD800 to \\uDFFF escape without its pair.";

    private Utf8() {}

    public static boolean isWellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (Character.isSurrogate(unit)
                    && !(++i < text.length() && Character.isSurrogatePair(unit, text.charAt(i)))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Whether text that Jackson has skipped may hold what it does not check there: an overlong form, half of a surrogate
     * pair, or a code point past the last. It errs towards yes, since the only cost of that is a slower path.
     */
    static boolean mayBeMalformed(byte[] text, int from, int end) {
        if (end > text.length - 2 * Long.BYTES) {
            return true;
        }
        long found = 0;
        for (int at = from; at < end; at += Long.BYTES) {
            long word = Swar.get(text, at);
            found |= Swar.flag(word & each(0xFE), (char) 0xC0);
            // The other faults start with a byte whose top three bits are set, which most alphabets never have.
            if ((word & (word << 1) & (word << 2) & ~Swar.LOW_BITS) != 0) {
                long next = Swar.get(text, at + 1);
                found |= (Swar.flag(word, (char) 0xE0) & Swar.flag(next & each(0xE0), (char) 0x80))
                        | (Swar.flag(word, (char) 0xED) & Swar.flag(next & each(0xE0), (char) 0xA0))
                        | (Swar.flag(word, (char) 0xF0) & Swar.flag(next & each(0xF0), (char) 0x80))
                        | Swar.flag(word & each(0xFC), (char) 0xF4);
            }
        }
        return found != 0;
    }

    private static long each(int value) {
        return value * Swar.EACH_BYTE;
    }

    public static String checked(String text) {
        if (!isWellFormed(text)) {
            throw new ValueMismatchException(LONE_SURROGATE);
        }
        return text;
    }

    public static void append(char[] characters, int from, int length, BytesVector target) {
        if (!target.append(characters, from, length)) {
            throw new ValueMismatchException(LONE_SURROGATE);
        }
    }
}
