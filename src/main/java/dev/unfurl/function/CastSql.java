package dev.unfurl.function;

import static dev.unfurl.type.DataType.Scalar.BINARY;
import static dev.unfurl.type.DataType.Scalar.BOOLEAN;
import static dev.unfurl.type.DataType.Scalar.DOUBLE;
import static dev.unfurl.type.DataType.Scalar.FLOAT;
import static dev.unfurl.type.DataType.Scalar.STRING;

import dev.unfurl.function.call.JavaCall.Body;
import dev.unfurl.plan.Expression;
import dev.unfurl.type.Coercion;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.DecimalType;
import dev.unfurl.type.DataType.MultisetType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.type.DataType.VoidType;
import dev.unfurl.value.Conversions;
import dev.unfurl.value.Decimals;
import dev.unfurl.value.Integers;
import dev.unfurl.value.VariantCasts;

/** Writes a cast. DuckDB converts only the values on which it is known to agree with Spark; Java does the rest. */
final class CastSql {
    /** A decimal this short, and its power of ten, are exact as doubles, so their quotient is rounded just once. */
    private static final int DIGITS_EXACT_IN_DOUBLE = 15;

    private CastSql() {}

    static String of(CallSite call, boolean lenient) {
        DataType from = call.type(0);
        DataType to = call.result();
        if (call.typeName(from).equals(call.typeName(to)) && (from.equals(to) || from instanceof MultisetType)) {
            return call.exact("{0}");
        }
        if (from instanceof VoidType) {
            return call.canFail(0) ? "CASE WHEN {0} THEN " + call.literal(null, to) + " END" : "NULL";
        }
        if (alwaysAgrees(from, to)) {
            return "{0}";
        }
        if (from == STRING && to == BINARY) {
            return "encode({0})";
        }
        if (from instanceof DataType.VariantType part
                && call.expression(0) instanceof Expression.Call inner
                && inner.function().equals(ColonPath.OPERATOR)) {
            // With one call into Java for both, the part does not go to DuckDB and back.
            ColonPath path = ColonPath.of(inner.arguments());
            VariantCasts casts = new VariantCasts(part, lenient);
            return call.exact(call.java(
                            to, row -> casts.read(path.in(row.getVariant(0)), to), call.operand(path.value()))
                    .text());
        }
        Conversions.Conversion conversion = Conversions.between(from, to, lenient);
        Body body = row -> conversion.applyOrNull(row.get(0));
        if (from.isNumeric() && to.isIntegral()) {
            String truncated = from.isIntegral() ? "{0}" : "trunc({0})";
            double bound = Math.scalb(0.99, Integers.bits(to) - 1);
            return "CASE WHEN abs(CAST({0} AS DOUBLE)) < " + call.literal(bound, DOUBLE) + " THEN "
                    + call.typed(truncated, to) + " ELSE " + call.java(to, body, call.argument(0)) + " END";
        }
        if (from.isDatetime() && to == STRING) {
            return "CASE WHEN {0} >= " + call.typed("DATE '0001-01-01'", from) + " AND {0} < "
                    + call.typed("DATE '9999-12-31'", from) + " THEN CAST({0} AS VARCHAR) ELSE "
                    + call.java(to, body, call.argument(0)) + " END";
        }
        if (from == DOUBLE && to instanceof DecimalType decimal && decimal.scale() <= DIGITS_EXACT_IN_DOUBLE) {
            // Unless the value is near a rounding tie or the type's limit, the error from scaling cannot change a
            // digit.
            String scaled = "abs({0}) * 1e" + decimal.scale();
            return "CASE WHEN " + scaled + " < 9e" + Math.min(decimal.precision() - 1, 11) + " AND abs(" + scaled
                    + " - floor(" + scaled + ") - 5e-1) > 1e-3 THEN " + call.typed("{0}", to) + " ELSE "
                    + call.java(to, body, call.argument(0)) + " END";
        }
        return call.java(body);
    }

    private static boolean alwaysAgrees(DataType from, DataType to) {
        if (from.equals(to) || (from instanceof VoidType && to instanceof Scalar)) {
            return true;
        }
        if (from.isIntegral() || from == BOOLEAN) {
            return to == STRING
                    || to == BOOLEAN
                    || to.isFloating()
                    || (to.isIntegral() && (from == BOOLEAN || Integers.bits(from) <= Integers.bits(to)))
                    || (from != BOOLEAN && to instanceof DecimalType && alwaysAgrees(Coercion.asDecimal(from), to));
        }
        if (from instanceof DecimalType source) {
            return to instanceof DecimalType target
                    ? Decimals.integerDigits(target)
                            >= Decimals.integerDigits(source) + (target.scale() < source.scale() ? 1 : 0)
                    : to == DOUBLE && source.precision() <= DIGITS_EXACT_IN_DOUBLE;
        }
        return (from == FLOAT && to == DOUBLE)
                || (from.isDatetime() && to.isDatetime())
                || Coercion.partsMatch(from, to, CastSql::alwaysAgrees);
    }
}
