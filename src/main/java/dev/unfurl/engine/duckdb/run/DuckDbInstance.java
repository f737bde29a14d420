package dev.unfurl.engine.duckdb.run;

import dev.unfurl.engine.duckdb.bridge.NativeTypes;
import dev.unfurl.engine.duckdb.sql.JavaCalls;
import dev.unfurl.error.ErrorCode;
import dev.unfurl.error.Origin;
import dev.unfurl.error.RequestLimit;
import dev.unfurl.error.RequestLimits;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.function.call.JavaCall;
import dev.unfurl.plan.rewrite.RowCounters;
import dev.unfurl.runtime.HeldTasks;
import dev.unfurl.runtime.ScratchFolder;
import dev.unfurl.runtime.SharedResources;
import dev.unfurl.type.Projection;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.NativeBridge;
import org.duckdb.NativeBridge.Chunk;
import org.duckdb.NativeBridge.LogicalType;
import org.duckdb.NativeBridge.Values;
import org.jspecify.annotations.Nullable;

/**
 * A locked-down DuckDB instance that runs one query at a time, so no query can take another's memory or outlive a
 * fatal error in it.
 */
public final class DuckDbInstance implements AutoCloseable {
    /** {@code unfurl_scan(n)} yields the rows of the query's scan number n. */
    public static final String SCAN = "unfurl_scan";
    /**
     * Takes a result's rows as they are made, and returns false, so DuckDB collects none. A streamed result can hide an
     * error, and a collected one ignores the memory limit; this has neither fault.
     */
    public static final String EMIT = "unfurl_emit";

    /** Ends a turn of a {@link KeepAlive.InLoop}, and says whether there is another. */
    static final String NEXT_TURN = "unfurl_next_turn";

    /** Each connection's own setting. With it on, a filter holds back a chunk of few rows until more have come. */
    static final String CACHING_OPERATORS = "enable_caching_operators";

    /**
     * The others evaluate an expression on rows that a guard rules out, hide an overflow, or reorder rows. One that a
     * new version adds is off until it is listed here.
     */
    private static final Set<String> SAFE_OPTIMIZERS = Set.of(
            "empty_result_pullup",
            "in_clause",
            "deliminator",
            "unused_columns",
            "common_subexpressions",
            "common_aggregate",
            "column_lifetime",
            "limit_pushdown",
            "row_group_pruner",
            "top_n",
            "duplicate_groups",
            "sampling_pushdown",
            "extension",
            "materialized_cte",
            "cte_inlining");

    /** A kept-alive query keeps the vectors of its last chunk, and a slow run may have made them large. */
    private static final long MAX_KEPT_ALIVE_RUN_NANOS = Duration.ofMillis(20).toNanos();

    /** Functions cannot be unregistered. */
    private static final int MAX_FUNCTIONS = 500;
    /**
     * A run that groups or sorts leaves a few hundred bytes in the instance's eviction queue. DuckDB only purges that
     * once it has tens of thousands of entries, and has no call to do so sooner.
     */
    private static final int MAX_EXECUTIONS = 4000;

    /** A lower limit is meant to be strict, as that of the serving process is. */
    private static final long MIN_RAISED_MEMORY = 128 << 20;

    private static final int EXPRESSION_DEPTH = 1000;

    private final RequestLimits limits;
    private final Path spillFolder;
    private final DuckDBConnection connection;
    private final StatementCache statements;
    private final Set<String> functions = new HashSet<>();
    private volatile @Nullable Execution execution;
    private @Nullable PreparedStatement running;
    private @Nullable KeptAliveQuery keptAlive;
    private boolean sound = true;
    private int executions;
    private long extraMemory;

