"""Rows of a CSV file, whatever its delimiter and whatever stands above its header."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from operator import eq

from plugin.errors import InputError
from plugin.files.fields import NOT_REVIEW_TEXT, REVIEW_TEXT, field_key, standard_name
from plugin.limits import MAX_FILE_BYTES

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 20

csv.field_size_limit(MAX_FILE_BYTES)


def find_header(text: str) -> tuple[int, int, str]:
    """Give the most known column names on an early line, that line's index, and its delimiter."""
    best = (0, 0, ",")
    for index, line in enumerate(islice(io.StringIO(text, newline=""), _HEADER_WITHIN_LINES)):
        for delimiter in _DELIMITERS:
            known = {*map(field_key, line.split(delimiter))} & (REVIEW_TEXT | NOT_REVIEW_TEXT)
            if len(known) > best[0]:
                best = (len(known), index, delimiter)
        if best[0] > 1:
            break
    return best


def table_rows(name: str, text: str) -> Iterator[tuple[str, dict[str, object]]]:
    known, skipped, delimiter = find_header(text)
    if not known:
        raise InputError(
            f"{name} has no header row. Name its columns: id and review for reviews, "
            "or id, title and abstract for papers."
        )
    lines = islice(io.StringIO(text, newline=""), skipped, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    where = f"{name}, line {skipped + 1}"
    try:
        header = [standard_name(cell) for cell in next(reader)]
        if twice := [column for column, count in Counter(header).items() if column and count > 1]:
            raise InputError(f"{where}: two columns are named {twice[0]}. Rename one.")
        where = f"{name}, line {skipped + reader.line_num + 1}"
        for row in reader:
            if any(cell.strip() for cell in row[len(header) :]):
                raise InputError(
                    f"{where}: more cells than the header has. "
                    f"Put quotes around text that contains {delimiter!r}."
                )
            if any(map(str.strip, row)) and not _repeats(row, header):
                yield where, {key: cell for key, cell in zip(header, row, strict=False) if key}
            where = f"{name}, line {skipped + reader.line_num + 1}"
    except csv.Error as error:
        raise InputError(f"{where}: broken quoting ({error}). Save it as CSV again.") from error


def _repeats(row: list[str], header: list[str]) -> bool:
    """Files that were joined end to end have their header again."""
    return len(row) == len(header) and all(map(eq, map(standard_name, row), header))
