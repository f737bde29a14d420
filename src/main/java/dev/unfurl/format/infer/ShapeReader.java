package dev.unfurl.format.infer;

import dev.unfurl.error.Origin;
import dev.unfurl.error.RequestLimit;
import dev.unfurl.error.RequestLimits;
import dev.unfurl.format.json.frame.Utf8;
import dev.unfurl.format.json.frame.ValueMismatchException;
import dev.unfurl.type.DataPaths;
import dev.unfurl.value.Variant.Kind;
import java.util.Set;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Adds what a parser reads to a {@link Shape}. */
public final class ShapeReader {
    /** The column that rows of plain values make, named as in Spark. */
    public static final String PLAIN_COLUMN = "value";

    /** Thrown to stop reading once the sample is large enough. */
    private static final class Enough extends RuntimeException {
        Enough() {
            super(null, null, false, false);
        }
    }

    /** No plan can read deeper: a tree takes two levels for each of its own, and has types above it and in its nodes. */
    private static final int MAX_DEPTH = 2 * ReadPlan.Tree.MAX_DEPTH + 300;

    /** A sample that ended among the first row's columns would lack the rest, and the request would start again. */
    private static final int MIN_VALUES_PER_FIRST_COLUMN = 32;

    private final Shape table;
    private final Set<String> keptPaths;
    private final RequestLimits limits;
    private final Origin origin;
    private long valuesLeft;
    private long seen;
    private long newPaths;
    private long row = -1;

    /**
     * Reads about {@code values} values, the first of them in the given segment.
     *
     * @param keptPaths the objects that must keep all their keys apart
     */
    public ShapeReader(
            Shape table, int segment, long values, Set<String> keptPaths, RequestLimits limits, Origin origin) {
        this.keptPaths = keptPaths;
        this.table = table;
        this.seen = (long) segment << Integer.SIZE;
        this.valuesLeft = values;
        this.limits = limits;
        this.origin = origin;
    }

    /** Runs a reader, and returns false if it had to stop. */
    public static boolean readsAll(Runnable reading) {
        try {
            reading.run();
            return true;
        } catch (Enough enough) {
            return false;
        }
    }

    public static String positionalName(int index) {
        return "_" + (index + 1);
    }

    public void readRow(JsonParser parser, JsonToken token) {
        long maxColumns = limits.of(RequestLimit.COLUMNS);
        row = table.objects++;
        table.hasNestedRows |= token.isStructStart();
        table.hasPlainRows |= token.isScalarValue() && token != JsonToken.VALUE_NULL;
        if (table.hasNestedRows && table.hasPlainRows) {
            throw ValueMismatchException.mixedRows(parser);
        }
        if (token == JsonToken.START_OBJECT) {
            readFields(parser, table, maxColumns);
        } else if (token == JsonToken.START_ARRAY) {
            int index = 0;
            for (JsonToken cell = parser.nextToken(); cell != JsonToken.END_ARRAY; cell = parser.nextToken()) {
                read(parser, cell, field(table, positionalName(index++), maxColumns));
            }
        } else if (token != JsonToken.VALUE_NULL) {
            read(parser, token, field(table, PLAIN_COLUMN, maxColumns));
        }
    }

    /** Reads a column's value in the next row. */
    public void readCell(JsonParser parser, JsonToken token, Shape column) {
        row++;
        read(parser, token, column);
    }

    public void read(JsonParser parser, JsonToken token, Shape shape) {
        if (valuesLeft-- == 0) {
            throw new Enough();
        }
        switch (token) {
            case VALUE_STRING -> count(shape.strings++, shape, Kind.STRING);
            case VALUE_TRUE, VALUE_FALSE -> count(shape.booleans++, shape, Kind.BOOLEAN);
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
                count(shape.numberCount++, shape, Kind.NUMBER);
                shape.numbers.observe(parser, token);
            }
            case START_OBJECT -> {
                count(shape.objects++, shape, Kind.OBJECT);
                if (skipsDeep(parser)) {
                    return;
                }
                readFields(parser, shape, Shape.MAX_FIELDS);
            }
            case START_ARRAY -> {
                count(shape.arrays++, shape, Kind.ARRAY);
                if (skipsDeep(parser)) {
                    return;
                }
                long length = 0;
                for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken()) {
                    read(parser, item, shape.elements());
                    length++;
                }
                shape.emptyArrays += length == 0 ? 1 : 0;
                shape.longestArray = Math.max(shape.longestArray, length);
            }
            default -> shape.nulls++;
        }
    }

    private void count(long earlier, Shape shape, Kind kind) {
        if (earlier == 0) {
            shape.sawIn(row, kind);
        }
    }

    private static boolean skipsDeep(JsonParser parser) {
        boolean deep = parser.streamReadContext().getNestingDepth() > MAX_DEPTH;
        if (deep) {
            parser.skipChildren();
        }
        return deep;
    }

    private void readFields(JsonParser parser, Shape shape, long maxFields) {
        shape.keyed = true;
        String previous = null;
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            Shape field = field(shape, key, maxFields);
            if (previous != null && shape.values == null) {
                field.follows(previous);
            }
            previous = key;
            if (row == 0 && shape.equals(table)) {
                valuesLeft = Math.max(valuesLeft, MIN_VALUES_PER_FIRST_COLUMN);
            }
            read(parser, parser.nextToken(), field);
        }
    }

    private Shape field(Shape object, String key, long maxFields) {
        Shape field = object.values != null ? object.values : object.fields.get(key);
        if (field != null) {
            return field;
        }
        // Paths disappear when an object turns into a map, so count them again from time to time.
        if (++newPaths % limits.of(RequestLimit.PATHS) == 0) {
            limits.check(RequestLimit.PATHS, table.pathCount(), origin);
        }
        return marked(key, object.newField(Utf8.checked(key), ++seen, maxFields));
    }

    /** Only the last key of a path is compared. Another object under such a key just takes more memory. */
    public Shape marked(String key, Shape field) {
        for (String path : keptPaths) {
            field.keepsAllKeys |= DataPaths.endsUnder(path, key);
        }
        return field;
    }
}
