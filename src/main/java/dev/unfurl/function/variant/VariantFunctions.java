package dev.unfurl.function.variant;

import static dev.unfurl.function.ParameterType.TEXT;
import static dev.unfurl.type.DataType.Scalar.BOOLEAN;
import static dev.unfurl.type.DataType.Scalar.INT;
import static dev.unfurl.type.DataType.Scalar.STRING;
import static dev.unfurl.type.DataType.VariantType.VARIANT;
import static java.util.Objects.requireNonNull;

import dev.unfurl.error.ErrorCode;
import dev.unfurl.function.AggregateSql;
import dev.unfurl.function.CallSite;
import dev.unfurl.function.FunctionDefinition;
import dev.unfurl.function.FunctionFamily;
import dev.unfurl.function.JavaArguments;
import dev.unfurl.function.JavaArguments.Input;
import dev.unfurl.function.ParameterType;
import dev.unfurl.function.TypeCheckCall;
import dev.unfurl.function.TypedSql;
import dev.unfurl.function.call.JavaCall.Row;
import dev.unfurl.plan.Trait;
import dev.unfurl.type.Coercion;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.ArrayType;
import dev.unfurl.type.DataType.Field;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.DataType.VariantType;
import dev.unfurl.value.CompactJson;
import dev.unfurl.value.PathStep;
import dev.unfurl.value.ValueText;
import dev.unfurl.value.Variant;
import dev.unfurl.value.VariantCasts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spark's functions of VARIANT. */
public final class VariantFunctions {
    static final ParameterType ANY_VARIANT = ParameterType.only(VARIANT);

    private static final Pattern STEP =
            Pattern.compile("\\[(\\d{1,9})]|\\.([^.\\[]++)|\\['([^']*+)']|\\[\"([^\"]*+)\"]");

    private VariantFunctions() {}

    public static void define(FunctionFamily family) {
        parser(family, "parse_json", "JSON text as a VARIANT. Malformed text, or a repeated key, is an error.", false)
                .example("parse_json('{\"a\": [1, 2.50]}')", "{\"a\":[1,2.5]}");
        parser(family, "try_parse_json", "As `parse_json`, but null in place of an error.", true)
                .example("try_parse_json('{')", "NULL");
        getter(
                        family,
                        "variant_get",
                        "The part at a path such as `$.a[0]['b']`, cast to the type; null if there is none.",
                        false)
                .example("variant_get(parse_json('{\"a\": [1, \"2\"]}'), '$.a[1]', 'int')", "2");
        getter(family, "try_variant_get", "As `variant_get`, but null where a value cannot be cast.", true)
                .example("try_variant_get(parse_json('[\"x\"]'), '$[0]', 'int')", "NULL");
        family.scalar("is_variant_null", "Whether the value is JSON's `null`. It is false for SQL's NULL.")
                .takes("variant", ANY_VARIANT)
                .calledOnNull()
                .returns(BOOLEAN)
                .duckDbSql("coalesce({0} = 'null', false)")
                .is(Trait.BOUNDED, Trait.NATIVE_VARIANT)
                .example("is_variant_null(parse_json('null'))", "true");
        family.scalar("to_variant_object", "A STRUCT, ARRAY or MAP as a VARIANT. A map's keys must be strings.")
                .takes(
                        "value",
                        ParameterType.kind(
                                        "a STRUCT, ARRAY or MAP with STRING keys and no interval",
                                        type -> type.isNested() && Coercion.fitsVariant(type),
                                        new ArrayType(STRING))
                                .typed())
                .returns(VARIANT)
                .javaFactory(call -> {
                    DataType type = call.type(0);
                    return row -> VariantCasts.write(row.get(0), type, VARIANT);
                })
                .is(Trait.NATIVE_VARIANT)
                .example("to_variant_object(named_struct('a', 1, 'b', array('x')))", "{\"a\":1,\"b\":[\"x\"]}");
        family.scalar("schema_of_variant", "The type of the value, with OBJECT for an object.")
                .takes("variant", ANY_VARIANT)
                .returns(STRING)
                .java(row -> VariantSchema.of(List.of(first(row))))
                .is(Trait.NATIVE_VARIANT)
                .example(
                        "schema_of_variant(parse_json('{\"b\": 1, \"a\": [1.5]}'))",
                        "OBJECT<a: ARRAY<DECIMAL(2,1)>, b: BIGINT>");
        family.aggregate(
                        "schema_of_variant_agg", "The type that holds all the values, spelt as by `schema_of_variant`.")
                .takes("variant", ANY_VARIANT)
                .returns(STRING)
                .duckDbSql(VariantFunctions::mergedSchema)
                .is(Trait.ORDER_INSENSITIVE, Trait.NATIVE_VARIANT)
                .example(
                        "SELECT schema_of_variant_agg(parse_json(x)) FROM VALUES ('1'), ('2.5') t(x)", "DECIMAL(21,1)");
        family.scalar("variant_entries", "The rows of `variant_explode`.")
                .unlisted()
                .takes("input", ANY_VARIANT)
                .returns(arguments -> new ArrayType(new StructType(List.of(
                        new Field("pos", INT), new Field("key", STRING), new Field("value", partType(arguments))))))
                .java(row -> entries(first(row)))
                .example("SELECT variant_explode(parse_json('[7]'))", "0");
    }