    DuckDbInstance(SharedResources resources, int threads) throws SQLException {
        limits = resources.limits();
        spillFolder = resources.folder().path().resolve(UUID.randomUUID().toString());
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("threads", Integer.toString(threads));
        settings.setProperty("memory_limit", limits.of(RequestLimit.WORKING_MEMORY) + "B");
        settings.setProperty("temp_directory", spillFolder.toString());
        connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        NativeLibrary.deleteUnpackedCopies();
        statements = new StatementCache(connection);
        try (Statement statement = connection.createStatement()) {
            for (String setting : List.of(
                    "max_temp_directory_size = '" + limits.of(RequestLimit.SCRATCH_SIZE) + "B'",
                    "GLOBAL TimeZone = 'UTC'",
                    "GLOBAL max_expression_depth = " + EXPRESSION_DEPTH,
                    "disabled_optimizers = '" + unsafeOptimizers(statement) + "'",
                    CACHING_OPERATORS + " = false",
                    "allowed_configs = ['" + CACHING_OPERATORS + "', 'memory_limit']",
                    "enable_external_file_cache = false",
                    "allowed_directories = ['"
                            + resources.folder().path().toString().replace("'", "''") + "']",
                    "enable_external_access = false",
                    "lock_configuration = true")) {
                statement.execute("SET " + setting);
            }
        }
        try (LogicalType number = LogicalType.primitive(NativeTypes.BIGINT);
                LogicalType kept = LogicalType.primitive(NativeTypes.BOOLEAN)) {
            NativeBridge.registerTable(connection, SCAN, number, new Scans(), this::failed);
            register(EMIT, kept, (chunk, result) -> current().emit(chunk, result));
            register(
                    NEXT_TURN,
                    kept,
                    (chunk, result) ->
                            Execution.answer(Objects.requireNonNull(keptAlive).awaitNextExecution(), chunk, result));
            register(RowCounters.FUNCTION, kept, (chunk, result) -> current().countRows(chunk, result));
        }
    }

    private static String unsafeOptimizers(Statement statement) throws SQLException {
        StringJoiner unsafe = new StringJoiner(", ");
        try (ResultSet names = statement.executeQuery("SELECT name FROM duckdb_optimizers()")) {
            while (names.next()) {
                if (!SAFE_OPTIMIZERS.contains(names.getString(1))) {
                    unsafe.add(names.getString(1));
                }
            }
        }
        return unsafe.toString();
    }

    private void register(String name, LogicalType result, BiConsumer<Chunk, Values> body) throws SQLException {
        try (LogicalType any = LogicalType.primitive(NativeTypes.ANY)) {
            NativeBridge.registerScalar(connection, name, any, result, body, this::failed);
        }
    }

    private Execution current() {
        return Objects.requireNonNull(execution);
    }

    private String failed(Throwable cause) {
        current().failed(cause);
        return "A call into Java failed.";
    }

    /** Runs the query, which hands any rows to {@link #EMIT}. */
    void run(Execution run, KeepAlive keepAlive) throws SQLException {
        execution = run;
        try (run) {
            run.context.deadline().check();
            if (!statements.knows(run.query)) {
                registerFunctions(run.query);
            }
            allowForVectors(run.query);
            keptAlive = extraMemory == 0 ? statements.keptAlive(run.query, keepAlive) : null;
            if (keepAlive instanceof KeepAlive.InScan(HeldTasks otherCores)) {
                runRowByRow(run, otherCores);
            } else if (keptAlive != null) {
                executions++;
                runKeptAlive(keptAlive, run, () -> {});
            } else {
                runPrepared(run);
            }
        } catch (SQLException e) {
            statements.forgetFailed(run.query);
            throw explain(e, run);
        } finally {
            setRunning(null);
            execution = null;
        }
    }

    private void runRowByRow(Execution run, HeldTasks otherCores) throws SQLException {
        run.windDownOnFailure();
        if (keptAlive != null) {
            runKeptAlive(keptAlive, run, otherCores::runNextHere);
        } else {
            otherCores.release();
            runPrepared(run);
        }
        if (run.failure() instanceof UnfurlException refusal) {
            throw refusal;
        }
    }

    private void runPrepared(Execution run) throws SQLException {
        PreparedStatement statement = statements.prepared(run.query);
        for (int i = 0; i < run.query.parameters.size(); i++) {
            statement.setString(i + 1, run.query.parameters.get(i));
        }
        setRunning(statement);
        executions++;
        long started = System.nanoTime();
        // Not query(): that streams, and leaves its transaction open until the result has been fetched.
        statement.execute();
        setRunning(null);
        statements.ran(run.query, System.nanoTime() - started);
    }

