package dev.unfurl.engine.duckdb;

import static java.util.function.UnaryOperator.identity;

import dev.unfurl.engine.duckdb.bridge.NativeTypes;
import dev.unfurl.engine.duckdb.rewrite.ColumnPacking;
import dev.unfurl.engine.duckdb.run.CompiledStatement;
import dev.unfurl.engine.duckdb.run.DuckDbInstance;
import dev.unfurl.engine.duckdb.run.KeepAlive;
import dev.unfurl.engine.duckdb.sql.DuckDbExpressionWriter;
import dev.unfurl.engine.duckdb.sql.DuckDbRelationWriter;
import dev.unfurl.engine.duckdb.sql.JavaCalls;
import dev.unfurl.error.Origin;
import dev.unfurl.error.RequestLimit;
import dev.unfurl.error.RequestLimits;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.plan.Column;
import dev.unfurl.plan.Expression;
import dev.unfurl.plan.Plan;
import dev.unfurl.plan.Relation;
import dev.unfurl.plan.rewrite.ProjectionAnalysis;
import dev.unfurl.plan.rewrite.RowOrder;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.Projection;
import dev.unfurl.vector.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the statements by which a plan can run. They differ in where the rows come from, and where they go. */
final class StatementWriter {
    private static final int SCAN_COPIES = 6;

    /** Most functions are written as several of DuckDB's. */
    private static final int VECTORS_PER_OPERAND = 3;

    /**
     * What a statement selects.
     *
     * @param scanned what DuckDB reads of each dataset
     * @param emitted the rows that it hands to Java
     */
    private record Query(Relation relation, Map<String, Projection> scanned, StructType emitted) {}

    private final Plan plan;
    private final Relation optimized;
    private final ColumnPacking packing;
    private final Map<String, Projection> reads;
    private final RequestLimits limits;

    /** For each scanned column's id, its place in the dataset. */
    private final Map<Integer, Integer> fields;

    StatementWriter(
            Plan plan, Relation optimized, ColumnPacking packing, Map<String, Projection> reads, RequestLimits limits) {
        this.plan = plan;
        this.optimized = optimized;
        this.packing = packing;
        this.reads = reads;
        this.limits = limits;
        this.fields = plan.scannedFields();
    }

    /** The bare SELECT, to show to a caller. */
    String select() {
        return write(unpacked(plan.schema()), LiteralHoisting.none(), Map.of(), null, false, identity()).sql;
    }

    /** Batches in, and rows out. */
    CompiledStatement forBatches(LiteralHoisting literals) {
        return forBatches(literals, false);
    }

    /** The same as {@link #forBatches} with no hoisting, over and over. Its scans and calls have the same numbers. */
    String inLoop() {
        return KeepAlive.InLoop.loop(forBatches(LiteralHoisting.none(), true).sql);
    }

    private CompiledStatement forBatches(LiteralHoisting literals, boolean inLoop) {
        Query query = packing.isEmpty()
                ? unpacked(plan.schema())
                : new Query(
                        packing.relation(),
                        ProjectionAnalysis.of(packing.relation(), column -> fields.getOrDefault(column.id(), -1)),
                        packing.rowType(plan.schema()));
        Relation result = packing.isEmpty() ? plan.relation() : packing.relation();
        return write(query, literals, Map.of(), null, inLoop, select -> emitting(select, result));
    }

    /** Some inputs are files that DuckDB reads itself, so their columns cannot be packed. */
    CompiledStatement fromFiles(Map<String, Rows> inputs) {
        return write(
                unpacked(plan.schema()),
                LiteralHoisting.none(),
                inputs,
                null,
                false,
                select -> emitting(select, plan.relation()));
    }

    CompiledStatement toParquet(Map<String, Rows> inputs, ParquetOutput output) {
        return write(unpacked(new StructType(List.of())), LiteralHoisting.none(), inputs, output, false, identity());
    }

    private Query unpacked(StructType emitted) {
        return new Query(optimized, reads, emitted);
    }

