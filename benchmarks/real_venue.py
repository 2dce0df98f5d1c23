"""`python -m benchmarks.real_venue`: where a first sync of real reviews spends time and memory."""

import tempfile
import time
from collections import Counter
from collections.abc import Callable
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from benchmarks.inference.runtimes import peak_megabytes
from plugin.adapter.credentials import Credentials
from plugin.command import run_function
from plugin.venue.records import Kind
from server.cli.venue import open_context, open_link
from server.sandbox.content import entries_from_files, populate, style_for
from server.sandbox.host import Sandbox
from server.settings import Settings, load_settings
from server.sync.once import sync_once
from server.sync.tally import Event


def main(
    file: Path,
    papers: Annotated[int | None, Option(min=1, help="Only this many of the papers.")] = None,
    copies: Annotated[int, Option(min=1, help="Submit each paper this many times.")] = 1,
) -> None:
    """Sync a sandbox that holds the file's papers and reviews, with the models of your settings."""
    spawn = get_context("spawn")
    ours, theirs = spawn.Pipe()
    spawn.Process(target=_host, args=(theirs, file, papers, copies), daemon=True).start()
    theirs.close()
    venue, url, email, password = ours.recv()
    chosen = load_settings(None).model_dump(include={"tagger", "fast_tagger", "scorer", "device"})
    spent: Counter[Kind] = Counter()

    def timed(kind: Kind, model: object, method: str) -> None:
        run: Callable[[Any], Any] = getattr(model, method)

        def measured(text: Any) -> Any:
            began, result = time.perf_counter_ns(), run(text)
            spent[kind] += time.perf_counter_ns() - began
            return result

        setattr(model, method, measured)

    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(**chosen, venue=venue, baseurl=url, data_dir=Path(folder))
        link = open_link(settings, Credentials(username=email, password=password))
        with open_context(link) as context:
            timed(Kind.TAGS, context.models.tagger, "tag")
            timed(Kind.SCORES, context.models.scorer, "score")
            began = time.perf_counter_ns()
            sync_once(context)
            whole = time.perf_counter_ns() - began
    for kind in Kind:
        count = context.tally.count(Event.ANALYSED, kind)
        print(f"{kind}: {count:,} items, {spent[kind] / 1e9 / max(1, count):.2f} s each")
    print(f"{whole / 1e9:.0f} s, {spent.total() / whole:.0%} in inference, {peak_megabytes()} MB")


def _host(pipe: Connection, file: Path, papers: int | None, copies: int) -> None:
    """In a process of its own, the sandbox takes none of the memory that is measured."""
    entries = entries_from_files([file])[:papers]
    with Sandbox(style_for(entries)) as sandbox:
        populate(sandbox.venue, entries * copies)
        account = sandbox.venue.service
        pipe.send((sandbox.venue.id, sandbox.url, account.email, account.password))
        pipe.poll(None)


if __name__ == "__main__":
    run_function(main, "python -m benchmarks.real_venue")
