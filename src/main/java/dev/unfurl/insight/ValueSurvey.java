package dev.unfurl.insight;

import dev.unfurl.error.RequestLimit;
import dev.unfurl.format.input.Advice;
import dev.unfurl.format.input.PathProfile;
import dev.unfurl.format.json.frame.Utf8;
import dev.unfurl.format.output.RowSink;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.type.DataType.Field;
import dev.unfurl.type.DataType.MapType;
import dev.unfurl.type.DataType.MultisetType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.ListVector;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/**
 * Finds what a profile needs and inference does not keep: which strings hold JSON, and how many rows an explode adds. It
 * looks at vectors, so it serves every format and costs other requests nothing. Paths are spelt as a profile spells them.
 */
public final class ValueSurvey implements RowSink {
    /** As strict as reading is, so that {@code parseJson} is offered only where it will work. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private static final class Strings {
        boolean json;
        boolean blank;
        boolean other;
    }

    private final RequestContext context;
    private final Consumer<StructVector> next;
    private final Map<String, Strings> strings = new HashMap<>();
    private final Map<String, Long> addedRows = new HashMap<>();
    private long rowCount;

    /** @param next is given the rows too */
    public ValueSurvey(Consumer<StructVector> next, RequestContext context) {
        this.next = next;
        this.context = context;
    }

    @Override
    public void write(StructVector rows) {
        context.deadline().check();
        next.accept(rows);
        rowCount += rows.size();
        addFields(rows, "", 0, true);
    }

    private void addFields(StructVector structs, String prefix, int depth, boolean nameable) {
        List<Field> fields = ((StructType) structs.type()).fields();
        for (int i = 0; i < fields.size(); i++) {
            add(structs.field(i), prefix + Field.quoteIfNeeded(fields.get(i).name()), depth, nameable);
        }
    }

    /** @param nameable an option can spell the path, which it cannot inside a map */
    private void add(Vector values, String path, int depth, boolean nameable) {
        if (values instanceof StructVector structs) {
            addFields(structs, path + ".", depth + 1, nameable);
        } else if (values instanceof ListVector lists && !(lists.type() instanceof MultisetType)) {
            long added = 0;
            for (int row = 0; row < lists.size(); row++) {
                added += Math.max(0, lists.end(row) - lists.start(row) - 1);
            }
            addedRows.merge(path, added, Long::sum);
            if (lists.type() instanceof MapType) {
                add(((StructVector) lists.items()).field(1), path + "{}", depth + 1, false);
            } else {
                add(lists.items(), path + "[]", depth + 1, nameable);
            }
        } else if (values.type() == Scalar.STRING && nameable) {
            addStrings((BytesVector) values, strings.computeIfAbsent(path, absent -> new Strings()), depth);
        }
    }

    private void addStrings(BytesVector values, Strings seen, int depth) {
        for (int row = 0; row < values.size() && !seen.other; row++) {
            if (values.isNull(row)) {
                continue;
            }
            try (JsonParser parser = JSON.createParser(
                    ObjectReadContext.empty(),
                    values.bytes(),
                    values.start(row),
                    values.end(row) - values.start(row))) {
                JsonToken first = parser.nextToken();
                seen.blank |= first == null;
                if (first != null && first.isStructStart()) {
                    seen.json = true;
                    seen.other = !isReadable(parser, context.limits().of(RequestLimit.DATA_DEPTH) - depth);
                } else if (first != null) {
                    seen.other = first != JsonToken.VALUE_NULL || parser.nextToken() != null;
                }
            } catch (JacksonException e) {
                seen.other = true;
            }
        }
    }

    private static boolean isReadable(JsonParser parser, long maxDepth) {
        while (!parser.streamReadContext().inRoot()) {
            if (parser.streamReadContext().getNestingDepth() > maxDepth) {
                return false;
            }
            parser.nextToken();
            if (!Utf8.isWellFormed(parser.getString())) {
                return false;
            }
        }
        return parser.nextToken() == null;
    }

    /** The path, with advice added if its strings hold JSON objects or arrays. */
    public PathProfile advise(PathProfile path) {
        Strings seen = strings.get(path.path());
        if (seen == null
                || !seen.json
                || seen.other
                || path.note() != null
                || path.kinds().size() > 1) {
            return path;
        }
        String note = "These strings hold JSON. `parseJson` reads it as nested data";
        return path.with(
                seen.blank
                        ? new Advice(note + ", but would read the blank ones as null.", null)
                        : new Advice(note + ".", Map.of("parseJson", List.of(path.path()))));
    }

    /** How many rows there are once the collections at these paths are exploded, with a row for each empty one. */
    long rowsAfterExploding(List<String> paths) {
        return rowCount
                + paths.stream()
                        .mapToLong(path -> addedRows.getOrDefault(path, 0L))
                        .sum();
    }
}
