package dev.unfurl.format.json.read;

import dev.unfurl.error.RequestLimit;
import dev.unfurl.format.json.frame.JsonSource;
import dev.unfurl.format.json.frame.RowParser;
import dev.unfurl.format.json.frame.Utf8;
import dev.unfurl.type.MixedKinds;
import dev.unfurl.value.CompactJson;
import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.Swar;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads any value as its compact JSON. The parser only checks an array or object, whose bytes are then copied. */
final class VariantReader extends ValueReader {
    private final BytesVector values;
    private final JsonSource source;
    private final boolean takesNumbers;

    /** @param inferred what the data has shown, or null if the caller gave the type */
    VariantReader(BytesVector values, @Nullable MixedKinds inferred, JsonSource source) {
        super(values);
        this.values = values;
        this.source = source;
        // The first number takes the order away from the values, so the plan must be checked again.
        this.takesNumbers = inferred == null || inferred.numbers();
    }

    @Override
    void readPresent(JsonParser parser, JsonToken token) {
        if (token.isNumeric() && !takesNumbers) {
            throw mismatch(parser);
        }
        if (token == JsonToken.VALUE_STRING) {
            values.appendObject(CompactJson.quote(Utf8.checked(parser.getString())));
        } else if (token == JsonToken.VALUE_NUMBER_FLOAT && parser.isNaN()) {
            values.appendObject(CompactJson.copy(parser));
        } else if (token.isScalarValue()) {
            Utf8.append(parser.getStringCharacters(), parser.getStringOffset(), parser.getStringLength(), values);
        } else if (parser instanceof RowParser rows) {
            copyNested(rows);
        } else {
            // Under parseJson the value is not one run of bytes, since strings in it may stand for more JSON.
            String json = Utf8.checked(CompactJson.copy(parser));
            byte[] text = json.getBytes(StandardCharsets.UTF_8);
            // A row's parser refuses a value that is too deep.
            try (JsonParser check = source.rowParser(text, text.length, 0)) {
                check.nextToken();
                check.skipChildren();
            }
            values.appendObject(json);
        }
    }

    private void copyNested(RowParser parser) {
        byte[] text = parser.text();
        int from = parser.position() - 1;
        boolean finite = true;
        for (int open = 1; open > 0; ) {
            JsonToken token = parser.nextToken();
            finite &= !parser.isNaN();
            if (token.isStructStart()) {
                source.context().limits().check(RequestLimit.DATA_DEPTH, ++open, source.origin());
            } else if (token.isStructEnd()) {
                open--;
            }
        }
        int end = parser.position();
        if (finite && isPlain(text, from, end)) {
            values.append(text, from, end - from);
            return;
        }
        int start = values.makeRoom(end - from);
        int stripped = CompactJson.strip(text, from, end, values.bytes(), start);
        if (stripped >= 0) {
            values.endValue(stripped);
            return;
        }
        try (JsonParser again = source.rowParser(Arrays.copyOfRange(text, from, end), end - from, 0)) {
            again.nextToken();
            values.appendObject(Utf8.checked(CompactJson.copy(again)));
        }
    }

    /** Whether the text is ASCII with no space and no escape, and so is compact already. */
    private static boolean isPlain(byte[] text, int from, int end) {
        long found = end - from < Long.BYTES ? 1 : 0;
        for (int at = from; at < end && found == 0; at += Long.BYTES) {
            long word = Swar.get(text, Math.min(at, end - Long.BYTES));
            found = Swar.flagBelow(word, '!') | Swar.flag(word, '\\') | (word & ~Swar.LOW_BITS);
        }
        return found == 0;
    }
}
