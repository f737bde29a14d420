package dev.unfurl.format.output;

/** An output that becomes a result in some format. Other outputs only look at the rows. */
public sealed interface EncodedOutput extends Output permits ResultTable, ParquetSink {
    long rowCount();

    Content finish();
}
