package dev.unfurl.function.variant;

import static dev.unfurl.type.DataType.Scalar.INT;
import static dev.unfurl.type.DataType.Scalar.STRING;

import dev.unfurl.function.CallSite;
import dev.unfurl.function.ColonPath;
import dev.unfurl.function.FunctionFamily;
import dev.unfurl.function.JavaArguments;
import dev.unfurl.function.ParameterType;
import dev.unfurl.function.TypeCheckCall;
import dev.unfurl.plan.Expression;
import dev.unfurl.plan.Expression.Literal;
import dev.unfurl.plan.Trait;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.ArrayType;
import dev.unfurl.type.DataType.MapType;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.DataType.VariantType;
import dev.unfurl.type.DataType.VoidType;
import dev.unfurl.value.CompactJson;
import dev.unfurl.value.PathStep;
import dev.unfurl.value.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operator {@code value:path}. */
public final class ColonPaths {
    private static final String NAME = ColonPath.OPERATOR;

    private ColonPaths() {}

    public static void define(FunctionFamily family) {
        family.scalar(
                        NAME,
                        "The part at a path such as `a.b[0]['c d']` or `a[*].b`; null if there is none. Of a VARIANT,"
                                + " STRUCT, ARRAY or MAP it is a VARIANT. Of JSON text it is a STRING, and names after"
                                + " a dot match in any letter case.")
                .syntax("value:path")
                .takes(
                        "value",
                        ParameterType.kind(
                                "a VARIANT, JSON text, or a STRUCT, ARRAY or MAP",
                                type -> type.isHeldAsText() || type.isNested() || type.isUnknown(),
                                VariantType.VARIANT))
                .takes("step", ParameterType.TEXT)
                .repeating()
                .rewritesTo(ColonPaths::analyze)
                .duckDbSql(ColonPaths::sql)
                .is(Trait.BOUNDED)
                .example("'{\"Shop\": [{\"kg\": 8}, {\"kg\": 9}]}':shop[1].kg", "9");
    }

    private static Expression analyze(TypeCheckCall arguments) {
        for (int i = 1; i < arguments.size(); i++) {
            if (!(arguments.expression(i) instanceof Literal(String text, var type)) || PathStep.parse(text) == null) {
                throw arguments.mismatch("needs a path that is written out");
            }
        }
        DataType type = arguments.type(0);
        if (type.isHeldAsText()) {
            return arguments.call(NAME, type instanceof VariantType variant ? variant.part() : STRING);
        }
        return type instanceof VoidType ? arguments.expression(0) : descend(arguments);
    }

    /** A typed value is followed by its fields, so that no more of the data is read than the path names. */
    private static Expression descend(TypeCheckCall arguments) {
        Expression value = arguments.expression(0);
        List<PathStep> steps = ColonPath.of(arguments).steps();
        int taken = 0;
        for (; taken < steps.size(); taken++) {
            if (value.type() instanceof VariantType || steps.get(taken) instanceof PathStep.AllElements) {
                break;
            }
            Expression part = part(arguments, value, steps.get(taken));
            if (part == null) {
                // The value is still read, since a row past the sample may have the part.
                return arguments.apply(
                        "when", arguments.apply("isnotnull", value), new Literal(null, VariantType.MIXED));
            }
            value = part;
        }
        List<Expression> rest = new ArrayList<>();
        rest.add(
                value.type() instanceof VariantType
                        ? value
                        : new Expression.Cast(value, VariantType.MIXED, false, arguments.origin()));
        IntStream.range(taken + 1, arguments.size()).forEach(i -> rest.add(arguments.expression(i)));
        return rest.size() == 1 ? rest.getFirst() : arguments.apply(NAME, rest.toArray(Expression[]::new));
    }

    private static @Nullable Expression part(TypeCheckCall arguments, Expression value, PathStep step) {
        if (step instanceof PathStep.Key key && value.type() instanceof StructType struct) {
            int index = struct.names().indexOf(key.name());
            return index < 0
                    ? null
                    : new Expression.Field(value, index, struct.types().get(index));
        }
        if (step instanceof PathStep.Key key
                && value.type() instanceof MapType map
                && !(map.key() instanceof VoidType)) {
            Expression keyed = map.key() == STRING
                    ? value
                    : new Expression.Cast(value, new MapType(STRING, map.value()), false, arguments.origin());
            return arguments.apply("getitem", keyed, new Literal(key.name(), STRING));
        }
        return step instanceof PathStep.Index(long position)
                        && position <= Integer.MAX_VALUE
                        && value.type() instanceof ArrayType
                ? arguments.apply("get", value, new Literal(position, INT))
                : null;
    }

    private static String sql(CallSite call) {
        ColonPath path = ColonPath.of(call);
        if (call.type(0) instanceof VariantType) {
            return new JavaArguments(call).java(row -> VariantFunctions.held(path.in(row.getVariant(0))));
        }
        return new JavaArguments(call).java(row -> {
            byte[] json = CompactJson.parse(row.getBytes(0));
            Variant part = json == null ? null : PathStep.follow(Variant.of(json), path.steps(), true);
            return part == null || part.kind() == Variant.Kind.NULL ? null : part.text();
        });
    }
}
