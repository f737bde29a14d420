package dev.unfurl.engine.duckdb.run;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Supplier;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** A DuckDB instance's most recently used statements, and the few that are used so often that they are left running. */
final class StatementCache implements AutoCloseable {
    private static final int MAX_PREPARED_STATEMENTS = 64;
    private static final int MAX_KEPT_ALIVE_QUERIES = 4;
    /** Starting a kept-alive query costs about as much as it saves over this many executions. */
    private static final int RUNS_BEFORE_KEEPING_ALIVE = 6;

    /**
     * A prepared statement may hold its last run's hash tables, sorted rows and aggregates until it is closed, and DuckDB
     * does not count them all. They cannot be larger than what that run had time to build, so the cache bounds the time.
     */
    private static final long MAX_RETAINED_NANOS = Duration.ofMillis(25).toNanos();

    private static final class Prepared {
        final PreparedStatement statement;
        int runs;
        long lastRunNanos;

        Prepared(PreparedStatement statement) {
            this.statement = statement;
        }
    }

    private final DuckDBConnection connection;
    private final SequencedMap<CompiledStatement.Key, Prepared> prepared = new LinkedHashMap<>(16, 0.75f, true);
    private final SequencedMap<CompiledStatement.Key, KeptAliveQuery> keptAlive = new LinkedHashMap<>(16, 0.75f, true);

    private long retainedNanos;

    StatementCache(DuckDBConnection connection) {
        this.connection = connection;
    }

    boolean knows(CompiledStatement query) {
        return keptAlive.containsKey(query.key) || prepared.containsKey(query.key);
    }

    PreparedStatement prepared(CompiledStatement query) throws SQLException {
        Prepared entry = prepared.get(query.key);
        if (entry == null) {
            entry = new Prepared(connection.prepareStatement(query.sql));
            prepared.put(query.key, entry);
            if (prepared.size() > MAX_PREPARED_STATEMENTS) {
                forget(prepared.firstEntry().getKey());
            }
        }
        entry.runs++;
        return entry.statement;
    }

    /** Call after each run of a prepared statement. Closes it if it ran for long, and else the oldest, if it must. */
    void ran(CompiledStatement query, long nanos) throws SQLException {
        Prepared entry = Objects.requireNonNull(prepared.get(query.key));
        retainedNanos += nanos - entry.lastRunNanos;
        entry.lastRunNanos = nanos;
        if (nanos > MAX_RETAINED_NANOS) {
            forget(query.key);
        }
        while (retainedNanos > MAX_RETAINED_NANOS) {
            forget(prepared.firstEntry().getKey());
        }
    }

    /** Null if the query may not be kept alive, or has not yet been run often enough. */
    @Nullable
    KeptAliveQuery keptAlive(CompiledStatement query, KeepAlive where) throws SQLException {
        if (where instanceof KeepAlive.Never) {
            return null;
        }
        KeptAliveQuery found = keptAlive.get(query.key);
        Prepared entry = found == null ? prepared.get(query.key) : null;
        if (entry != null && entry.runs >= RUNS_BEFORE_KEEPING_ALIVE) {
            entry.runs = 0;
            if (keptAlive.size() == MAX_KEPT_ALIVE_QUERIES) {
                keptAlive.pollFirstEntry().getValue().close();
            }
            found = where instanceof KeepAlive.InLoop(Supplier<String> loop)
                    ? start(loop.get(), false)
                    : start(query.sql, true);
            if (found != null) {
                keptAlive.put(query.key, found);
            }
        }
        return found;
    }

    /** Null if DuckDB refuses it, as it does a loop around a query that is already as deep as one may be. */
    private @Nullable KeptAliveQuery start(String sql, boolean waitsInScan) throws SQLException {
        Connection own = connection.duplicate();
        try {
            return new KeptAliveQuery(own, sql, waitsInScan);
        } catch (SQLException refused) {
            own.close();
            return null;
        }
    }

    void stopKeptAlive(CompiledStatement query) throws SQLException {
        KeptAliveQuery found = keptAlive.remove(query.key);
        if (found != null) {
            found.close();
        }
    }

    /** The driver closes a statement that has failed. */
    void forgetFailed(CompiledStatement query) throws SQLException {
        forget(query.key);
    }

    private void forget(CompiledStatement.Key key) throws SQLException {
        Prepared entry = prepared.remove(key);
        if (entry != null) {
            retainedNanos -= entry.lastRunNanos;
            entry.statement.close();
        }
    }

    @Override
    public void close() throws SQLException {
        for (KeptAliveQuery query : keptAlive.values()) {
            query.close();
        }
        connection.close();
    }
}
