package dev.unfurl.transform;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.unfurl.analysis.Analyzer;
import dev.unfurl.analysis.Findings;
import dev.unfurl.analysis.FirstRunNeeded;
import dev.unfurl.engine.Engine;
import dev.unfurl.engine.Lazy;
import dev.unfurl.engine.PreparedPlan;
import dev.unfurl.error.ErrorCode;
import dev.unfurl.error.Origin;
import dev.unfurl.error.RequestLimit;
import dev.unfurl.error.RequestLimits;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.format.input.Dataset;
import dev.unfurl.format.input.FileNames;
import dev.unfurl.plan.Plan;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.transform.cluster.EngineName;
import dev.unfurl.transform.request.ParsedPlan;
import dev.unfurl.transform.request.Request;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.CollectionType;
import dev.unfurl.type.DataType.Field;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.DataType.VoidType;
import dev.unfurl.type.PathUses;
import dev.unfurl.type.SchemaRevision;
import dev.unfurl.type.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Analyzes a request's plan against its datasets, and caches that by plan and schema. It never caches a result. */
final class PlanCache {
    private static final long CACHED_TEXT = 2 << 20;

    record Compiled(
            Plan plan,
            PreparedPlan prepared,
            Supplier<StepCounter> counter,
            Map<String, Dataset.Table> tables,
            Map<String, TableSchema> schemas) {}

    private record Key(ParsedPlan plan, Map<String, TableSchema> schemas, String inference, Findings findings) {}

    private sealed interface Outcome {}

    private record Ready(Plan plan, PreparedPlan prepared, Supplier<StepCounter> counter) implements Outcome {}

    private record Revise(SchemaRevision revision) implements Outcome {}

    private record RunFirst(FirstRunNeeded need, PreparedPlan prepared) implements Outcome {}

