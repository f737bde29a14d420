package dev.unfurl.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.DecimalType;
import dev.unfurl.type.DataType.Scalar;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A VARIANT value, or a part of one: a view of its {@linkplain CompactJson compact JSON}. That text is known to be
 * valid, so a part is found by counting brackets, which is several times faster than parsing up to it.
 *
 * <p>A cast can make a value of a type that JSON has no kind for, such as a DATE. That is held as the JSON that Spark
 * writes for it, and <em>marked</em> with spaces after it, which JSON ignores. Their number tells the type.
 */
public final class Variant {
    public enum Kind {
        NULL,
        BOOLEAN,
        NUMBER,
        STRING,
        ARRAY,
        OBJECT
    }

    public record Member(String key, Variant value) {}

    /** A longer exponent may be past what BigDecimal holds. */
    private static final int MAX_EXPONENT_LENGTH = 9;

    private static final int MAX_PLAIN_ZEROS = DecimalType.MAX_PRECISION;
    private static final int NOT_FOUND_YET = -1;
    private static final int MAX_NUMBER_LENGTH = 2000;
    private static final int MAX_SHORT_NUMBER_LENGTH = 18;

    /** Each is marked with one more space than the last. The DECIMAL stands for any without a fraction. */
    private static final List<DataType> MARKED_TYPES = List.of(
            Scalar.DOUBLE,
            Scalar.FLOAT,
            new DecimalType(1, 0),
            Scalar.DATE,
            Scalar.TIMESTAMP,
            Scalar.TIMESTAMP_NTZ,
            Scalar.BINARY);

    private final byte[] json;
    private final int start;

    /** Found when it is first needed: a path passes through values without reading them to their end. */
    private int end;

    private Variant(byte[] json, int start, int end) {
        this.json = json;
        this.start = start;
        this.end = end;
    }

    public static Variant of(byte[] compact) {
        return new Variant(compact, 0, compact.length);
    }

    public static Variant of(byte[] bytes, int start, int end) {
        return new Variant(bytes, start, end);
    }

    public static Variant of(String compact) {
        return of(compact.getBytes(UTF_8));
    }

    /** @param elements a null one is JSON's null */
    public static Variant array(List<? extends @Nullable Variant> elements) {
        return of(elements.stream().map(String::valueOf).collect(Collectors.joining(",", "[", "]")));
    }

    /** The spaces that follow a value of this type; none if its JSON tells the type. */
    public static String mark(DataType type) {
        boolean whole = type instanceof DecimalType decimal && decimal.scale() == 0;
        return " ".repeat(MARKED_TYPES.indexOf(whole ? new DecimalType(1, 0) : type) + 1);
    }

    private int markLength() {
        int length = 0;
        while (json[end() - 1 - length] == ' ') {
            length++;
        }
        return length;
    }

    /** The type of a boolean, number or string. */
    public DataType scalarType() {
        int mark = markLength();
        if (mark > 0 && MARKED_TYPES.get(mark - 1) instanceof Scalar marked) {
            return marked;
        }
        return switch (kind() == Kind.NUMBER ? number() : null) {
            case BigDecimal exact -> new DecimalType(Math.max(exact.precision(), exact.scale()), exact.scale());
            case Long whole -> Scalar.BIGINT;
            case Number rough -> Scalar.DOUBLE;
            case null -> kind() == Kind.BOOLEAN ? Scalar.BOOLEAN : Scalar.STRING;
        };
    }

    /** A boolean, number or string, held as {@link DataType} says of its {@link #scalarType}. */
    public Object scalar() {
        if (markLength() == 0) {
            return kind() == Kind.NUMBER ? number() : kind() == Kind.BOOLEAN ? (Object) (json[start] == 't') : text();
        }
        DataType type = scalarType();
        return type == Scalar.BINARY
                ? Base64.getDecoder().decode(text())
                : requireNonNull(Conversions.between(Scalar.STRING, type, false).apply(text()));
    }

    public Kind kind() {
        return switch (json[start]) {
            case 'n' -> Kind.NULL;
            case 't', 'f' -> Kind.BOOLEAN;
            case '"' -> Kind.STRING;
            case '[' -> Kind.ARRAY;
            case '{' -> Kind.OBJECT;
            default -> Kind.NUMBER;
        };
    }

    /** An array's elements. Any other value has none. */
    public List<Variant> elements() {
        List<Variant> elements = new ArrayList<>();
        for (int at = start + 1; hasPartAt(at, '['); at = elements.getLast().end() + 1) {
            elements.add(valueAt(at));
        }
        return elements;
    }

    public @Nullable Variant element(long index) {
        int at = start + 1;
        for (long i = 0; hasPartAt(at, '['); i++, at = endOf(at) + 1) {
            if (i == index) {
                return valueAt(at);
            }
        }
        return null;
    }

    /** An object's members, in the order of the data. Any other value has none. */
    public List<Member> members() {
        List<Member> members = new ArrayList<>();
        for (int at = start + 1;
                hasPartAt(at, '{');
                at = members.getLast().value.end() + 1) {
            Variant key = valueAt(at);
            members.add(new Member(key.text(), valueAt(key.end() + 1)));
        }
        return members;
    }

    /** The members in the order of their keys, which is how Spark holds them. */
    public List<Member> sortedMembers() {
        List<Member> members = members();
        members.sort(Comparator.comparing(Member::key));
        return members;
    }