    /** The first argument. */
    static Variant first(Row row) {
        return row.getVariant(0);
    }

    static @Nullable String held(@Nullable Variant value) {
        return value == null ? null : value.toString();
    }

    /** The type of a part of the first argument. */
    static VariantType partType(TypeCheckCall arguments) {
        return ((VariantType) arguments.type(0)).part();
    }

    private static FunctionDefinition parser(FunctionFamily family, String name, String description, boolean lenient) {
        return family.scalar(name, description)
                .takes("json", TEXT)
                .returns(VARIANT)
                .is(Trait.BOUNDED, Trait.NATIVE_VARIANT)
                .java(row -> {
                    String compact = CompactJson.parseFirst(row.getString(0));
                    if (compact == null && !lenient) {
                        throw ErrorCode.spark("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION")
                                .because(ValueText.quoted(row.getString(0), STRING)
                                        + " is not JSON, or repeats a key. Use `try_parse_json` to get NULL instead.");
                    }
                    return compact;
                });
    }

    private static FunctionDefinition getter(FunctionFamily family, String name, String description, boolean lenient) {
        return family.scalar(name, description)
                .takes("variant", ANY_VARIANT)
                .takes("path", TEXT)
                .optional("type", TEXT)
                .is(Trait.NATIVE_VARIANT)
                .returns(VariantFunctions::wantedType)
                .duckDbSql(call -> {
                    JavaArguments inputs = new JavaArguments(call);
                    Input<List<PathStep>> path = inputs.compiled(1, VariantFunctions::path);
                    VariantCasts casts = new VariantCasts((VariantType) call.type(0), lenient);
                    DataType type = call.result();
                    return inputs.java(row -> casts.read(PathStep.follow(first(row), path.of(row), false), type));
                });
    }

    private static DataType wantedType(TypeCheckCall arguments) {
        if (!arguments.has(2)) {
            return partType(arguments);
        }
        if (!(arguments.writtenConstant(2) instanceof String ddl)) {
            throw arguments.error("INVALID_SCHEMA.NON_STRING_LITERAL", "needs its type as a constant string");
        }
        DataType type = arguments.parseType(ddl);
        if (!Coercion.canCast(VARIANT, type)) {
            throw arguments.mismatch("cannot cast a VARIANT to " + type);
        }
        return type;
    }

    private static List<PathStep> path(String text) {
        List<PathStep> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text);
        int at = 1;
        for (; text.startsWith("$") && step.region(at, text.length()).lookingAt(); at = step.end()) {
            String key = step.group(2) != null ? step.group(2) : step.group(3) != null ? step.group(3) : step.group(4);
            steps.add(key != null ? new PathStep.Key(key, false) : new PathStep.Index(Long.parseLong(step.group(1))));
        }
        if (!text.startsWith("$") || at < text.length()) {
            throw ErrorCode.spark("INVALID_VARIANT_GET_PATH")
                    .because(ValueText.quoted(text, STRING) + " is not a path such as `$.a[0]['b']`.");
        }
        return steps;
    }

    /** Only one small value is kept for each different schema. */
    private static String mergedSchema(CallSite call) {
        TypedSql specimen = call.java(VARIANT, row -> VariantSchema.specimen(first(row)), call.argument(0));
        String specimens = new AggregateSql(call).distinct().of("list", specimen.text());
        TypedSql merged = call.java(
                STRING,
                row -> VariantSchema.of(((List<?>) requireNonNull(row.get(0)))
                        .stream()
                                .filter(String.class::isInstance)
                                .map(json -> Variant.of((String) json))
                                .toList()),
                new TypedSql(specimens, new ArrayType(VARIANT)));
        return "coalesce(" + merged + ", 'VOID')";
    }

    private static List<List<@Nullable Object>> entries(Variant value) {
        List<List<@Nullable Object>> entries = new ArrayList<>();
        value.elements().forEach(element -> entries.add(Arrays.asList(entries.size(), null, element.toString())));
        value.sortedMembers()
                .forEach(member -> entries.add(Arrays.asList(
                        entries.size(), member.key(), member.value().toString())));
        return entries;
    }
}
