package dev.unfurl.insight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unfurl.format.output.Content;
import dev.unfurl.format.output.ResultTable;
import dev.unfurl.format.output.RowSink;
import dev.unfurl.runtime.MemoryReservation;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.runtime.Spool;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.Projection;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.ListVector;
import dev.unfurl.vector.LongVector;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Splits nested rows into flat tables that are linked by ids. A vector already stores each collection's items
 * as a table, so only the link columns are new.
 */
public final class LinkedTables implements RowSink {
    public record Table(String name, StructType schema, ResultTable rows) {}

    private record Node(Table table, List<String> path, List<Node> children) {}

    private final Function<StructType, ResultTable> opener;
    private final @Nullable RowKeys keys;
    private final RequestContext context;
    private final List<Table> tables = new ArrayList<>();
    private final Node root;

    /** @param keys makes the ids; if null, an id is a row's number in its table */
    public LinkedTables(
            StructType schema,
            @Nullable RowKeys keys,
            Function<StructType, ResultTable> opener,
            RequestContext context) {
        this.opener = opener;
        this.keys = keys;
        this.context = context;
        this.root = open(TableLayout.of(schema, keys == null ? Scalar.BIGINT : Scalar.STRING, context.limits()));
    }

    /** Each table before its children. */
    public List<Table> tables() {
        return tables;
    }

    private Node open(TableLayout layout) {
        Table table = new Table(layout.name(), layout.schema(), opener.apply(layout.schema()));
        tables.add(table);
        return new Node(
                table, layout.path(), layout.children().stream().map(this::open).toList());
    }

    @Override
    public void write(StructVector rows) {
        try (MemoryReservation reservation = context.scratch().newReservation()) {
            Vector ids = keys == null ? rowNumbers(root, rows.size(), reservation) : keys.ofRows(rows, reservation);
            write(root, rows, List.of(ids), reservation);
        }
    }

    /** @param links the first columns, which start with the ids */
    private void write(Node node, Vector items, List<Vector> links, MemoryReservation reservation) {
        List<Vector> columns = new ArrayList<>(links);
        List<ListVector> collections = new ArrayList<>();
        collect(items, columns, collections);
        node.table().rows().write(new StructVector(node.table().schema(), columns, reservation));
        for (int i = 0; i < collections.size(); i++) {
            Node child = node.children().get(i);
            ListVector collection = collections.get(i);
            write(child, collection.items(), links(child, collection, links.getFirst(), reservation), reservation);
        }
    }

    /** The id, the parent's id and the position of each item of the collections. */
    private List<Vector> links(Node node, ListVector collections, Vector parentIds, MemoryReservation reservation) {
        Vector parents = Vector.of(parentIds.type(), Projection.ALL, reservation);
        LongVector positions = (LongVector) Vector.of(Scalar.INT, Projection.ALL, reservation);
        for (int parent = 0; parent < collections.size(); parent++) {
            Object id = parentIds.get(parent);
            for (int position = 0; position < collections.end(parent) - collections.start(parent); position++) {
                parents.appendObject(id);
                positions.append(position);
            }
        }
        Vector ids = keys == null
                ? rowNumbers(node, positions.size(), reservation)
                : keys.ofItems((BytesVector) parentIds, node.path(), collections, reservation);
        return List.of(ids, parents, positions);
    }

    private static Vector rowNumbers(Node node, int count, MemoryReservation reservation) {
        LongVector ids = (LongVector) Vector.of(Scalar.BIGINT, Projection.ALL, reservation);
        long first = node.table().rows().rowCount();
        for (int row = 0; row < count; row++) {
            ids.append(first + row);
        }
        return ids;
    }

    private static void collect(Vector vector, List<Vector> columns, List<ListVector> collections) {
        if (vector instanceof StructVector struct) {
            for (Vector field : struct.fields()) {
                collect(field, columns, collections);
            }
        } else if (vector instanceof ListVector collection) {
            collections.add(collection);
        } else {
            columns.add(vector);
        }
    }

    public long rowCount() {
        return tables.stream().mapToLong(table -> table.rows().rowCount()).sum();
    }

    /** The tables, which must be JSON, as one object. */
    public Content finish() {
        Spool body = context.scratch().newSpool();
        for (Table table : tables) {
            String separator = body.size() == 0 ? "" : ",";
            body.write((separator + JsonMapper.shared().writeValueAsString(table.name()) + ":").getBytes(UTF_8));
            table.rows().finish().appendTo(body);
            table.rows().discard();
        }
        return new Content("{\"tables\":{", body, 0, "}}");
    }

    @Override
    public void discard() {
        tables.forEach(table -> table.rows().discard());
    }
}
