package dev.unfurl.engine.duckdb.run;

import dev.unfurl.engine.duckdb.sql.DuckDbRelationWriter;
import dev.unfurl.plan.Relation;
import dev.unfurl.runtime.HeldTasks;
import java.util.function.Supplier;

/** Whether a query that is run often may be left running, and where it then waits for the next request. */
public sealed interface KeepAlive {
    KeepAlive NEVER = new Never();

    record Never() implements KeepAlive {}

    /**
     * For a row-by-row query. Its one scan never ends, but waits for more rows.
     *
     * @param otherCores start the same query for the other cores
     */
    record InScan(HeldTasks otherCores) implements KeepAlive {}

    /**
     * For a query that needs all of its rows before it gives any. It becomes the step of a recursive query, which DuckDB
     * starts afresh at each turn without planning it again.
     *
     * @param sql from {@link #loop}
     */
    record InLoop(Supplier<String> sql) implements KeepAlive {
        /** Whether each turn would compute all of the relation's rows, and in their order. */
        public static boolean suits(Relation relation) {
            // A loop does not promise to run the inputs of a union in turn.
            boolean apart = relation instanceof Relation.Union
                    || relation instanceof Relation.OneRow
                    || relation instanceof Relation.Recursion
                    // DuckDB leaves out whatever is under a limit of 0.
                    || (relation instanceof Relation.Limit limit && limit.count() == 0);
            return !apart && relation.inputs().stream().allMatch(InLoop::suits);
        }

        /**
         * A scan must depend on the turn. If not, DuckDB may keep what it has made of the first turn's rows. The limit is
         * never reached: where there is one, DuckDB holds back no chunk, which would reorder the rows.
         */
        public static String eachTurn(String scan) {
            return "(SELECT scan.* FROM (FROM " + scan + " LIMIT " + DuckDbRelationWriter.MAX_ROWS + ") AS scan, turn)";
        }

        /** The count is there to be one row, which comes only after all of the statement's. */
        public static String loop(String statement) {
            return "WITH RECURSIVE turn(n) AS (SELECT 0::BIGINT UNION ALL SELECT count(*) FROM (" + statement
                    + ") HAVING " + DuckDbInstance.NEXT_TURN + "(count(*))) SELECT count(*) FROM turn";
        }
    }
}