    private CompiledStatement write(
            Query query,
            LiteralHoisting literals,
            Map<String, Rows> inputs,
            @Nullable ParquetOutput output,
            boolean inLoop,
            UnaryOperator<String> statement) {
        JavaCalls calls = new JavaCalls();
        FileParameters files = new FileParameters();
        DuckDbExpressionWriter expressions = new EngineCallWriter(calls, literals, limits);
        List<CompiledStatement.Scan> scans = new ArrayList<>();
        Relation ordered = RowOrder.enforce(query.relation());
        String select = DuckDbRelationWriter.write(ordered, expressions, source -> {
            CompiledStatement.Scan scan = scan(source, query.scanned());
            if (inputs.get(scan.dataset()) instanceof SqlRows file) {
                return file.from(scan, calls, files);
            }
            scans.add(scan);
            String rows = DuckDbInstance.SCAN + "(" + (scans.size() - 1) + ")";
            return inLoop ? KeepAlive.InLoop.eachTurn(rows) : rows;
        });
        // A plan that has run must not be refused for the few words that a loop adds.
        if (!inLoop) {
            limits.check(RequestLimit.PLAN_COMPLEXITY, select.length(), Origin.of("/plan"));
        }
        return new CompiledStatement(
                output == null
                        ? statement.apply(select)
                        : output.statement(select, plan.relation().output(), files),
                files.all(),
                scans,
                calls.all(),
                query.emitted(),
                vectors(ordered, query.scanned()) * NativeTypes.VECTOR_BYTES,
                error -> explain(error, inputs, output, expressions));
    }

    private CompiledStatement.Scan scan(Relation.Scan scan, Map<String, Projection> scanned) {
        Projection read = Objects.requireNonNull(scanned.get(scan.dataset()));
        List<CompiledStatement.ScanColumn> columns = new ArrayList<>();
        CompiledStatement.PackedColumn packed = null;
        for (Column column : scan.columns()) {
            List<ColumnPacking.Carried> contents = packing.contentsOf(column);
            if (contents == null) {
                int field = fieldOf(column);
                columns.add(new CompiledStatement.ScanColumn(column, field, Objects.requireNonNull(read.field(field))));
            } else {
                packed = new CompiledStatement.PackedColumn(
                        column, contents.stream().map(this::pathOf).toList());
            }
        }
        return new CompiledStatement.Scan(scan.dataset(), columns, packed);
    }

    private int fieldOf(Column column) {
        return Objects.requireNonNull(fields.get(column.id()));
    }

    private List<Integer> pathOf(ColumnPacking.Carried part) {
        return Stream.concat(Stream.of(fieldOf(part.column())), part.path().stream())
                .toList();
    }

    /** Roughly how many vectors the query has: its scans', again in a few later steps, and its steps' and expressions'. */
    private long vectors(Relation part, Map<String, Projection> scanned) {
        if (part instanceof Relation.Scan scan) {
            return SCAN_COPIES
                    * scan(scan, scanned).columns().stream()
                            .mapToLong(each -> NativeTypes.vectors(each.column().type(), each.projection()))
                            .sum();
        }
        return part.output().size()
                + part.expressions().stream()
                        .mapToLong(StatementWriter::vectors)
                        .sum()
                + part.inputs().stream()
                        .mapToLong(input -> vectors(input, scanned))
                        .sum();
    }

    private static long vectors(Expression expression) {
        return expression.children().stream()
                .mapToLong(child -> VECTORS_PER_OPERAND + vectors(child))
                .sum();
    }

    private static String emitting(String select, Relation relation) {
        String columns =
                relation.output().stream().map(column -> "c" + column.id()).collect(Collectors.joining(", "));
        return "SELECT 1 FROM (" + select + ") WHERE " + DuckDbInstance.EMIT + "(" + (columns.isEmpty() ? "0" : columns)
                + ")";
    }

    private static @Nullable UnfurlException explain(
            SQLException error,
            Map<String, Rows> inputs,
            @Nullable ParquetOutput output,
            DuckDbExpressionWriter expressions) {
        UnfurlException known = expressions.translate(error);
        if (known == null && output != null) {
            known = output.explain(error);
        }
        for (Rows rows : inputs.values()) {
            if (known == null && rows instanceof SqlRows file) {
                known = file.explain(error);
            }
        }
        return known;
    }
}
