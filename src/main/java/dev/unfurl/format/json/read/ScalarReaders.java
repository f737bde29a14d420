package dev.unfurl.format.json.read;

import dev.unfurl.format.infer.NumberShape;
import dev.unfurl.format.infer.ReadPlan;
import dev.unfurl.format.json.frame.RowParser;
import dev.unfurl.format.json.frame.Utf8;
import dev.unfurl.type.DataType;
import dev.unfurl.type.DataType.DecimalType;
import dev.unfurl.type.DataType.Scalar;
import dev.unfurl.value.ScalarText;
import dev.unfurl.value.Variant.Kind;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.DoubleVector;
import dev.unfurl.vector.LongVector;
import dev.unfurl.vector.Vector;
import java.io.StringWriter;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Readers of scalars: a fast one for each of JSON's own types, and a general one that converts text. */
final class ScalarReaders {
    private static final JsonFactory TEXT = new JsonFactory();

    private ScalarReaders() {}

    static ValueReader of(ReadPlan.Leaf leaf, Vector vector) {
        if (leaf.type() == Scalar.STRING) {
            return new StringReader((BytesVector) vector, leaf);
        }
        if (leaf.type() == Scalar.BOOLEAN) {
            return new BooleanReader((LongVector) vector);
        }
        if (leaf.type() == Scalar.DOUBLE) {
            return new DoubleReader((DoubleVector) vector, leaf);
        }
        if (leaf.type() instanceof Scalar scalar && scalar.isIntegral()) {
            return new IntegerReader((LongVector) vector, scalar, leaf.declared());
        }
        return new ConvertingReader(vector, leaf.declared() || leaf.type() instanceof DecimalType);
    }

    private static class ConvertingReader extends ValueReader {
        final boolean converts;

        ConvertingReader(Vector vector, boolean converts) {
            super(vector);
            this.converts = converts;
        }

        @Override
        void readPresent(JsonParser parser, JsonToken token) {
            DataType type = vector().type();
            boolean textual = token == JsonToken.VALUE_STRING || (token.isNumeric() && ScalarText.isNumeric(type));
            Object value = converts && textual ? ScalarText.parse(parser.getString(), type) : null;
            if (value == null) {
                throw mismatch(parser);
            }
            vector().appendObject(value);
        }
    }

    private static final class IntegerReader extends ConvertingReader {
        private final LongVector numbers;
        private final long max;

        IntegerReader(LongVector numbers, Scalar type, boolean declared) {
            super(numbers, declared);
            this.numbers = numbers;
            this.max = ScalarText.largest(type);
        }

        @Override
        void readPresent(JsonParser parser, JsonToken token) {
            if (token == JsonToken.VALUE_NUMBER_INT
                    && (parser.getStringLength() <= NumberShape.MAX_SAFE_LONG_LENGTH
                            || parser.getNumberType() == JsonParser.NumberType.LONG)) {
                long value = parser.getLongValue();
                if (value <= max && value >= -max - 1) {
                    numbers.append(value);
                    return;
                }
            }
            super.readPresent(parser, token);
        }
    }

    private static final class DoubleReader extends ConvertingReader {
        private final DoubleVector numbers;
        private final NumberShape seen;

        DoubleReader(DoubleVector numbers, ReadPlan.Leaf leaf) {
            super(numbers, leaf.declared());
            this.seen = leaf.shape().numbers;
            this.numbers = numbers;
        }

        @Override
        void readPresent(JsonParser parser, JsonToken token) {
            if (token.isNumeric()) {
                double value = NumberShape.doubleValue(parser);
                // A declared DOUBLE takes the nearest value of any number in its range.
                if ((converts && value != 0 && Double.isFinite(value)) || seen.fitsDouble(parser, value)) {
                    numbers.append(value);
                    return;
                }
            }
            super.readPresent(parser, token);
        }
    }

    private static final class BooleanReader extends ValueReader {
        private final LongVector booleans;

        BooleanReader(LongVector booleans) {
            super(booleans);
            this.booleans = booleans;
        }

        @Override
        void readPresent(JsonParser parser, JsonToken token) {
            if (!token.isBoolean()) {
                throw mismatch(parser);
            }
            booleans.append(token == JsonToken.VALUE_TRUE ? 1 : 0);
        }
    }

    /** Under a declared STRING, any other value becomes its JSON text. */
    private static final class StringReader extends ValueReader {
        private final BytesVector strings;

        private final boolean declared;
        /** The path has numbers that are too long for any type but text. */
        private final boolean numbers;

        StringReader(BytesVector strings, ReadPlan.Leaf leaf) {
            super(strings);
            this.declared = leaf.declared();
            this.numbers = leaf.shape().count(Kind.NUMBER) > 0;
            this.strings = strings;
        }

        @Override
        void readPresent(JsonParser parser, JsonToken token) {
            if (!declared && !(numbers ? token.isNumeric() : token == JsonToken.VALUE_STRING)) {
                throw mismatch(parser);
            }
            if (token.isStructStart()) {
                strings.appendObject(Utf8.checked(jsonText(parser)));
            } else if (token != JsonToken.VALUE_STRING
                    || !(parser instanceof RowParser rows && rows.appendRawString(strings))) {
                Utf8.append(parser.getStringCharacters(), parser.getStringOffset(), parser.getStringLength(), strings);
            }
        }
    }

    /** The value that the parser is at, without spaces, and with each number exactly as it was written. */
    static String jsonText(JsonParser parser) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = TEXT.createGenerator(ObjectWriteContext.empty(), text)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    generator.writeNumber(parser.getString());
                } else {
                    generator.copyCurrentEvent(parser);
                }
            } while (!generator.streamWriteContext().inRoot() && parser.nextToken() != null);
        }
        return text.toString();
    }
}
