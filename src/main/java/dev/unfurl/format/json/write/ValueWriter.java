package dev.unfurl.format.json.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unfurl.format.output.ByteSink;
import dev.unfurl.format.output.ByteSink.Token;
import dev.unfurl.format.output.CellWriter;
import dev.unfurl.format.output.RowWriter;
import dev.unfurl.format.output.ScalarFormatter;
import dev.unfurl.format.output.UniqueNames;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.ArrayType;
import dev.unfurl.type.DataType.DecimalType;
import dev.unfurl.type.DataType.MapType;
import dev.unfurl.type.DataType.MultisetType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.type.DataType.StructType;
import dev.unfurl.type.DataType.VariantType;
import dev.unfurl.value.ScalarText;
import dev.unfurl.value.Variant;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.DoubleVector;
import dev.unfurl.vector.ListVector;
import dev.unfurl.vector.LongVector;
import dev.unfurl.vector.StructVector;
import dev.unfurl.vector.TextReference;
import dev.unfurl.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** Writes values of one type as JSON. It holds no state, so threads can share it. */
public abstract class ValueWriter extends CellWriter {
    private static final Token NULL = new Token("null");

    private ValueWriter() {
        super(NULL);
    }

    /** @param quoteNumbers BIGINT and DECIMAL go in quotes, where JavaScript will not round them */
    public static ValueWriter of(DataType type, boolean quoteNumbers) {
        return switch (type) {
            case StructType struct -> new Structs(ofRows(struct, "", "", true, quoteNumbers));
            case ArrayType array -> new Arrays(of(array.element(), quoteNumbers));
            case MapType map -> new Maps(map.key(), of(map.value(), quoteNumbers));
            case MultisetType bag -> new Multisets(bag, quoteNumbers);
            case VariantType variant -> variant.isInferred() ? new Variants() : new MarkedVariants();
            case Scalar scalar when scalar == Scalar.STRING -> new Strings();
            case Scalar scalar when scalar == Scalar.FLOAT || scalar == Scalar.DOUBLE -> new Doubles(scalar);
            case Scalar scalar when scalar.isIntegral() && !(quoteNumbers && scalar == Scalar.BIGINT) -> new Integers();
            default -> {
                boolean exact = type == Scalar.BIGINT || type instanceof DecimalType;
                boolean bare = type == Scalar.BOOLEAN || ScalarText.isNumeric(type);
                yield new FormattedScalars(type, exact ? quoteNumbers : !bare);
            }
        };
    }

    /** Writes each row as an object or an array, with that text before and after it. */
    static RowWriter ofRows(StructType schema, String before, String after, boolean asObjects, boolean quoteNumbers) {
        if (asObjects) {
            UniqueNames.require(schema, "A JSON object");
        }
        String open = before + (asObjects ? "{" : "[");
        List<String> prefixes = new ArrayList<>();
        for (String name : schema.names()) {
            prefixes.add((prefixes.isEmpty() ? open : ",") + (asObjects ? JsonStrings.quote(name) + ":" : ""));
        }
        return new RowWriter(
                prefixes,
                schema.types().stream().map(type -> of(type, quoteNumbers)).toList(),
                (prefixes.isEmpty() ? open : "") + (asObjects ? "}" : "]") + after);
    }

