package dev.unfurl.format.output;

/** Where an engine puts a result: it hands over vectors, or writes a file by itself. */
public sealed interface Output permits RowSink, EncodedOutput {
    /** Releases what a run that failed has written, if that is held outside the heap. */
    default void discard() {}
}