    /**
     * DuckDB counts every vector as full, though the system only gives it the pages that rows fill. So a very wide
     * statement is allowed that much more. What it really takes is measured from outside, as for any worker.
     */
    private void allowForVectors(CompiledStatement query) throws SQLException {
        long memory = limits.of(RequestLimit.WORKING_MEMORY);
        long extra = memory >= MIN_RAISED_MEMORY && query.vectorBytes > memory / 2 ? query.vectorBytes : 0;
        if (extra != extraMemory) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET memory_limit = '" + (memory + extra) + "B'");
            }
            extraMemory = extra;
        }
    }

    private void runKeptAlive(KeptAliveQuery query, Execution run, Runnable meanwhile) throws SQLException {
        long started = System.nanoTime();
        setRunning(query.statement());
        try {
            query.run(run, meanwhile);
        } finally {
            setRunning(null);
            // An interrupt that came too late for this run must not be left for the next.
            if (query.hasEnded()
                    || run.context.deadline().mustStop()
                    || System.nanoTime() - started > MAX_KEPT_ALIVE_RUN_NANOS) {
                statements.stopKeptAlive(run.query);
            }
        }
    }

    private void registerFunctions(CompiledStatement query) throws SQLException {
        for (JavaCall call : query.calls) {
            String name = JavaCalls.functionFor(call.result());
            if (functions.add(name)) {
                try (LogicalType result = NativeTypes.create(call.result(), Projection.ALL)) {
                    register(name, result, (chunk, values) -> current().call(chunk, values));
                }
            }
        }
    }

    private RuntimeException explain(SQLException error, Execution run) {
        String message = String.valueOf(error.getMessage());
        Throwable failure = run.failure();
        if (failure instanceof Error fatal) {
            throw fatal;
        }
        if (failure instanceof RuntimeException thrown) {
            return thrown;
        }
        // This is how the driver's native code says that the heap has no room for a string.
        if (failure != null && "NewByteArray error".equals(failure.getMessage())) {
            throw new OutOfMemoryError("No room for a string.");
        }
        run.context.deadline().check();
        if (message.startsWith("Out of Memory Error")) {
            sound = false;
            RequestLimit limit = message.contains("max_temp_directory_size")
                    ? RequestLimit.SCRATCH_SIZE
                    : RequestLimit.WORKING_MEMORY;
            return limits.exceeded(limit, Origin.REQUEST);
        }
        if (message.contains("Max expression depth") || message.contains("memory exhausted")) {
            return ErrorCode.REQUEST_TOO_LARGE.because("The plan's steps and expressions, taken together, nest too"
                    + " deeply to run (" + RequestLimit.EXPRESSION_DEPTH.setting() + ", "
                    + RequestLimit.PLAN_STEPS.setting() + ").");
        }
        UnfurlException known = run.query.errors.apply(error);
        if (known != null) {
            return known;
        }
        // It may have been invalidated, and a new one is cheap.
        sound = false;
        return new IllegalStateException("The query failed.", error);
    }

    private synchronized void setRunning(@Nullable PreparedStatement statement) {
        running = statement;
    }

    /** Interrupts a query that should have stopped, but has not called into Java to find that out. */
    synchronized void interruptIfOverdue() throws SQLException {
        Execution run = execution;
        if (running != null && run != null && run.context.deadline().mustStop()) {
            running.cancel();
        }
    }

    /** An instance is replaced once it has collected much that it cannot give back. */
    boolean isReusable() {
        return sound && functions.size() < MAX_FUNCTIONS && executions < MAX_EXECUTIONS;
    }

    @Override
    public void close() throws SQLException {
        statements.close();
        ScratchFolder.delete(spillFolder);
    }

    private final class Scans implements NativeBridge.Table {
        @Override
        public void describe(long scan, BiConsumer<String, LogicalType> columns) {
            current().describe(scan, columns);
        }

        @Override
        public Consumer<Chunk> open(long scan) {
            return keptAlive != null ? keptAlive.scan(scan) : current().open(scan);
        }
    }
}
