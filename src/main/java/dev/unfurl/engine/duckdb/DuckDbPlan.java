package dev.unfurl.engine.duckdb;

import dev.unfurl.engine.Lazy;
import dev.unfurl.engine.PreparedPlan;
import dev.unfurl.engine.duckdb.rewrite.ColumnPacking;
import dev.unfurl.engine.duckdb.rewrite.InvariantHoisting;
import dev.unfurl.engine.duckdb.rewrite.PivotAggregation;
import dev.unfurl.engine.duckdb.rewrite.ProjectionBeforeSort;
import dev.unfurl.engine.duckdb.run.BatchSource;
import dev.unfurl.engine.duckdb.run.CompiledStatement;
import dev.unfurl.engine.duckdb.run.Execution;
import dev.unfurl.engine.duckdb.run.KeepAlive;
import dev.unfurl.engine.duckdb.run.ParallelBatchRunner;
import dev.unfurl.engine.duckdb.sql.JavaCalls;
import dev.unfurl.error.RequestLimits;
import dev.unfurl.format.output.Output;
import dev.unfurl.format.output.ParquetSink;
import dev.unfurl.format.output.ResultTable;
import dev.unfurl.format.output.RowSink;
import dev.unfurl.plan.Plan;
import dev.unfurl.plan.Relation;
import dev.unfurl.plan.rewrite.PassThrough;
import dev.unfurl.plan.rewrite.ProjectionAnalysis;
import dev.unfurl.plan.rewrite.Pruning;
import dev.unfurl.runtime.MemoryReservation;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.type.Projection;
import dev.unfurl.vector.Batches;
import dev.unfurl.vector.Rows;
import dev.unfurl.vector.StructVector;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A plan as DuckDB SQL, and the choice of how to run it. */
final class DuckDbPlan implements PreparedPlan {
    /** Past this, starting a query is a small part of the time. */
    private static final long MAX_KEPT_ALIVE_BATCH_BYTES = 2 << 20;

    private static final long MAX_LIGHT_BATCH_BYTES = 32 << 10;

    private final Plan plan;
    private final DuckDbEngine engine;
    private final RequestLimits limits;
    private final Map<String, Projection> reads;

    private final Relation optimized;
    /** For batches in and rows out. DuckDB reads and writes a Parquet file's columns itself. */
    private final ColumnPacking packing;
    /** The dataset whose batches can run one by one, since no step needs two rows at once. */
    private final @Nullable String rowByRow;
    /** For a few rows, where preparing takes most of the time. It has {@link LiteralHoisting}. */
    private final Supplier<CompiledStatement> forLightBatch;

    private final Supplier<CompiledStatement> forAnyBatch;
    /** For a plan that is not row by row, on a few batches. */
    private final KeepAlive betweenRequests;

    private final StatementWriter statements;
    private final Supplier<PreparedPlan> passingStringsOn;

    DuckDbPlan(Plan plan, DuckDbEngine engine, RequestLimits limits) {
        this(plan, engine, limits, optimize(plan, limits), ProjectionAnalysis.of(plan.relation()));
        // Writing a statement now refuses a plan that is too complex before any row is read.
        size();
    }

    private DuckDbPlan(
            Plan plan, DuckDbEngine engine, RequestLimits limits, Relation optimized, Map<String, Projection> reads) {
        this.plan = plan;
        this.engine = engine;
        this.limits = limits;
        this.optimized = optimized;
        this.reads = reads;
        this.packing = new ColumnPacking(optimized);
        this.rowByRow = rowByRow(optimized);
        StatementWriter writer = new StatementWriter(plan, optimized, packing, reads, limits);
        this.statements = writer;
        this.forAnyBatch = Lazy.of(() -> writer.forBatches(LiteralHoisting.none()));
        this.forLightBatch = Lazy.of(() -> writer.forBatches(LiteralHoisting.operands()));
        this.betweenRequests = rowByRow == null && KeepAlive.InLoop.suits(optimized)
                ? new KeepAlive.InLoop(writer::inLoop)
                : KeepAlive.NEVER;
        this.passingStringsOn = Lazy.of(this::withStringsPassedOn);
    }

