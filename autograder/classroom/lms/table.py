"""A table of text, however a spreadsheet has saved it, and numbers in any locale."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from charset_normalizer import from_bytes

from autograder.errors import CourseError

MAX_BYTES = 32 * 2**20

# What spreadsheets save, the likeliest first.
_ENCODINGS = "utf_8 utf_16 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp932 gb18030 cp949 cp950 mac_roman"

Rows = list[list[str]]


def read_table(path: Path, names: Iterable[str] = ()) -> Rows:
    """The rows that hold anything. Known students' `names` tell one code page from another."""
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is over the limit of {MAX_BYTES // 2**20} MB for a gradebook.")
    data = path.read_bytes()
    letters = {letter for letter in "".join(names).lower() if not letter.isascii()}
    readings = from_bytes(data, cp_isolation=_ENCODINGS.split(), threshold=1)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or not readings:
        raise CourseError(f'{path} is a workbook, or is not text. Save it as "CSV UTF-8".')
    text = max(map(str, readings), key=lambda text: len(letters.intersection(text.lower())))
    try:
        return max((_parse(text, delimiter) for delimiter in ",;\t"), key=_regularity)
    except csv.Error as error:
        raise CourseError(f"{path} cannot be read as CSV: {error}.") from None


def _parse(text: str, delimiter: str) -> Rows:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    return [row for row in rows if any(cell.strip() for cell in row)]


def _regularity(rows: Rows) -> int:
    """The true delimiter cuts many rows into many cells, the same number in each."""
    widths = Counter(map(len, rows))
    return max(((width - 1) * count**2 for width, count in widths.items()), default=0)


def as_csv(rows: Rows) -> bytes:
    """Commas and UTF-8, which every LMS takes in every language."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_MINIMAL).writerows(rows)
    return text.getvalue().encode()


def number(text: str) -> float | None:
    """None for what is no number, and for 1,000 or 1.000, which locales read differently."""
    text = re.sub(r"[\s'’]", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    parts = re.fullmatch(r"(\d+|\d{1,3}(?:[.,]\d{3})+)(?:[.,](\d+))?", text)
    return float(f"{re.sub('[.,]', '', parts[1])}.{parts[2] or 0}") if parts else None


def heading(text: str) -> str:
    """A header cell without the case, spaces and punctuation in which people differ."""
    return re.sub(r"[\W_]", "", text).casefold()