    private final Engine engine;
    private final RequestLimits limits;
    private final Cache<Key, Outcome> outcomes = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHED_TEXT)
            .<Key, Outcome>weigher(PlanCache::weight)
            .build();

    PlanCache(Engine engine, RequestLimits limits) {
        this.engine = engine;
        this.limits = limits;
    }

    Compiled compile(Request request, RequestContext context) {
        return compile(request, engine, context);
    }

    /** @param withData runs what analysis needs rows of. Those rows are found anew for each request */
    Compiled compile(Request request, Engine withData, RequestContext context) {
        Map<Origin, List<List<@Nullable Object>>> firstRuns = new HashMap<>();
        PathUses uses = new PathUses();
        Map<String, List<Field>> addedColumns = new HashMap<>();
        Set<String> withFileNames = new HashSet<>();
        boolean inBatches = false;
        while (true) {
            context.deadline().check();
            Map<String, Dataset.Table> tables = new LinkedHashMap<>();
            Map<String, TableSchema> schemas = new LinkedHashMap<>();
            request.datasets().forEach((name, dataset) -> {
                Dataset.Table table =
                        withFileNames.contains(name) ? FileNames.table(dataset, uses) : dataset.table(uses);
                tables.put(name, table);
                schemas.put(name, with(table.schema(), addedColumns.getOrDefault(name, List.of())));
            });
            Outcome outcome = analyze(request.plan(), schemas, new Findings(uses.asTrees(), firstRuns));
            if (outcome instanceof Revise) {
                // The data may give other rows once it is read another way.
                firstRuns.clear();
            }
            switch (outcome) {
                case Ready ready -> {
                    return new Compiled(ready.plan(), ready.prepared(), ready.counter(), tables, schemas);
                }
                case RunFirst first -> {
                    if (request.rejectsRows() && !inBatches) {
                        new RowScreen(request, context).readInBatches();
                        inBatches = true;
                    } else {
                        firstRuns.put(first.need().origin(), runFirst(first, request, tables, withData, context));
                    }
                }
                case Revise(SchemaRevision.NameFiles names) ->
                    addNew(
                            withFileNames,
                            requireLocal(request, names.origin()).datasets().keySet());
                case Revise(SchemaRevision.ReadAsTree tree) -> addNew(uses.asTrees(), Set.of(tree.path()));
                case Revise(SchemaRevision.ReadAsMaps maps) -> addNew(uses.asMaps(), maps.sources());
                case Revise(SchemaRevision.ReadAsArrays arrays) -> addNew(uses.asArrays(), arrays.paths());
                case Revise(SchemaRevision.CheckKeyOrder check) -> addNew(uses.byPosition(), check.paths());
                case Revise(SchemaRevision.NameKeys named) -> addNew(uses.byName(), named.paths());
                case Revise(SchemaRevision.AddColumn add) -> {
                    List<Field> added = addedColumns.computeIfAbsent(add.dataset(), name -> new ArrayList<>());
                    added.add(new Field(add.column(), new VoidType(true)));
                    limits.check(RequestLimit.COLUMNS, added.size(), Origin.of("/plan"));
                }
            }
        }
    }

    private List<List<@Nullable Object>> runFirst(
            RunFirst first,
            Request request,
            Map<String, Dataset.Table> tables,
            Engine withData,
            RequestContext context) {
        Plan plan = first.need().plan();
        RowScreen screen = new RowScreen(request, context);
        try {
            return FirstRun.rows(
                    withData.equals(engine) ? first.prepared() : withData.prepare(plan),
                    request.rejectsRows() ? screen.withoutRejectedRows(tables, screen.probes(plan, withData)) : tables,
                    first.need().origin(),
                    context);
        } catch (UnfurlException failure) {
            boolean local = request.destination().engine() == EngineName.DUCKDB;
            throw local && failure.mayComeOfRow() && failure.row() == null
                    ? screen.withItsRow(failure, plan, tables, withData)
                    : failure;
        }
    }

    private static Request requireLocal(Request request, Origin call) {
        if (request.destination().engine() == EngineName.SPARK) {
            throw ErrorCode.UNSUPPORTED_FEATURE.at(call, "Only the engine `duckdb` has `input_file_name`.");
        }
        return request;
    }

    private static void addNew(Set<String> known, Set<String> paths) {
        if (!known.addAll(paths)) {
            throw new IllegalStateException("A revision of the schema had no effect, so analysis would never end.");
        }
    }

    private static TableSchema with(TableSchema schema, List<Field> added) {
        if (added.isEmpty()) {
            return schema;
        }
        List<Field> fields = new ArrayList<>(schema.columns().fields());
        fields.addAll(added);
        return new TableSchema(new StructType(fields), schema.open());
    }

    private Outcome analyze(ParsedPlan parsed, Map<String, TableSchema> schemas, Findings findings) {
        StringBuilder inference = new StringBuilder();
        schemas.forEach((name, schema) -> markInferred(schema.columns(), inference.append(name)));
        Key key = new Key(parsed, schemas, inference.toString(), findings);
        Outcome outcome = outcomes.getIfPresent(key);
        if (outcome == null) {
            try {
                Plan plan = Analyzer.analyze(parsed.steps, parsed.parameters, schemas, findings, limits);
                outcome = new Ready(plan, engine.prepare(plan), Lazy.of(() -> new StepCounter(plan, engine)));
            } catch (SchemaRevision revision) {
                outcome = new Revise(revision);
            } catch (FirstRunNeeded need) {
                outcome = new RunFirst(need, engine.prepare(need.plan()));
            }
            outcomes.put(key, outcome);
        }
        return outcome;
    }

    /** Types are equal whether or not they were inferred, but analysis tells them apart. */
    private static void markInferred(DataType type, StringBuilder marks) {
        if (type instanceof StructType struct) {
            struct.sources().forEach(marks::append);
            marks.append(struct.order().state());
            struct.fields().forEach(field -> markInferred(field.type(), marks.append(',')));
        } else if (type instanceof CollectionType collection) {
            if (collection instanceof DataType.MapType map) {
                map.sources().forEach(marks::append);
            }
            markInferred(collection.item(), marks);
        } else if (type instanceof DataType.VariantType variant) {
            marks.append(variant.kinds());
        } else if (type instanceof VoidType(boolean inferred) && inferred) {
            marks.append('?');
        }
    }

    private static int weight(Key key, Outcome outcome) {
        int schemaSize = key.schemas().values().stream()
                .mapToInt(schema -> nameLengths(schema.columns()))
                .sum();
        return key.plan().size
                + schemaSize
                + key.findings().firstRuns().toString().length()
                + switch (outcome) {
                    case Ready ready -> ready.prepared().size();
                    case RunFirst first -> first.prepared().size();
                    case Revise revise -> 0;
                };
    }

    private static int nameLengths(DataType type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream()
                    .mapToInt(field -> 8 + field.name().length() + nameLengths(field.type()))
                    .sum();
        }
        return type instanceof CollectionType collection ? nameLengths(collection.item()) : 0;
    }
}
