package dev.unfurl.engine.duckdb.sql;

import dev.unfurl.plan.Column;
import dev.unfurl.plan.Expression;
import dev.unfurl.plan.Expression.Reference;
import dev.unfurl.plan.Expressions;
import dev.unfurl.plan.Relation;
import dev.unfurl.plan.Relation.Aggregate;
import dev.unfurl.plan.Relation.Assignment;
import dev.unfurl.plan.Relation.Filter;
import dev.unfurl.plan.Relation.Join;
import dev.unfurl.plan.Relation.Measure;
import dev.unfurl.plan.Relation.OneRow;
import dev.unfurl.plan.Relation.PreviousLevel;
import dev.unfurl.plan.Relation.Project;
import dev.unfurl.plan.Relation.Recursion;
import dev.unfurl.plan.Relation.Scan;
import dev.unfurl.plan.Relation.Sort;
import dev.unfurl.plan.Relation.SortKey;
import dev.unfurl.plan.Relation.Union;
import dev.unfurl.plan.Relation.Unnest;
import dev.unfurl.plan.Relation.Window;
import dev.unfurl.plan.Relation.Windowed;
import dev.unfurl.plan.rewrite.RowOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a relation as one SELECT, whose columns are {@code c<id>}. Row order must already be explicit. */
public final class DuckDbRelationWriter {
    /** DuckDB refuses a larger LIMIT or OFFSET. No table has that many rows. */
    public static final long MAX_ROWS = 1L << 61;

    private final DuckDbExpressionWriter expressions;
    private final Function<Scan, String> source;
    private final DuckDbWindowWriter windows;
    private final DuckDbJoinWriter joins;
    private final DuckDbRecursionWriter recursions;
    private int nextScratchId = Integer.MAX_VALUE;

    private DuckDbRelationWriter(DuckDbExpressionWriter expressions, Function<Scan, String> source) {
        this.expressions = expressions;
        this.source = source;
        this.windows = new DuckDbWindowWriter(expressions);
        this.joins = new DuckDbJoinWriter(expressions);
        this.recursions = new DuckDbRecursionWriter(expressions, this::select);
    }

    /** @param source gives a FROM item for a scan */
    public static String write(Relation relation, DuckDbExpressionWriter expressions, Function<Scan, String> source) {
        return new DuckDbRelationWriter(expressions, source).select(relation);
    }

    private String select(Relation relation) {
        return block(relation).sql(relation.output());
    }

    private DuckDbSelect block(Relation relation) {
        String table = recursions.tableFor(relation);
        if (table != null) {
            return new DuckDbSelect(table);
        }
        return switch (relation) {
            case Scan scan -> new DuckDbSelect(source.apply(scan));
            case OneRow oneRow -> new DuckDbSelect("");
            case Project project -> project(project);
            case Filter filter -> filter(filter);
            case Unnest unnest -> unnest(unnest);
            case Aggregate aggregate -> aggregate(aggregate);
            case Window window -> window(withNamedKeys(window));
            case Join join -> joins.block(join, select(join.left()), select(join.right()));
            case Union union -> union(union);
            case Recursion recursion -> new DuckDbSelect(recursions.from(recursion));
            case PreviousLevel previous -> throw new IllegalStateException("A level is read outside its recursion.");
            case Sort sort -> sort(sort);
            case Relation.Limit limit -> limit(limit);
        };
    }

    /** The input's own SELECT if it passes the test; otherwise a new SELECT around it. */
    private DuckDbSelect over(Relation input, Predicate<DuckDbSelect> fits) {
        DuckDbSelect block = block(input);
        return fits.test(block) ? block : new DuckDbSelect("(" + block.sql(input.output()) + ")");
    }

    private DuckDbSelect plainInput(Relation relation, Predicate<DuckDbSelect> fits) {
        return over(
                relation.inputs().getFirst(),
                block -> block.isPlain() && block.canEvaluate(relation.expressions()) && fits.test(block));
    }

    private DuckDbSelect project(Project project) {
        DuckDbSelect block = over(project.input(), input -> input.canProject(project.assignments()));
        for (Assignment assignment : project.assignments()) {
            if (!assignment.keeps()) {
                block.compute(assignment.column(), expressions.write(assignment.value()));
            }
        }
        return block;
    }

    private DuckDbSelect filter(Filter filter) {
        DuckDbSelect block = plainInput(filter, input -> !input.hasWhere());
        block.where(expressions.condition(filter.condition()));
        return block;
    }

