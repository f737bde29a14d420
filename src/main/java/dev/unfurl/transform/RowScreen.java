package dev.unfurl.transform;

import static java.util.Objects.requireNonNull;

import dev.unfurl.engine.Engine;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.format.input.BadRows;
import dev.unfurl.format.input.Dataset;
import dev.unfurl.format.input.SourceBatch;
import dev.unfurl.plan.Plan;
import dev.unfurl.plan.Relation;
import dev.unfurl.plan.rewrite.ProjectionAnalysis;
import dev.unfurl.plan.rewrite.RowChecks;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.transform.request.Request;
import dev.unfurl.type.Projection;
import dev.unfurl.vector.Batch;
import dev.unfurl.vector.Batches;
import dev.unfurl.vector.RowCopier;
import dev.unfurl.vector.Rows;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Stands between a request's datasets and the engine, and keeps the bad rows from it. */
record RowScreen(Request request, RequestContext context) {
    List<RowProbe> probes(Plan plan, Engine engine) {
        return RowChecks.of(plan).stream()
                .map(check -> new RowProbe(check, engine, context))
                .toList();
    }

    /** Call before the tables are made, if their rows are to be probed. */
    void readInBatches() {
        request.datasets().values().stream().filter(Dataset::rejectsRows).forEach(Dataset::readInBatches);
    }

    /** The tables without the rows that their readers reject, or on which a probe fails. */
    Map<String, Dataset.Table> withoutRejectedRows(Map<String, Dataset.Table> tables, List<RowProbe> probes) {
        Map<String, Dataset.Table> screened = new LinkedHashMap<>(tables);
        screened.replaceAll((name, table) -> dataset(name).rejectsRows() ? screen(name, table, probes) : table);
        return screened;
    }

    /** Under {@code fail}, reads the rows once more to find the first bad one. The engine does not say which it was. */
    UnfurlException withItsRow(UnfurlException failure, Plan plan, Map<String, Dataset.Table> tables, Engine engine) {
        List<RowProbe> probes = probes(plan, engine);
        Map<String, Dataset.Table> screened = new LinkedHashMap<>(tables);
        screened.keySet()
                .removeIf(name ->
                        dataset(name).rejectsRows() || dataset(name).badRows().isEmpty());
        screened.replaceAll((name, table) -> screen(name, table, probes));
        try {
            PlanExecution.readAll(ProjectionAnalysis.of(plan.relation()), screened, context);
            return failure;
        } catch (UnfurlException found) {
            if (!found.mayComeOfRow()) {
                throw found;
            }
            // Behind a limit, the search also meets rows that the plan never reached.
            boolean reached = found.code().name().equals(failure.code().name()) || !hasLimit(plan.relation());
            return found.row() != null && reached ? found : failure;
        }
    }

    private static boolean hasLimit(Relation relation) {
        return relation instanceof Relation.Limit || relation.inputs().stream().anyMatch(RowScreen::hasLimit);
    }

    private Dataset dataset(String name) {
        return requireNonNull(request.datasets().get(name));
    }

    private Dataset.Table screen(String name, Dataset.Table table, List<RowProbe> probes) {
        List<SourceBatch> sources = SourceBatch.of(dataset(name));
        List<RowProbe> own =
                probes.stream().filter(probe -> probe.dataset().equals(name)).toList();
        return new Dataset.Table(table.schema(), projection -> {
            Rows rows = table.rows().apply(projection);
            return rows instanceof Batches batches && !sources.isEmpty()
                    ? new Batches(
                            batches.count(), index -> screen(batches.read(index), sources.get(index), own, projection))
                    : rows;
        });
    }

    private static Batch screen(Batch batch, SourceBatch source, List<RowProbe> probes, Projection projection) {
        BadRows badRows = source.badRows();
        int index = source.index();
        badRows.counted(index, batch.rows().size());
        for (RowProbe probe : probes) {
            BitSet known = badRows.in(index);
            if (known.cardinality() < batch.rows().size() && probe.canRead(batch.rows())) {
                probe.search(batch.rows(), known, (row, failure) -> badRows.addFailedStep(index, row, failure));
            }
        }
        BitSet rejected = badRows.in(index);
        return rejected.isEmpty() ? batch : RowCopier.without(batch, rejected, projection);
    }
}
