package dev.unfurl.transform;

import dev.unfurl.engine.Cluster;
import dev.unfurl.engine.PreparedPlan;
import dev.unfurl.error.ErrorCode;
import dev.unfurl.format.Formats;
import dev.unfurl.format.output.EncodedOutput;
import dev.unfurl.format.output.Output;
import dev.unfurl.format.output.OutputFormat;
import dev.unfurl.format.output.ResultTable;
import dev.unfurl.format.output.TableEncoder;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.transform.Outcome.Result;
import dev.unfurl.transform.cluster.EngineName;
import dev.unfurl.transform.request.Destination;
import dev.unfurl.transform.request.Request;
import dev.unfurl.transform.request.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.json.JsonMapper;

/** Runs a plan, and gives its rows or writes them to a table in the cluster. */
final class TransformService {
    private final PlanRunner runner;
    private final Formats formats;

    TransformService(PlanRunner runner, Formats formats) {
        this.runner = runner;
        this.formats = formats;
    }

    Outcome submit(Submission submission, Operation.Transform operation, RequestContext context) {
        return submit(runner.read(submission, true, context), operation, context);
    }

    Outcome submit(Request request, Operation.Transform operation, RequestContext context) {
        OutputFormat format = formats.output(operation.format());
        String table = request.destination().table();
        if (operation.options().rejectedRows()) {
            if (operation.stats()) {
                throw ErrorCode.MALFORMED_REQUEST.because(
                        "`stats` counts the rows of the result, which `rows=rejected` leaves out.");
            }
            return rejectedRows(request, format, operation.options(), context);
        }
        if (table != null && !operation.stats()) {
            return write(request, table, operation, context);
        }
        Result result = operation.stats()
                ? transformAndCount(request, format, operation.options(), context)
                : transform(request, format, operation.options(), context);
        return RejectedRows.addTo(result, format.isJson(), request);
    }

    /** Runs the plan only for the input rows that it rejects, and answers with those. */
    Result rejectedRows(Request request, OutputFormat format, OutputFormat.Options options, RequestContext context) {
        request.destination().refuseTable("Rejected rows are not written to a table.");
        runner.run(
                request,
                context,
                compiled -> PlanExecution.run(
                        compiled.prepared(),
                        compiled.tables(),
                        new ResultTable(TableEncoder.NOTHING, context),
                        context));
        Request report = Request.alone(RejectedRows.asTable(request, context));
        return RejectedRows.addTo(transform(report, format, options, context), false, request);
    }

    Result transform(Request request, OutputFormat format, OutputFormat.Options options, RequestContext context) {
        return runner.run(request, context, compiled -> {
            EncodedOutput output = format.open(compiled.plan().schema(), options, context);
            PreparedPlan plan = output instanceof ResultTable table && table.takesReferences()
                    ? compiled.prepared().passingStringsOn()
                    : compiled.prepared();
            PlanExecution.run(plan, compiled.tables(), output, context);
            return new Result(format.contentType(), output.finish(), output.rowCount());
        });
    }

    private Outcome write(Request request, String table, Operation.Transform operation, RequestContext context) {
        if (!formats.output(operation.format()).isJson()) {
            request.destination()
                    .refuseTable("A request that writes a table is answered in JSON, and in no other format.");
        }
        return runner.run(request, context, compiled -> {
            Function<RequestContext, Cluster.Write> preparation =
                    own -> runner.remote().cluster().prepareWrite(compiled.plan(), compiled.tables(), table, own);
            if (operation.async()) {
                return new Outcome.StartedJob(runner.remote().jobs().start(table, preparation));
            }
            Cluster.Written written = preparation.apply(context).run();
            return new Outcome.NewTable(table, written.schema(), written.rowCount());
        });
    }

    private Result transformAndCount(
            Request request, OutputFormat format, OutputFormat.Options options, RequestContext context) {
        if (request.destination().engine() == EngineName.SPARK) {
            throw ErrorCode.UNSUPPORTED_FEATURE.at(
                    Destination.ENGINE, "Only the engine `duckdb` counts rows for `stats`.");
        }
        return runner.run(request, context, compiled -> {
            StepCounter counter = compiled.counter().get();
            EncodedOutput output = format.open(compiled.plan().schema(), options, context);
            List<Map<Integer, Long>> counters = new ArrayList<>();
            for (StepCounter.Run run : counter.runs()) {
                Output target = counters.isEmpty() ? output : new ResultTable(TableEncoder.NOTHING, context);
                counters.add(PlanExecution.run(run.plan(), compiled.tables(), target, context));
            }
            String steps = JsonMapper.shared().writeValueAsString(counter.stepCounts(counters));
            return new Result(format.contentType(), output.finish().withProperty("steps", steps), output.rowCount());
        });
    }
}