    /** Unnests in the select list, which keeps row order and is many times faster than a lateral join. */
    private DuckDbSelect unnest(Unnest unnest) {
        Column position = unnest.position();
        if ((unnest.outer() || position != null) && !Expressions.isPath(unnest.collection())) {
            return unnest(withNamedCollection(unnest));
        }
        DuckDbSelect block = plainInput(unnest, input -> !input.computes());
        String list = expressions.write(unnest.collection());
        UnaryOperator<String> padded =
                items -> unnest.outer() ? "CASE WHEN len(" + list + ") > 0 THEN " + items + " ELSE [NULL] END" : items;
        if (position != null) {
            // Two unnests in one list run in step, and the shorter is padded with nulls.
            block.unnest(position, "unnest(" + padded.apply("range(len(" + list + "))") + ")::INTEGER");
        }
        block.unnest(unnest.item(), "unnest(" + (position == null ? padded.apply(list) : list) + ")");
        return block;
    }

    /** The collection is needed more than once, so it is computed beforehand. */
    private Unnest withNamedCollection(Unnest unnest) {
        Column list = new Column(nextScratchId--, unnest.collection().type());
        return new Unnest(
                extended(unnest.input(), List.of(new Assignment(list, unnest.collection()))),
                new Reference(list),
                unnest.position(),
                unnest.item(),
                unnest.outer(),
                unnest.origin());
    }

    private DuckDbSelect aggregate(Aggregate aggregate) {
        DuckDbSelect block = plainInput(aggregate, input -> true);
        aggregate.keys().forEach(key -> block.compute(key.column(), expressions.groupKey(key.value())));
        aggregate.measures().forEach(measure -> block.compute(measure.column(), measure(measure)));
        block.groupBy(aggregate.keys().size());
        return block;
    }

    private String measure(Measure measure) {
        Expression.Call call = measure.call();
        if (!call.function().equals(RowOrder.LAST_BY_ORDINAL)) {
            return expressions.measure(measure, null);
        }
        String last = call.arguments().stream()
                .map(expressions::write)
                .collect(Collectors.joining(", ", "arg_max_null(", ")"));
        // DuckDB widens some scalars here.
        return call.type().isNested() ? last : last + "::" + SqlTypes.name(call.type());
    }

    /** DuckDB refuses a call into Java in a window's PARTITION BY or ORDER BY, so keys are computed beforehand. */
    private Window withNamedKeys(Window window) {
        List<Assignment> named = new ArrayList<>();
        UnaryOperator<Expression> name = key -> {
            if (key instanceof Expression.Literal || Expressions.isPath(key)) {
                return key;
            }
            for (Assignment known : named) {
                if (Expressions.same(known.value(), key)) {
                    return new Reference(known.column());
                }
            }
            named.add(new Assignment(new Column(nextScratchId--, key.type()), key));
            return new Reference(named.getLast().column());
        };
        List<Windowed> functions = window.functions().stream()
                .map(function -> new Windowed(
                        function.measure(),
                        function.partition().stream().map(name).toList(),
                        function.order().stream()
                                .map(key -> new SortKey(name.apply(key.value()), key.descending(), key.nullsFirst()))
                                .toList(),
                        function.bounds()))
                .toList();
        return named.isEmpty() ? window : new Window(extended(window.input(), named), functions);
    }

    private static Project extended(Relation input, List<Assignment> added) {
        return new Project(
                input,
                Stream.concat(input.output().stream().map(Assignment::keeping), added.stream())
                        .toList());
    }

    private DuckDbSelect window(Window window) {
        DuckDbSelect block = plainInput(
                window,
                input -> window.functions().stream()
                        .allMatch(function -> input.canEvaluate(DuckDbWindowWriter.bounds(function))));
        window.functions().forEach(function -> block.window(function.measure().column(), windows.write(function)));
        return block;
    }

    private DuckDbSelect union(Union union) {
        String inputs =
                union.inputs().stream().map(this::select).collect(Collectors.joining(") UNION ALL (", "((", "))"));
        String names =
                union.columns().stream().map(DuckDbSelect::name).collect(Collectors.joining(", ", " AS u(", ")"));
        return new DuckDbSelect(inputs + (union.columns().isEmpty() ? "" : names));
    }

    private DuckDbSelect sort(Sort sort) {
        DuckDbSelect block = plainInput(sort, input -> true);
        block.orderBy(windows.order(sort.keys()));
        return block;
    }

    private DuckDbSelect limit(Relation.Limit limit) {
        // As in Spark, nothing is computed for the rows past the limit, so none of them can fail.
        if (limit.input() instanceof Project project && recursions.tableFor(project) == null) {
            return project(new Project(limit.withInputs(List.of(project.input())), project.assignments()));
        }
        DuckDbSelect block = over(limit.input(), input -> !input.hasLimit());
        block.limit("LIMIT " + Math.min(limit.count(), MAX_ROWS)
                + (limit.offset() == 0 ? "" : " OFFSET " + Math.min(limit.offset(), MAX_ROWS)));
        return block;
    }
}