    /** @param quotedKey the key as {@link CompactJson#quote} spells it, in UTF-8 */
    public @Nullable Variant member(byte[] quotedKey) {
        for (int at = start + 1; hasPartAt(at, '{'); ) {
            int keyEnd = endOfString(at);
            if (Arrays.equals(json, at, keyEnd, quotedKey, 0, quotedKey.length)) {
                return valueAt(keyEnd + 1);
            }
            at = endOf(keyEnd + 1) + 1;
        }
        return null;
    }

    /** A string without its quotes, and any other value as its JSON, with the digits and key order of the data. */
    public String text() {
        int length = end() - start - markLength();
        if (json[start] != '"') {
            return new String(json, start, length, UTF_8);
        }
        String inner = new String(json, start + 1, length - 2, UTF_8);
        return inner.indexOf('\\') < 0 ? inner : CompactJson.unquote(toString());
    }

    /** The value as a BIGINT or a DOUBLE, if it is a short number that needs none of Spark's rules for that. Else null. */
    @Nullable
    Number plainNumber(DataType type) {
        if (kind() != Kind.NUMBER || end() - start > MAX_SHORT_NUMBER_LENGTH || markLength() > 0) {
            return null;
        }
        if (type == Scalar.BIGINT) {
            return NumberText.integer(text());
        }
        double value = type == Scalar.DOUBLE ? ShortDecimals.parse(text().toCharArray(), 0, end() - start) : 0;
        // The sign of a zero depends on how it is written.
        return value == 0 ? null : Double.valueOf(value);
    }

    /** A number as Spark holds it: a Long, else a BigDecimal if it has no exponent and a DECIMAL holds it, else a Double. */
    private Number number() {
        String digits = text();
        if (digits.length() <= DecimalType.MAX_PRECISION + "-0.".length() && exponentAt(digits) < 0) {
            BigDecimal exact = new BigDecimal(digits);
            if (exact.scale() == 0 && markLength() == 0 && exact.unscaledValue().bitLength() < Long.SIZE) {
                return exact.longValue();
            }
            if (Math.max(exact.precision(), exact.scale()) <= DecimalType.MAX_PRECISION) {
                BigDecimal shortest = exact.stripTrailingZeros();
                return shortest.setScale(Math.max(0, shortest.scale()));
            }
        }
        return Double.valueOf(digits);
    }

    /** The JSON that Spark writes: keys in order, and each number as its type prints. */
    public String sparkJson() {
        return sorted(value -> value.markLength() > 0
                ? value.text()
                : switch (value.number()) {
                    case BigDecimal exact -> exact.toPlainString();
                    case Double rough when rough.isInfinite() -> CompactJson.quote(rough.toString());
                    case Number other -> other.toString();
                });
    }

    /** JSON that is the same for equal values: keys in order, and one spelling for each number. */
    public String canonicalJson() {
        return sorted(value -> {
            String digits = value.text();
            int exponent = exponentAt(digits);
            if (digits.length() > MAX_NUMBER_LENGTH
                    || (exponent >= 0 && digits.length() - exponent > MAX_EXPONENT_LENGTH)) {
                return digits;
            }
            BigDecimal exact = new BigDecimal(digits).stripTrailingZeros();
            return Math.abs(exact.scale()) <= MAX_PLAIN_ZEROS ? exact.toPlainString() : exact.toString();
        });
    }

    private String sorted(Function<Variant, String> numbers) {
        return switch (kind()) {
            case NULL, BOOLEAN, STRING -> toString().stripTrailing();
            case NUMBER -> numbers.apply(this);
            case ARRAY -> {
                List<String> items = new ArrayList<>();
                elements().forEach(element -> items.add(element.sorted(numbers)));
                yield "[" + String.join(",", items) + "]";
            }
            case OBJECT -> {
                List<String> items = new ArrayList<>();
                sortedMembers()
                        .forEach(member ->
                                items.add(CompactJson.quote(member.key) + ":" + member.value.sorted(numbers)));
                yield "{" + String.join(",", items) + "}";
            }
        };
    }

    /** The value with no type marked, for a result. */
    public Variant unmarked() {
        byte[] plain = new byte[end() - start];
        int length = CompactJson.strip(json, start, end(), plain, 0);
        return length < 0 ? this : new Variant(plain, 0, length);
    }

    /** The compact JSON. */
    @Override
    public String toString() {
        return new String(json, start, end() - start, UTF_8);
    }

    private static int exponentAt(String number) {
        return Math.max(number.indexOf('e'), number.indexOf('E'));
    }

    private Variant valueAt(int at) {
        return new Variant(json, at, NOT_FOUND_YET);
    }

    private int end() {
        if (end == NOT_FOUND_YET) {
            end = endOf(start);
        }
        return end;
    }

    /** Whether an element or a member starts here, which is just after this value's first sign or a later one of its own. */
    private boolean hasPartAt(int at, char opening) {
        return json[start] == opening && (at == start + 1 ? json[at] != ']' && json[at] != '}' : json[at - 1] == ',');
    }

    /** Where the key or value that starts here ends. It is inside an array or object, so a sign follows it. */
    private int endOf(int from) {
        if (json[from] == '"') {
            int at = endOfString(from);
            while (json[at] == ' ') {
                at++;
            }
            return at;
        }
        int depth = 0;
        for (int at = from; ; ) {
            byte sign = json[at];
            if (sign == '[' || sign == '{') {
                depth++;
            } else if ((sign == ']' || sign == '}') ? depth-- == 0 : (sign == ',' && depth == 0)) {
                return at;
            }
            at = sign == '"' ? endOfString(at) : at + 1;
        }
    }

    private int endOfString(int from) {
        int at = from + 1;
        while (json[at] != '"') {
            at += json[at] == '\\' ? 2 : 1;
        }
        return at + 1;
    }
}
