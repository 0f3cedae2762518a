"""CSV as spreadsheets save it, read leniently and written so that no cell is a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from offlab.errors import OfflabError
from offlab.intake.text import NotTextError, decode_text

MAX_TABLE_BYTES = 20 * 2**20
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?")
_THOUSANDS = re.compile(r"[+-]?\d{1,3}([., '])\d{3}(\1\d{3})*(?!\1)[.,]\d+")

HeaderTest = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Dialect:
    delimiter: str = ","
    newline: str = "\n"
    encoding: str = "utf-8"


@dataclass
class Row:
    line: int
    cells: list[str]
    """As written, and at least as many as the header has."""

    def get(self, column: int | None) -> str:
        """The cell without surrounding space or formula guard; empty if there is no column."""
        return "" if column is None else unguard(self.cells[column].strip())


@dataclass
class Table:
    path: Path
    header: list[str]
    rows: list[Row]
    """Without empty rows, and without titles above the header."""
    dialect: Dialect

    def column(self, *names: str) -> int | None:
        """The first of these names in the header, whatever its case, spacing or punctuation."""
        keys = [key(cell) for cell in self.header]
        return next((keys.index(key(name)) for name in names if key(name) in keys), None)

    def require(self, *names: str) -> int:
        column = self.column(*names)
        if column is None:
            found = ", ".join(map(repr, self.header))
            raise OfflabError(f"{self.path} has no column {names[0]!r}. Its header is: {found}")
        return column


def key(text: str) -> str:
    """The form in which headers are compared."""
    return "".join(c for c in unicodedata.normalize("NFKC", text).casefold() if c.isalnum())


def has_any(*names: str) -> HeaderTest:
    """A header test for read_table: the row names one of these columns."""
    wanted = {key(name) for name in names}
    return lambda cells: any(key(cell) in wanted for cell in cells)


def parse_number(cell: str) -> float | None:
    """Points, with a decimal point or a decimal comma. None if the cell is anything else."""
    cell = unicodedata.normalize("NFKC", cell).strip().replace("\u2212", "-")
    if grouped := _THOUSANDS.fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def safe_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    bare = text.lstrip()
    is_formula = bare.startswith(tuple("=+-@")) and len(bare) > 1 and not _NUMBER.fullmatch(bare)
    return f"'{text}" if is_formula or text.startswith(("\t", "\r")) else text


def unguard(cell: str) -> str:
    if cell.startswith(("'=", "'+", "'-", "'@")):
        return cell[1:]
    # ="007" is how exports stop a spreadsheet from dropping leading zeros.
    return cell[2:-1] if re.fullmatch(r'="[^"]*"', cell) else cell


def format_table(rows: Iterable[Sequence[str]], dialect: Dialect | None = None) -> bytes:
    """The bytes of a CSV file in which every cell is text or a number."""
    dialect = dialect or Dialect()
    lines = []
    for row in rows:
        out = io.StringIO()
        # The writer quotes only the line ends that it uses itself, so have it use both.
        csv.writer(out, delimiter=dialect.delimiter).writerow(map(safe_cell, row))
        lines.append(out.getvalue().removesuffix("\r\n") + dialect.newline)
    return "".join(lines).encode(dialect.encoding, "replace")


def _read_text(path: Path) -> tuple[str, str]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TABLE_BYTES + 1)
        if len(data) > MAX_TABLE_BYTES:
            raise OfflabError(
                f"{path} is over the limit of {MAX_TABLE_BYTES >> 20} MiB for a table"
            )
        return decode_text(data)
    except OSError as error:
        raise OfflabError(f"cannot read {path}: {error.strerror}") from error
    except NotTextError as error:
        raise OfflabError(f"cannot read {path}: {error}. Save it as CSV.") from error


def _parse(text: str, delimiter: str) -> tuple[list[Row], str]:
    """The rows that are not empty, and the fault that ended them early, if any."""
    rows: list[Row] = []
    for strict in (True, False):
        rows, line = [], 1
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells):
                    rows.append(Row(line, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            # Text after a closing quote is harmless. An open quote swallows the rows below it.
            if "expected after" not in str(error) or reader.line_num > line:
                return rows, f"line {line}: a quotation mark is never closed, or a cell is too long"
        else:
            break
    return rows, ""


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _header_index(rows: list[Row], is_header: HeaderTest | None) -> int | None:
    """A title fills fewer cells than the header below it."""
    top = rows[:_HEADER_WITHIN]
    if is_header:
        found = [i for i, row in enumerate(top) if is_header(row.cells)]
        return max(found, key=lambda i: min(_filled(top[i]), 2), default=None)
    widest = max(map(_filled, top), default=0)
    return next((i for i, row in enumerate(top) if _filled(row) > widest * 2 / 3), None)


def _fit(sample: str, delimiter: str, is_header: HeaderTest | None) -> tuple[bool, int, int]:
    """The right separator splits every row, and leaves no quotation marks inside cells."""
    rows = _parse(sample, delimiter)[0]
    start = _header_index(rows, is_header)
    split = sum(len(row.cells) > 1 for row in rows[start:])
    stray = sum(any('"' in cell for cell in row.cells) for row in rows[start:])
    return start is not None, split - stray, len(rows[start or 0].cells) if rows else 0


def read_table(path: Path, is_header: HeaderTest | None = None) -> Table:
    """Read a table, finding its encoding, separator and header.

    If no row passes ``is_header``, the first full row is the header, so that the caller can say
    which column it lacks.
    """
    text, encoding = _read_text(path)
    delimiters = _DELIMITERS
    if hint := re.match(r'"?sep=(.)"?[^\r\n]*', text, re.IGNORECASE):
        delimiters, text = hint[1], text[hint.end() :]
    delimiter = max(delimiters, key=lambda d: _fit(text[:65536], d, is_header))
    rows, fault = _parse(text, delimiter)
    if fault or not rows:
        raise OfflabError(f"{path}: {fault or 'the file is empty'}")
    start = _header_index(rows, is_header)
    if start is None:
        start = _header_index(rows, None) or 0
    header = rows[start].cells
    body = [row for row in rows[start + 1 :] if row.cells != header]
    for row in body:
        if any(cell.strip() for cell in row.cells[len(header) :]):
            raise OfflabError(
                f"{path}: line {row.line} has {len(row.cells)} cells but the header has "
                f"{len(header)}. Put quotation marks around a cell that holds {delimiter!r}."
            )
        row.cells = (row.cells + [""] * len(header))[: len(header)]
    newline = "\r\n" if "\r\n" in text else "\n"
    return Table(path, header, body, Dialect(delimiter, newline, encoding))
