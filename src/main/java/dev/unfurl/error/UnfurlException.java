package dev.unfurl.error;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An error with a message for the caller. It has no stack trace, since it is an expected response and not a bug. */
public final class UnfurlException extends RuntimeException {
    private final ErrorCode code;
    private final Origin origin;
    private final String detail;
    private final List<String> suggestions;
    private final @Nullable Long row;
    private final @Nullable Long line;

    UnfurlException(ErrorCode code, Origin origin, String detail, List<String> suggestions) {
        this(code, origin, detail, suggestions, null, null);
    }

    private UnfurlException(
            ErrorCode code,
            Origin origin,
            String detail,
            List<String> suggestions,
            @Nullable Long row,
            @Nullable Long line) {
        super(detail, null, false, false);
        this.code = code;
        this.origin = origin;
        this.detail = detail;
        this.suggestions = suggestions;
        this.row = row;
        this.line = line;
    }

    /** Adds "Did you mean" for those candidates that are near what the caller wrote. */
    public UnfurlException suggesting(String written, Collection<String> candidates) {
        List<String> nearest = DidYouMean.nearest(written, candidates);
        return nearest.isEmpty()
                ? this
                : new UnfurlException(
                        code, origin, detail + " Did you mean `" + nearest.getFirst() + "`?", nearest, row, line);
    }

    /** Gives a place to an error that was made without one. */
    public UnfurlException orAt(Origin place) {
        return origin.equals(Origin.REQUEST) ? new UnfurlException(code, place, detail, suggestions, row, line) : this;
    }

    /** Puts the fault down to an input row, counted from 0. The data is then at fault, even if a step met it. */
    public UnfurlException inRow(long number) {
        ErrorCode ofData = new ErrorCode(code.name(), code.status(), ErrorCode.INVALID_DATA.title());
        return new UnfurlException(ofData, origin, detail, suggestions, number, line);
    }

    /** Gives a line of a file, counted from 1, to an error that has none yet. */
    public UnfurlException orOnLine(@Nullable Long number) {
        return line == null ? new UnfurlException(code, origin, detail, suggestions, row, number) : this;
    }

    public @Nullable Long row() {
        return row;
    }

    public @Nullable Long line() {
        return line;
    }

    public ErrorCode code() {
        return code;
    }

    public Origin origin() {
        return origin;
    }

    public String detail() {
        return detail;
    }

    public List<String> suggestions() {
        return suggestions;
    }

    /** Whether a row's values can be the cause. A limit that is passed is not any one row's fault. */
    public boolean mayComeOfRow() {
        return code().status() == 422 && !code().equals(ErrorCode.LIMIT_EXCEEDED);
    }
}
