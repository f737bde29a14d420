package dev.unfurl.function.call;

import dev.unfurl.error.Origin;
import dev.unfurl.type.DataType;
import dev.unfurl.value.Variant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place where the SQL calls back into Java, a vector of rows at a time. Parameters and result may be of any type,
 * nested ones too. The body is made when the plan is, so it can hold a compiled pattern; several threads share it.
 *
 * @param origin given to an error that the body throws without one
 * @param strict a null argument gives null, and the body is not called
 */
public record JavaCall(List<DataType> parameters, DataType result, Origin origin, boolean strict, Body body) {
    @FunctionalInterface
    public interface Body {
        /** Returns a value held as {@link DataType} says. Any Number will do for a Long or a Double. */
        @Nullable
        Object apply(Row arguments);
    }

    /** One row's arguments. */
    public interface Row {
        boolean isNull(int index);

        boolean getBoolean(int index);

        long getLong(int index);

        double getDouble(int index);

        String getString(int index);

        /** A BINARY, or a STRING as UTF-8. */
        byte[] getBytes(int index);

        /** A view, which lasts only until the body returns. */
        Variant getVariant(int index);

        /** Any argument, held as {@link DataType} says. */
        @Nullable
        Object get(int index);

        /** When the request began to run, in microseconds from the start of 1970. */
        long startedAt();

        /** Throws once the request is past its deadline or abandoned. A loop of unbounded length must call it. */
        void checkpoint();

        /** Call before building a value: throws if it, or this vector's values together, would be past a limit. */
        void reserve(long bytes);
    }
}
