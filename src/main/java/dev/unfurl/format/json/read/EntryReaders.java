package dev.unfurl.format.json.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unfurl.format.infer.Inference;
import dev.unfurl.format.infer.ReadPlan;
import dev.unfurl.format.json.frame.Utf8;
import dev.unfurl.format.json.frame.ValueMismatchException;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.MapType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.type.Projection;
import dev.unfurl.value.ScalarText;
import dev.unfurl.value.ValueKeys;
import dev.unfurl.vector.ListVector;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Readers of maps and multisets, whose keys arrive as text. */
final class EntryReaders {
    private EntryReaders() {}

    static final class MapReader extends ValueReader {
        private static final int MAX_KNOWN_KEYS = 1000;

        /** Maps mostly repeat each other's keys, so each is checked and encoded once. */
        private static final class KnownKey {
            final Object value;
            /** The number of the last map that had it. */
            long map = -1;

            KnownKey(Object value) {
                this.value = value;
            }
        }

        private final ListVector maps;
        private final StructVector entries;
        private final DataType keyType;
        private final @Nullable ValueReader values;
        private final boolean closed;
        private final boolean takesEmptyArrays;
        private final Context context;
        private Map<Object, KnownKey> knownKeys = new HashMap<>();
        private long mapCount;

        MapReader(ReadPlan.Collection layout, ListVector maps, Context context) {
            super(maps);
            this.maps = maps;
            this.entries = (StructVector) maps.items();
            this.keyType = ((MapType) layout.type()).key();
            this.values =
                    entries.has(1) ? of(layout.item(), entries.field(1), context) : unread(layout.item(), context);
            this.closed = layout.closed();
            this.takesEmptyArrays = layout.lenient();
            this.context = context;
        }

        @Override
        void readPresent(JsonParser parser, JsonToken token) {
            if (token == JsonToken.START_ARRAY && takesEmptyArrays) {
                // PHP writes an empty map so.
                ValueMismatchException notEmpty = mismatch(parser);
                if (parser.nextToken() != JsonToken.END_ARRAY) {
                    throw notEmpty;
                }
                maps.endRow();
                return;
            }
            if (token != JsonToken.START_OBJECT) {
                throw mismatch(parser);
            }
            mapCount++;
            if (knownKeys.size() > MAX_KNOWN_KEYS) {
                knownKeys = new HashMap<>();
            }
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                if (closed) {
                    throw mismatch(parser);
                }
                KnownKey key = known(name);
                if (key.map == mapCount) {
                    throw ValueMismatchException.repeatedKey(name);
                }
                key.map = mapCount;
                if (entries.has(0)) {
                    entries.field(0).appendObject(key.value);
                }
                JsonToken value = parser.nextToken();
                if (values == null) {
                    parser.skipChildren();
                } else {
                    values.read(parser, value);
                }
                entries.endRow();
            }
            maps.endRow();
        }

        private KnownKey known(String name) {
            if (keyType == Scalar.STRING) {
                KnownKey found = knownKeys.get(name);
                return found != null
                        ? found
                        : knownKeys.computeIfAbsent(
                                name, same -> new KnownKey(Utf8.checked(name).getBytes(UTF_8)));
            }
            Object key = key(name, keyType, context);
            return knownKeys.computeIfAbsent(ValueKeys.exact(key), same -> new KnownKey(key));
        }
    }

    static final class MultisetReader extends ValueReader {
        private final ReadPlan element;
        private final Context context;
        private final ValueReader listed;

        MultisetReader(ReadPlan.Collection layout, ListVector bags, Context context) {
            super(bags);
            this.element = layout.item();
            this.context = context;
            this.listed = of(element, Vector.of(element.type(), Projection.ALL, context.reservation()), context);
        }

        @Override
        void readPresent(JsonParser parser, JsonToken token) {
            Map<Object, List<@Nullable Object>> entries = new LinkedHashMap<>();
            if (token == JsonToken.START_ARRAY) {
                for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken()) {
                    listed.read(parser, item);
                    add(entries, listed.vector().get(listed.vector().size() - 1), 1);
                }
            } else if (token == JsonToken.START_OBJECT) {
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    if (parser.nextToken() != JsonToken.VALUE_NUMBER_INT
                            || parser.getStringLength() > 10
                            || parser.getLongValue() < 0) {
                        throw new ValueMismatchException(
                                "A multiset's count is a whole number from 0 to " + Integer.MAX_VALUE + ".");
                    }
                    add(entries, key(name, element.type(), context), parser.getLongValue());
                }
            } else {
                throw mismatch(parser);
            }
            vector().appendObject(List.copyOf(entries.values()));
        }

        private static void add(Map<Object, List<@Nullable Object>> entries, @Nullable Object element, long count) {
            if (count == 0) {
                return;
            }
            Object identity = ValueKeys.exact(element);
            List<@Nullable Object> earlier = entries.get(identity);
            long total = count + (earlier != null && earlier.getLast() instanceof Long counted ? counted : 0);
            if (total > Integer.MAX_VALUE) {
                throw new ValueMismatchException("A multiset's count is at most " + Integer.MAX_VALUE + ".");
            }
            entries.put(identity, Arrays.asList(element, total));
        }
    }

    static Object key(String text, DataType type, ValueReader.Context context) {
        if (type == Scalar.STRING) {
            return Utf8.checked(text);
        }
        boolean nested = type instanceof DataType.CollectionType || type instanceof DataType.StructType;
        Object key = nested ? nestedKey(text, type, context) : ScalarText.parse(text, type);
        if (key == null) {
            throw new ValueMismatchException(
                    "The key `" + ValueMismatchException.shortened(text) + "` does not fit the type " + type + ".");
        }
        return key;
    }

    /** A key that is itself an array or struct is written as its JSON text. */
    private static @Nullable Object nestedKey(String text, DataType type, ValueReader.Context context) {
        Vector key = Vector.of(type, Projection.ALL, context.reservation());
        byte[] json = Utf8.checked(text).getBytes(UTF_8);
        try (JsonParser parser = context.source().rowParser(json, json.length, 0)) {
            JsonToken token = parser.nextToken();
            if (token == null) {
                return null;
            }
            ValueReader.of(Inference.declared(type), key, context).read(parser, token);
            return parser.nextToken() == null ? key.get(0) : null;
        } catch (JacksonException e) {
            return null;
        }
    }
}
