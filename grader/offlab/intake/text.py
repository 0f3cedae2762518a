"""Bytes as editors and spreadsheets save them, turned into text."""

import codecs
import re
import unicodedata
from dataclasses import dataclass

from offlab.errors import OfflabError


class NotTextError(OfflabError):
    """The bytes are some other kind of file. The message says which."""


@dataclass(frozen=True)
class Source:
    """C source with LF line ends and the same line numbers as the file it came from."""

    text: str
    notes: tuple[str, ...]


# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (
    (b"%PDF", "a PDF"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"PK\x03\x04", "a zip archive, or an Office document such as .docx or .xlsx"),
    (b"\xd0\xcf\x11\xe0", "an Office document (.doc or .xls)"),
    (b"\x7fELF", "a compiled program"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
)
_LOOKALIKES = {
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"'),
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032", "'"),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad", ""),
    **dict.fromkeys("\u2028\u2029", " "),
    "\u2217": "*",
    "\u02c6": "^",
    "\u02dc": "~",
}
_COMMENT_STRING_OR_ODD = re.compile(
    r"""//(?:\\\n|[^\n])* | /\*.*?(?:\*/|\Z) | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])'
        | (?P<odd>[\u201c\u201d\u201e][^"\u201c\u201d\n]{0,500}["\u201c\u201d] | [^\x00-\x7f]
            | "(?![^"\n]*")[^\u201c\u201d\n]*[\u201c\u201d])
        | "(?:\\.|[^"\\\n])*  # never closed: skip it, or each quote in it starts a new search
    """,
    re.DOTALL | re.VERBOSE,
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("offlab-1252", _as_windows_1252)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows as a zero byte beside each ASCII character.
    even, odd = data[0:4096:2], data[1:4096:2]
    for zeros, others, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 and others.count(0) <= len(others) / 20:
            return encoding
    return None


def _decode_legacy(data: bytes) -> tuple[str, str]:
    # Misread, Shift JIS can end a comment in a backslash, which swallows the next line.
    japanese = data.decode("cp932", "replace")
    if "\ufffd" not in japanese and re.search("[\u3041-\u30fa]", japanese):
        return japanese, "cp932"
    # Byte by byte, so that a UTF-8 file with one pasted Latin-1 line keeps both.
    return data.decode("utf-8", "offlab-1252"), "cp1252"


def decode_text(data: bytes) -> tuple[str, str]:
    """Return the text, without a byte order mark, and the name of its encoding."""
    for magic, kind in _NOT_TEXT:
        if data.startswith(magic):
            raise NotTextError(f"it is {kind}, not plain text")
    if encoding := _wide_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        try:
            text = data.decode("utf-8")
            encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
        except UnicodeDecodeError:
            text, encoding = _decode_legacy(data)
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    if "\x00" in text:
        raise NotTextError("it holds binary data, not plain text")
    return text, encoding


def decode_name(name: str) -> str:
    """A file's name composed, as macOS does not store it, and free of bytes that are not UTF-8."""
    if name.isascii():
        return name
    text = name.encode("utf-8", "surrogateescape").decode("utf-8", "offlab-1252")
    return unicodedata.normalize("NFC", text)


def _plain(character: str) -> str:
    if character in _LOOKALIKES:
        return _LOOKALIKES[character]
    if unicodedata.category(character) == "Zs":
        return " "
    # Ligatures, which a PDF makes of "float", and the full-width forms of ASCII.
    if "\ufb00" <= character <= "\ufb04" or "\uff01" <= character <= "\uff5e":
        return unicodedata.normalize("NFKC", character)
    return character


def _repair(match: re.Match[str]) -> str:
    return "".join(map(_plain, match[0])) if match["odd"] else match[0]


def decode_source(data: bytes) -> Source:
    """Undo what editors and PDFs do to C. Comments and string literals are left as they are."""
    text, encoding = decode_text(data)
    notes = []
    if not encoding.startswith("utf-8"):
        notes.append(
            f"converted from {'Windows-1252' if encoding == 'cp1252' else encoding.upper()}"
        )
    text = re.sub(r"\r\r?\n|\r", "\n", text)
    repaired = text if text.isascii() else _COMMENT_STRING_OR_ODD.sub(_repair, text)
    if repaired != text:
        pairs = zip(text.split("\n"), repaired.split("\n"), strict=True)
        first = next(number for number, (old, new) in enumerate(pairs, 1) if old != new)
        notes.append(f"replaced typographic spaces, quotes or dashes, first on line {first}")
    return Source(repaired, tuple(notes))


def printable(text: str) -> str:
    """One line that cannot move a terminal's cursor or reverse the text around it."""
    return "".join(
        "\ufffd" if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") or c in _BIDI else c
        for c in text
    )


_BIDI = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