    private static final class Strings extends ValueWriter {
        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            BytesVector strings = (BytesVector) vector;
            if (TextReference.isAt(strings, row)) {
                target.write('"');
                target.writeReferenced(strings, row);
                target.write('"');
            } else {
                JsonStrings.write(strings.bytes(), strings.start(row), strings.end(row), target);
            }
        }
    }

    private static final class Variants extends ValueWriter {
        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            BytesVector json = (BytesVector) vector;
            target.write(json.bytes(), json.start(row), json.end(row) - json.start(row));
        }
    }

    private static final class MarkedVariants extends ValueWriter {
        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            target.write(Variant.of(((BytesVector) vector).copyOf(row))
                    .unmarked()
                    .toString()
                    .getBytes(UTF_8));
        }
    }

    private static final class Doubles extends ValueWriter {
        private final boolean single;

        Doubles(Scalar type) {
            single = type == Scalar.FLOAT;
        }

        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            double value = ((DoubleVector) vector).values()[row];
            if (Double.isFinite(value)) {
                ScalarFormatter.writeFloating(value, single, target);
            } else {
                target.write("\"" + value + "\"");
            }
        }
    }

    /** The most common scalar, which this spares a second call. */
    private static final class Integers extends ValueWriter {
        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            ScalarFormatter.writeInteger(((LongVector) vector).values()[row], target);
        }
    }

    /** A scalar whose text needs no escapes. */
    private static final class FormattedScalars extends ValueWriter {
        private final ScalarFormatter formatter;
        private final boolean quoted;

        FormattedScalars(DataType type, boolean quoted) {
            this.formatter = ScalarFormatter.of(type);
            this.quoted = quoted;
        }

        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            if (quoted) {
                target.write('"');
            }
            formatter.write(vector, row, target);
            if (quoted) {
                target.write('"');
            }
        }
    }

    private static final class Structs extends ValueWriter {
        private final RowWriter fields;

        Structs(RowWriter fields) {
            this.fields = fields;
        }

        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            fields.write((StructVector) vector, row, target);
        }
    }

    private static final class Arrays extends ValueWriter {
        private final ValueWriter elements;

        Arrays(ValueWriter elements) {
            this.elements = elements;
        }

        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            ListVector arrays = (ListVector) vector;
            target.write('[');
            for (int item = arrays.start(row); item < arrays.end(row); item++) {
                if (item > arrays.start(row)) {
                    target.write(',');
                }
                elements.write(arrays.items(), item, target);
            }
            target.write(']');
        }
    }

    private static final class Maps extends ValueWriter {
        private final ValueWriter keys;
        private final ValueWriter values;

        Maps(DataType keyType, ValueWriter values) {
            this.keys = keyType.isHeldAsText()
                    ? new Strings()
                    : keyType.isNested() ? new AsText(of(keyType, false)) : new FormattedScalars(keyType, true);
            this.values = values;
        }

        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            ListVector maps = (ListVector) vector;
            Vector[] entries = ((StructVector) maps.items()).fields();
            target.write('{');
            for (int entry = maps.start(row); entry < maps.end(row); entry++) {
                if (entry > maps.start(row)) {
                    target.write(',');
                }
                keys.writePresent(entries[0], entry, target);
                target.write(':');
                values.write(entries[1], entry, target);
            }
            target.write('}');
        }
    }

    private static final class AsText extends ValueWriter {
        private final ValueWriter json;

        AsText(ValueWriter json) {
            this.json = json;
        }

        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            ByteSink sink = new ByteSink(text::write);
            json.write(vector, row, sink);
            sink.flush();
            JsonStrings.write(text.toByteArray(), 0, text.size(), target);
        }
    }

    /** An object of counts, unless an element cannot be a key. */
    private static final class Multisets extends ValueWriter {
        private final boolean nested;
        private final ValueWriter asCounts;
        private final ValueWriter elements;

        Multisets(MultisetType type, boolean quoteNumbers) {
            nested = type.element().isNested();
            asCounts = new Maps(type.element(), of(Scalar.INT, false));
            elements = of(type.element(), quoteNumbers);
        }

        @Override
        public void writePresent(Vector vector, int row, ByteSink target) {
            ListVector bags = (ListVector) vector;
            Vector[] entries = ((StructVector) bags.items()).fields();
            boolean repeats = nested;
            for (int entry = bags.start(row); entry < bags.end(row); entry++) {
                repeats |= entries[0].isNull(entry);
            }
            if (!repeats) {
                asCounts.writePresent(vector, row, target);
                return;
            }
            target.write('[');
            for (int entry = bags.start(row); entry < bags.end(row); entry++) {
                for (long copy = 0; copy < ((LongVector) entries[1]).values()[entry]; copy++) {
                    if (entry > bags.start(row) || copy > 0) {
                        target.write(',');
                    }
                    elements.write(entries[0], entry, target);
                }
            }
            target.write(']');
        }
    }
}
