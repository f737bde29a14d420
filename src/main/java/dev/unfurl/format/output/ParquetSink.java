package dev.unfurl.format.output;

import dev.unfurl.type.DataType.StructType;
import java.nio.file.Path;

/** An output that is a Parquet file, which the engine writes by itself. It names columns and fields by position. */
public non-sealed interface ParquetSink extends EncodedOutput {
    StructType schema();

    Path file();

    /** Any thread calls this as rows are written. It throws once the result is past a limit. */
    void wrote(int rows);
}
