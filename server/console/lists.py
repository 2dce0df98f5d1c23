"""What every list has: a question, columns, and a page of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, false, or_, true

from plugin.adapter.convert import storable
from plugin.errors import InputError
from server.store.sight import Condition

PAGE_SIZE = 50
MAX_SEARCH_CHARS = 200
Row = dict[str, Any]


class Status(StrEnum):
    OPEN = "open"
    HANDLED = "handled"
    ALL = "all"

    def admits(self, is_handled: bool) -> bool:
        return self is Status.ALL or is_handled == (self is Status.HANDLED)


@dataclass(frozen=True)
class Question:
    """`sort` is a column's key, after a minus for descending. A page of None is every row."""

    search: str = ""
    sort: str = ""
    page: int | None = None
    reason: str = ""
    status: Status = Status.ALL
    count: int = 50

    def __post_init__(self) -> None:
        if len(self.search) > MAX_SEARCH_CHARS:
            raise InputError(f"A search has at most {MAX_SEARCH_CHARS} characters. Shorten it.")

    @property
    def window(self) -> slice:
        return (
            slice((self.page - 1) * PAGE_SIZE, self.page * PAGE_SIZE) if self.page else slice(None)
        )

    def sorting(self, keys: Sequence[str]) -> tuple[str, bool]:
        """Give the key, which is the first by default, and whether it descends."""
        key = self.sort.removeprefix("-") or keys[0]
        if key not in keys:
            raise InputError(f"This list cannot be sorted that way. Choose from {', '.join(keys)}.")
        return key, self.sort.startswith("-")

    def paged(
        self, query: Select[Any], keys: Mapping[str, ColumnElement[Any]], *ties: ColumnElement[Any]
    ) -> Select[Any]:
        key, descending = self.sorting(list(keys))
        first = keys[key].desc() if descending else keys[key].asc()
        query = query.order_by(first.nulls_last(), *ties)
        return query.slice(self.window.start, self.window.stop) if self.page else query

    def matches(self, papers: FromClause) -> Condition:
        """A paper matches by its number, or by having every word in its title."""
        search = storable(self.search).strip().casefold()
        found: Condition = true()
        for word in search.split():
            found &= papers.c.searched.contains(word, autoescape=True)
        is_number = search.isdecimal() and len(search) < 10
        return or_(found, papers.c.number == int(search) if is_number else false())


@dataclass(frozen=True)
class Sheet:
    """`columns` gives each key of a row that is exported its heading. `counts` goes by reason."""

    columns: Mapping[str, str]
    rows: Sequence[Row]
    total: int
    counts: Mapping[str, int] = field(default_factory=dict)
