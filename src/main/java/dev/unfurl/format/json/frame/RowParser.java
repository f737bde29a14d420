package dev.unfurl.format.json.frame;

import dev.unfurl.vector.BytesVector;
import dev.unfurl.vector.Swar;
import dev.unfurl.vector.TextReference;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.IOContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonFactoryBuilder;
import tools.jackson.core.json.UTF8StreamJsonParser;
import tools.jackson.core.sym.ByteQuadsCanonicalizer;

/**
 * Jackson's parser, over rows that are all in one array. It adds a way to take a string as the bytes that the caller
 * sent, where decoding it would only give the same bytes again.
 */
public final class RowParser extends UTF8StreamJsonParser {
    /** Makes a {@link RowParser} for any array of bytes. */
    static final class Factory extends JsonFactory {
        private static final long serialVersionUID = 1;

        Factory(JsonFactoryBuilder settings) {
            super(settings);
        }

        @Override
        protected JsonParser _createParser(ObjectReadContext reading, IOContext io, byte[] text, int from, int length) {
            return new RowParser(
                    reading,
                    io,
                    _streamReadFeatures,
                    _formatReadFeatures,
                    _byteSymbolCanonicalizer.makeChild(_factoryFeatures),
                    text,
                    from,
                    from + length);
        }
    }

    /** The number by which a {@link TextReference} names the spool that the text is a copy of. Negative if none can. */
    private int spool = -1;

    /** Where in that spool the text's first byte is. */
    private long offset;

    private boolean sawEscape;
    private boolean sawSurrogate;

    private RowParser(
            ObjectReadContext reading,
            IOContext io,
            int features,
            int formatFeatures,
            ByteQuadsCanonicalizer names,
            byte[] text,
            int from,
            int end) {
        super(reading, io, features, formatFeatures, null, names, text, from, end, 0, false);
    }

    RowParser copyOf(int spoolNumber, long offsetInSpool) {
        spool = spoolNumber;
        offset = offsetInSpool;
        return this;
    }

    public byte[] text() {
        return _inputBuffer;
    }

    /** Where in the text the parser will read next. */
    public int position() {
        return _inputPtr;
    }

    /** Appends the string that the parser is at. Returns false, and appends nothing, if it must be decoded. */
    public boolean appendRawString(BytesVector target) {
        if (!_tokenIncomplete) {
            return false;
        }
        int start = _inputPtr;
        boolean mayRefer = target.takesReferences() && spool >= 0;
        if (!passPlainString() && !passOtherString(start, mayRefer)) {
            _inputPtr = start;
            _tokenIncomplete = true;
            return false;
        }
        int length = _inputPtr - 1 - start;
        if (mayRefer && length > TextReference.SIZE) {
            TextReference.append(spool, offset + start, length, target);
        } else {
            target.append(_inputBuffer, start, length);
        }
        return true;
    }

    /** Has Jackson check the rest of a string. Returns whether the string's bytes can stand for it. */
    private boolean passOtherString(int start, boolean mayRefer) {
        int rest = _inputPtr;
        if (!mayRefer && rest < _inputEnd && _inputBuffer[rest] == '\\') {
            return false;
        }
        sawEscape = false;
        sawSurrogate = false;
        super._skipString();
        boolean refers = mayRefer && _inputPtr - 1 - start > TextReference.SIZE;
        return (refers || !sawEscape) && !sawSurrogate && !Utf8.mayBeMalformed(_inputBuffer, rest, _inputPtr);
    }

    @Override
    protected void _skipString() {
        if (!passPlainString()) {
            super._skipString();
        }
    }

    /** Moves past printable ASCII, eight bytes at a time. Returns true, past the quote, if that was the whole string. */
    private boolean passPlainString() {
        byte[] text = _inputBuffer;
        int at = _inputPtr;
        for (; at <= _inputEnd - Long.BYTES; at += Long.BYTES) {
            long word = Swar.get(text, at);
            long special = Swar.flagEscaped(word) | (word & ~Swar.LOW_BITS);
            if (special != 0) {
                at += Long.numberOfTrailingZeros(special) / Byte.SIZE;
                _tokenIncomplete = text[at] != '"';
                _inputPtr = _tokenIncomplete ? at : at + 1;
                return !_tokenIncomplete;
            }
        }
        _inputPtr = at;
        return false;
    }

    @Override
    protected char _decodeEscaped() {
        char unit = super._decodeEscaped();
        sawEscape = true;
        sawSurrogate |= Character.isSurrogate(unit);
        return unit;
    }
}
