package dev.unfurl.format.output;

import dev.unfurl.vector.Swar;
import java.time.LocalDate;
import java.util.stream.IntStream;

/**
 * Writes small numbers from a table, with no branch on their length, which a processor cannot predict. Each method may
 * overwrite up to eight bytes past the end that it returns.
 */
final class Digits {
    private static final int GROUP = 10_000;

    /** The numbers below this have at most eight digits. */
    static final int LIMIT = GROUP * GROUP;

    private static final long ZEROS = '0' * Swar.EACH_BYTE;

    /** For each number below {@link #GROUP}, its four digits as bytes from 0 to 9, the first in the lowest. */
    private static final int[] GROUPS = IntStream.range(0, GROUP)
            .map(n -> (n / 1000) | ((n / 100 % 10) << 8) | ((n / 10 % 10) << 16) | ((n % 10) << 24))
            .toArray();

    private Digits() {}

    static int write(int number, byte[] target, int at) {
        long digits = GROUPS[number / GROUP] | ((long) GROUPS[number % GROUP] << Integer.SIZE);
        int leadingZeros = Long.numberOfTrailingZeros(digits | Long.MIN_VALUE) / Byte.SIZE;
        Swar.set(target, at, (digits | ZEROS) >>> (Byte.SIZE * leadingZeros));
        return at + Long.BYTES - leadingZeros;
    }

    /** With a point, and one to four digits after it. */
    static int writeTenThousandths(long units, byte[] target, int at) {
        int point = write((int) (units / GROUP), target, at);
        int fraction = GROUPS[(int) (units % GROUP)];
        Swar.set(target, point, '.' | (fraction | ZEROS) << Byte.SIZE);
        return point + 1 + Integer.BYTES - Integer.numberOfLeadingZeros(fraction | 1) / Byte.SIZE;
    }

    /** As in 2026-03-01, for a year of up to four digits. */
    static int writeDate(LocalDate date, byte[] target, int at) {
        Swar.set(target, at, GROUPS[date.getYear()] | ZEROS);
        // A group of two digits starts with two zeros, the second of which is then overwritten.
        Swar.set(target, at + "2026".length(), (GROUPS[date.getMonthValue()] | ZEROS) >>> Byte.SIZE);
        Swar.set(target, at + "2026-03".length(), (GROUPS[date.getDayOfMonth()] | ZEROS) >>> Byte.SIZE);
        target[at + "2026".length()] = '-';
        target[at + "2026-03".length()] = '-';
        return at + "2026-03-01".length();
    }
}
