package dev.unfurl.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unfurl.error.ErrorCode;
import dev.unfurl.type.Coercion;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.ArrayType;
import dev.unfurl.type.DataType.CollectionType;
import dev.unfurl.type.DataType.DecimalType;
import dev.unfurl.type.DataType.MapType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.DataType.VariantType;
import dev.unfurl.type.MixedKinds;
import dev.unfurl.value.Variant.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Spark's casts from and to VARIANT. */
public final class VariantCasts {
    private static final double MAX_TIMESTAMP_SECONDS = Long.MAX_VALUE / 1e6;

    private final VariantType source;
    private final boolean lenient;

    /** @param lenient a value, or a part of one, that does not convert gives null, not an error */
    public VariantCasts(VariantType source, boolean lenient) {
        this.source = source;
        this.lenient = lenient;
    }

    /** The value as the type, held as {@link DataType} says. */
    public @Nullable Object read(@Nullable Variant value, DataType to) {
        if (value == null || (value.kind() == Kind.NULL && !(to instanceof VariantType))) {
            return null;
        }
        Object read = attempt(value, to);
        if (read == null && !lenient) {
            throw ErrorCode.spark("INVALID_VARIANT_CAST")
                    .because("The VARIANT value " + ValueText.shortened(value.toString(), 100) + " cannot be cast to "
                            + to + ". Use `try_cast` or `try_variant_get` to get NULL instead."
                            + MixedKinds.note(source));
        }
        return read;
    }

    /** As {@code CAST(value AS STRING)}, for a value that is not JSON's null. An inferred one is spelt as the data was. */
    private String text(Variant value) {
        if (source.isInferred()) {
            return value.text();
        }
        return value.kind() == Kind.ARRAY || value.kind() == Kind.OBJECT
                ? value.sparkJson()
                : ValueText.of(value.scalar(), value.scalarType(), "");
    }

    private @Nullable Object attempt(Variant value, DataType to) {
        List<@Nullable Object> parts = new ArrayList<>();
        switch (to) {
            case VariantType same -> {
                return value.toString();
            }
            case ArrayType array
            when value.kind() == Kind.ARRAY ->
                value.elements().forEach(element -> parts.add(read(element, array.element())));
            case MapType map
            when value.kind() == Kind.OBJECT ->
                value.sortedMembers()
                        .forEach(member -> parts.add(Arrays.asList(member.key(), read(member.value(), map.value()))));
            case StructType struct
            when value.kind() == Kind.OBJECT ->
                struct.fields()
                        .forEach(field -> parts.add(read(
                                value.member(CompactJson.quote(field.name()).getBytes(UTF_8)), field.type())));
            default -> {
                return to == Scalar.STRING ? text(value) : to.isNested() ? null : scalar(value, to);
            }
        }
        return parts;
    }

    private @Nullable Object scalar(Variant value, DataType to) {
        if (value.kind() == Kind.ARRAY || value.kind() == Kind.OBJECT) {
            return null;
        }
        if (source.isInferred() && value.kind() == Kind.NUMBER && to instanceof DecimalType) {
            // By way of a DOUBLE, a long number would lose digits.
            return Conversions.between(Scalar.STRING, to, true).apply(value.text());
        }
        Number plain = value.plainNumber(to);
        if (plain != null) {
            return plain;
        }
        DataType from = value.scalarType();
        Object scalar = value.scalar();
        boolean overflows = to == Scalar.TIMESTAMP
                && from.isNumeric()
                && Math.abs(((Number) scalar).doubleValue()) > MAX_TIMESTAMP_SECONDS;
        return overflows || !Coercion.canCast(from, to)
                ? null
                : Conversions.between(from, to, true).apply(scalar);
    }

    /** A value of any type, with something else in the place of each VARIANT in it. */
    public static @Nullable Object replaceVariants(
            @Nullable Object value, DataType type, Function<Variant, @Nullable String> replacement) {
        if (!(value instanceof List<?> parts)) {
            return value != null && type instanceof VariantType ? replacement.apply(Variant.of((String) value)) : value;
        }
        List<@Nullable Object> replaced = new ArrayList<>(parts.size());
        for (Object part : parts) {
            DataType partType = type instanceof StructType struct
                    ? struct.fields().get(replaced.size()).type()
                    : ((CollectionType) type).item();
            replaced.add(replaceVariants(part, partType, replacement));
        }
        return replaced;
    }

    /** A value of any type as a VARIANT.  */
    public static String write(@Nullable Object value, DataType from, VariantType to) {
        if (value == null) {
            return "null";
        }
        if (from instanceof CollectionType || from instanceof StructType) {
            return writeParts((List<?>) value, from, to);
        }
        if (from instanceof VariantType) {
            return (String) value;
        }
        String text = value instanceof byte[] bytes
                ? Base64.getEncoder().encodeToString(bytes)
                : ValueText.of(value, from, "");
        boolean bare =
                value instanceof Double rough ? Double.isFinite(rough) : from == Scalar.BOOLEAN || from.isNumeric();
        String json = bare ? text : CompactJson.quote(from == Scalar.TIMESTAMP ? text + "+00:00" : text);
        // An inferred VARIANT is just JSON, whether or not the data made a STRUCT of it.
        return to.isInferred() ? json : json + Variant.mark(from);
    }

    private static String writeParts(List<?> parts, DataType from, VariantType to) {
        StringJoiner json =
                from instanceof ArrayType ? new StringJoiner(",", "[", "]") : new StringJoiner(",", "{", "}");
        for (int i = 0; i < parts.size(); i++) {
            if (from instanceof ArrayType array) {
                json.add(write(parts.get(i), array.element(), to));
            } else if (from instanceof StructType struct) {
                DataType.Field field = struct.fields().get(i);
                json.add(CompactJson.quote(field.name()) + ":" + write(parts.get(i), field.type(), to));
            } else {
                List<?> entry = (List<?>) parts.get(i);
                List<DataType> types = ((StructType) ((CollectionType) from).item()).types();
                json.add(CompactJson.quote(ValueText.of(entry.getFirst(), types.getFirst(), "null")) + ":"
                        + write(entry.getLast(), types.getLast(), to));
            }
        }
        return json.toString();
    }
}
