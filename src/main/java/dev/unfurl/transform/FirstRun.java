package dev.unfurl.transform;

import dev.unfurl.engine.PreparedPlan;
import dev.unfurl.error.Origin;
import dev.unfurl.error.RequestLimit;
import dev.unfurl.error.RequestLimits;
import dev.unfurl.format.input.Dataset;
import dev.unfurl.format.output.RowSink;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the few rows that analysis has asked for, such as the values of a pivot. */
final class FirstRun implements RowSink {
    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private final RequestLimits limits;
    private final Origin origin;
    private long characters;

    private FirstRun(RequestLimits limits, Origin origin) {
        this.limits = limits;
        this.origin = origin;
    }

    static List<List<@Nullable Object>> rows(
            PreparedPlan plan, Map<String, Dataset.Table> tables, Origin origin, RequestContext context) {
        FirstRun run = new FirstRun(context.limits(), origin);
        PlanExecution.run(plan, tables, run, context);
        return run.rows;
    }

    @Override
    public void write(StructVector batch) {
        for (int i = 0; i < batch.size(); i++) {
            List<@Nullable Object> row = new ArrayList<>();
            for (Vector column : batch.fields()) {
                row.add(column.get(i));
            }
            // The values become part of the plan, so they count toward its size.
            characters += row.toString().length();
            limits.check(RequestLimit.PLAN_COMPLEXITY, characters, origin);
            rows.add(row);
        }
    }
}