    private static Relation optimize(Plan plan, RequestLimits limits) {
        return InvariantHoisting.apply(
                ProjectionBeforeSort.apply(PivotAggregation.apply(Pruning.prune(plan.relation()))),
                expression -> new EngineCallWriter(new JavaCalls(), LiteralHoisting.none(), limits)
                        .fragment(expression)
                        .canFail());
    }

    private PreparedPlan withStringsPassedOn() {
        Map<String, Projection> marked = packing.isEmpty() ? PassThrough.reads(plan, optimized) : reads;
        return marked.equals(reads) ? this : new DuckDbPlan(plan, engine, limits, optimized, marked);
    }

    @Override
    public PreparedPlan passingStringsOn() {
        return passingStringsOn.get();
    }

    private static @Nullable String rowByRow(Relation part) {
        if (part instanceof Relation.Scan scan) {
            return scan.dataset();
        }
        return part.isRowByRow() ? rowByRow(part.inputs().getFirst()) : null;
    }

    @Override
    public String sql() {
        return statements.select();
    }

    @Override
    public int size() {
        return (rowByRow == null ? forAnyBatch : forLightBatch).get().sql.length();
    }

    @Override
    public Map<String, Projection> reads() {
        return reads;
    }

    @Override
    public Map<Integer, Long> run(Map<String, Rows> inputs, Output output, RequestContext context) {
        Map<Integer, Long> counters = new ConcurrentHashMap<>();
        Function<String, BatchSource> feeds = name -> feed(Objects.requireNonNull(inputs.get(name)), context);
        switch (output) {
            case ParquetSink file -> {
                CompiledStatement query = statements.toParquet(inputs, new ParquetOutput(file, limits));
                boolean parallel = rowByRow != null && inputs.get(rowByRow) instanceof SqlRows input && input.isLarge();
                (parallel ? engine.parallelSessions() : engine.sessions())
                        .run(
                                new Execution(query, feeds, rows -> file.wrote(rows.size()), counters, context),
                                KeepAlive.NEVER);
            }
            case ResultTable table
            when rowByRow != null && inputs.get(rowByRow) instanceof Batches input ->
                runEachBatch(input, table, counters, context);
            case RowSink sink -> {
                boolean readsFile = inputs.values().stream().anyMatch(SqlRows.class::isInstance);
                CompiledStatement query = readsFile ? statements.fromFiles(inputs) : forAnyBatch.get();
                Consumer<StructVector> rows = readsFile ? sink::write : unpacking(sink::write, context);
                boolean few = inputs.values().stream().allMatch(ParallelBatchRunner::areFew);
                engine.sessions()
                        .run(
                                new Execution(query, feeds, rows, counters, context),
                                few ? betweenRequests : KeepAlive.NEVER);
            }
        }
        return counters;
    }

    private Consumer<StructVector> unpacking(Consumer<StructVector> sink, RequestContext context) {
        return packing.isEmpty()
                ? sink
                : rows -> {
                    try (MemoryReservation reservation = context.scratch().newReservation()) {
                        sink.accept(packing.unpack(rows, plan.schema(), reservation));
                    }
                };
    }

    private static BatchSource feed(Rows rows, RequestContext context) {
        return switch (rows) {
            case Batches batches -> BatchSource.of(batches, context);
            case Rows.EngineFile file -> throw new IllegalStateException("A file is read by the query itself.");
            case Rows.InCluster table -> throw new IllegalStateException("Only the cluster reads its tables.");
        };
    }

    private void runEachBatch(Batches input, ResultTable table, Map<Integer, Long> counters, RequestContext context) {
        new ParallelBatchRunner(input, table, context).run(runner -> {
            // Several batches are read by the queries, so that the cores start on them together.
            long onlyBatch =
                    input.count() == 1 ? runner.firstBatch().reservation().used() : 0;
            CompiledStatement query =
                    input.count() == 1 && onlyBatch <= MAX_LIGHT_BATCH_BYTES ? forLightBatch.get() : forAnyBatch.get();
            engine.sessions()
                    .run(
                            new Execution(query, name -> runner, unpacking(runner::write, context), counters, context),
                            onlyBatch <= MAX_KEPT_ALIVE_BATCH_BYTES ? runner.keepAlive() : KeepAlive.NEVER);
        });
    }
}
