"""`chairside screen` and `report`: the console's lists, as the signed-in account may see them."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from plugin.counting import counted
from plugin.errors import InputError
from plugin.models.base import scorer_spec
from plugin.models.bundle import open_scorer
from server.cli.terminal import show
from server.cli.venue import open_database, open_link
from server.console.flags import list_checks, list_review_flags
from server.console.lists import Question, Sheet
from server.console.papers import list_papers
from server.console.screening import screen
from server.console.spreadsheets import WRITERS
from server.console.training_data import corrections_file
from server.settings import Settings
from server.store.catalog import Catalog
from server.store.view import View

_WIDEST_CELL = 70


@dataclass(frozen=True)
class Output:
    file: Path | None
    as_json: bool


def run_screen(settings: Settings, question: Question, checks: bool, output: Output) -> None:
    with _opened(settings, output.file, *WRITERS) as view:
        if checks:
            _give(list_checks(view, question), output)
            return
        bundle = open_scorer(settings.scorer)
        found = screen(view, question, scorer_spec(bundle), bundle.manifest.version)
        _give(found.sheet, output)
        for line in filter(None, (found.caveat, found.agreement)):
            print(line, file=sys.stderr)


def run_report(settings: Settings, question: Question, papers: bool, output: Output) -> None:
    with _opened(settings, output.file, *WRITERS) as view:
        _give((list_papers if papers else list_review_flags)(view, question), output)


def save_corrections(settings: Settings, file: Path) -> None:
    with _opened(settings, file, "json") as view:
        _write_private(file, corrections_file(view))
    show(f"To learn from them: python -m training.pragtag --corrections {file}")


@contextmanager
def _opened(settings: Settings, file: Path | None, *endings: str) -> Iterator[View]:
    if file and (file.exists() or file.suffix.lower()[1:] not in endings):
        raise InputError(f"Name a new file that ends in .{' or .'.join(endings)}, not {file}.")
    account = open_link(settings).account
    with closing(open_database(settings)) as database:
        Catalog(database, settings.venue, settings).refresh_lists()
        view = View(database, settings.venue, account)
        if not view.count_papers():
            raise InputError(f"No paper of {settings.venue} is stored. Run `chairside sync` first.")
        yield view


def _give(sheet: Sheet, output: Output) -> None:
    if output.file:
        _write_private(output.file, WRITERS[output.file.suffix.lower()[1:]](sheet))
        print(f"Wrote {counted(sheet.total, 'row')} to {output.file}.", file=sys.stderr)
    elif output.as_json:
        for row in sheet.rows:
            print(json.dumps({key: row[key] for key in sheet.columns}))
    elif not sheet.rows:
        show("Nothing is listed.")
    else:
        rows = ([_cell(row[key]) for key in sheet.columns] for row in sheet.rows)
        lines = [list(sheet.columns.values()), *rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        show("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))


def _cell(value: object) -> str:
    text = f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
    text = " ".join(text.split())
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 1]}…"


def _write_private(file: Path, content: bytes) -> None:
    with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as opened:
        opened.write(content)
