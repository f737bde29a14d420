package dev.unfurl.format.json.frame;

import dev.unfurl.error.ErrorCode;
import dev.unfurl.error.Origin;
import dev.unfurl.error.RequestLimit;
import dev.unfurl.error.RequestLimits;
import dev.unfurl.error.UnfurlException;
import dev.unfurl.format.input.Uploads;
import dev.unfurl.runtime.RequestContext;
import dev.unfurl.runtime.Spool;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** JSON text from a request or an uploaded file. It also builds the errors that point into that text. */
public final class JsonSource {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final int DOCUMENT_DEPTH = 1000;

    /** The parser keeps an object for each open level, even of a value that is skipped. */
    private static final int MAX_SKIPPED_DEPTH = 100_000;

    private static final Map<Integer, JsonFactory> FACTORIES = new ConcurrentHashMap<>();

    private final Spool bytes;
    private final @Nullable String file;
    private final Origin origin;
    private final RequestContext context;
    private final long start;

    private JsonSource(Spool bytes, @Nullable String file, Origin origin, RequestContext context) {
        this.bytes = bytes;
        this.file = file;
        this.origin = origin;
        this.context = context;
        byte[] first = new byte[BYTE_ORDER_MARK.length];
        bytes.read(0, first, 0, (int) Math.min(first.length, bytes.size()));
        this.start = Arrays.equals(first, BYTE_ORDER_MARK) ? first.length : 0;
    }

    public static JsonSource request(Spool bytes, RequestContext context) {
        return new JsonSource(bytes, null, Origin.REQUEST, context);
    }

    public static JsonSource file(Spool bytes, String name, Origin origin, RequestContext context) {
        return new JsonSource(bytes, name, origin, context);
    }

    /** A copy of the text, in which each value is on the same line. */
    public JsonSource withBytes(Spool copy) {
        return new JsonSource(copy, file, origin, context);
    }

    public Spool bytes() {
        return bytes;
    }

    /** Null for a request. */
    public @Nullable String fileName() {
        return file;
    }

    public long start() {
        return start;
    }

    public RequestContext context() {
        return context;
    }

    public Origin origin() {
        return origin;
    }

    public JsonParser documentParser(InputStream input) {
        return factory(file == null ? DOCUMENT_DEPTH : MAX_SKIPPED_DEPTH)
                .createParser(ObjectReadContext.empty(), input);
    }

    /** @param enclosing how many levels of the text are not part of a column's value */
    public JsonParser rowParser(byte[] text, int length, int enclosing) {
        int depth = (int) context.limits().of(RequestLimit.DATA_DEPTH) + enclosing;
        return factory(depth).createParser(ObjectReadContext.empty(), text, 0, length);
    }

    /** For a dataset's rows, of which only the parts that are read count toward the limit on depth. Its locations count from {@code from}. */
    JsonParser segmentParser(byte[] text, int from, int length) {
        return factory(MAX_SKIPPED_DEPTH).createParser(ObjectReadContext.empty(), text, from, length);
    }

    /** The same for a whole segment, whose first byte stands for the one at {@code offset} in the source. */
    JsonParser segmentParser(byte[] text, long offset) {
        return ((RowParser) segmentParser(text, 0, text.length))
                .copyOf(context.scratch().numberOf(bytes), offset);
    }

    private JsonFactory factory(int depth) {
        return FACTORIES.computeIfAbsent(
                depth,
                maxDepth -> new RowParser.Factory(JsonFactory.builder()
                        .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
                        .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                        // Python writes a bare NaN into its JSON, and Spark reads it.
                        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(maxDepth)
                                .maxStringLength(Integer.MAX_VALUE)
                                .maxNumberLength(Integer.MAX_VALUE)
                                .maxNameLength(Integer.MAX_VALUE)
                                .build())));
    }

    /**
     * Limits the size of the JSON around the rows in a request, which is held as a tree. In a file it is only skipped.
     */
    void checkEnvelopeSize(long size) {
        if (file == null) {
            context.limits().check(RequestLimit.PLAN_SIZE, size, origin);
        }
    }

    /** A value that does not fit. A request names it by pointer, a file by line. */
    public UnfurlException invalid(Origin pointer, long offset, String path, String cause) {
        return file == null
                ? ErrorCode.INVALID_DATA.at(pointer, cause)
                : invalidLine(bytes.lineAt(offset), at(path, cause));
    }

    /** The same in words alone, for a row that is rejected. */
    public String detail(long offset, String path, String cause) {
        return file == null
                ? at(path, cause)
                : invalid(origin, offset, path, cause).detail();
    }

    private static String at(String path, String cause) {
        return path.isEmpty() ? cause : "at " + path + ": " + cause;
    }

    public UnfurlException malformed(long offset, String cause) {
        return invalidLine(bytes.lineAt(offset), cause);
    }

    /** A fault at one byte, which is shown by its line, its column and the text around it. */
    UnfurlException syntaxError(long offset, String cause) {
        return malformed(offset, cause + " " + SyntaxErrors.place(bytes, start, offset));
    }

    /**
     * Explains a failure to parse. Only a piece of the text was being parsed, and an earlier fault may have misplaced
     * that piece, so this finds the first fault by parsing from the start.
     */
    public UnfurlException malformed(JacksonException failure, Origin where) {
        RequestLimits limits = context.limits();
        if (failure instanceof StreamConstraintsException) {
            return limits.exceeded(RequestLimit.DATA_DEPTH, where);
        }
        long valueStart = start;
        boolean sequence = false;
        try (JsonParser parser = documentParser(bytes.input(start))) {
            while (parser.nextToken() != null) {
                context.deadline().check();
                valueStart = start + parser.currentTokenLocation().getByteOffset();
                try {
                    parser.skipChildren();
                } catch (JacksonException inside) {
                    // The parser notices an unfinished line only on the next line, so stay on the value's first.
                    long last = sequence ? SyntaxErrors.lineEnd(bytes, valueStart) : bytes.size();
                    return describe(inside, Math.min(offsetOf(inside), last));
                }
                sequence = file != null;
            }
        } catch (JacksonException between) {
            return describe(between, offsetOf(between));
        }
        return describe(failure, valueStart);
    }

    private long offsetOf(JacksonException failure) {
        long offset = failure.getLocation() == null ? 0 : failure.getLocation().getByteOffset();
        return SyntaxErrors.isCutOff(failure)
                ? SyntaxErrors.textEnd(bytes, start)
                : Math.clamp(start + offset, start, bytes.size());
    }

    private UnfurlException describe(JacksonException failure, long offset) {
        if (failure instanceof StreamConstraintsException) {
            return context.limits().exceeded(RequestLimit.DATA_DEPTH, origin);
        }
        return syntaxError(offset, causeOf(failure));
    }

    String causeOf(JacksonException failure) {
        if (failure instanceof StreamConstraintsException) {
            return context.limits().exceeded(RequestLimit.DATA_DEPTH, origin).detail();
        }
        String cause = SyntaxErrors.cause(failure);
        if (cause.contains("UTF-8") || cause.contains("code 0)")) {
            return file == null ? "The text is not UTF-8." : Uploads.NOT_UTF_8;
        }
        return cause;
    }

    private UnfurlException invalidLine(long line, String cause) {
        return file == null
                ? ErrorCode.MALFORMED_REQUEST.because("The request, line " + line + ": " + cause)
                : Uploads.invalid(file, origin, line, cause);
    }
}
