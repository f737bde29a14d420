package dev.unfurl.format.infer;

import dev.unfurl.format.input.DatasetOptions;
import dev.unfurl.format.input.DatasetProfile;
import dev.unfurl.format.output.RowSink;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.type.DataType.Field;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.PathUses;
import dev.unfurl.type.TypeHint;
import dev.unfurl.vector.StructVector;
import java.util.ArrayList;
import java.util.List;

/** Profiles a dataset that has types of its own, by counting the values in its vectors. It keeps no row. */
public final class ProfileSink implements RowSink {
    private final StructType schema;
    private final RequestContext context;
    private final List<ColumnShape> shapes;
    private long rowCount;

    public ProfileSink(StructType schema, RequestContext context) {
        this.schema = schema;
        this.context = context;
        this.shapes = schema.fields().stream().map(field -> new ColumnShape()).toList();
    }

    @Override
    public void write(StructVector rows) {
        context.deadline().check();
        rowCount += rows.size();
        for (int i = 0; i < shapes.size(); i++) {
            shapes.get(i).add(rows.field(i));
        }
    }

    public DatasetProfile profile() {
        List<InferredColumn> columns = new ArrayList<>();
        for (Field field : schema.fields()) {
            List<TypeHint> type = List.of(new TypeHint(List.of(), field.type()));
            columns.add(InferredColumn.of(
                    field.name(),
                    shapes.get(columns.size()),
                    rowCount,
                    type,
                    DatasetOptions.declaring(null),
                    new PathUses(),
                    context.limits()));
        }
        return InferredColumn.profile(columns, rowCount);
    }
}
