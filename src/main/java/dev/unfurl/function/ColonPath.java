package dev.unfurl.function;

import static java.util.Objects.requireNonNull;

import dev.unfurl.plan.Expression;
import dev.unfurl.value.PathStep;
import dev.unfurl.value.Variant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operands of {@code value:path}. In a plan they are the value, and then each step as text. */
public record ColonPath(Expression value, List<PathStep> steps) {
    public static final String OPERATOR = ":";

    public static ColonPath of(CallArguments call) {
        return of(IntStream.range(0, call.size()).mapToObj(call::expression).toList());
    }

    static ColonPath of(List<Expression> operands) {
        return new ColonPath(
                operands.getFirst(),
                operands.stream()
                        .skip(1)
                        .map(step -> requireNonNull(
                                PathStep.parse((String) requireNonNull(((Expression.Literal) step).value()))))
                        .toList());
    }

    /** The part of a VARIANT that the path leads to, or null if there is none. */
    public @Nullable Variant in(Variant variant) {
        return PathStep.follow(variant, steps, false);
    }
}
