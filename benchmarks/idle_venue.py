"""`python -m benchmarks.idle_venue`: what a large, fully annotated venue costs while idle."""

import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from plugin.adapter.credentials import Credentials
from plugin.command import run_function
from server.cli.venue import open_database, open_link
from server.models import Models
from server.sandbox.host import Sandbox
from server.sandbox.styles import STYLES
from server.settings import Settings
from server.sync.context import Context
from server.sync.once import sync_once
from server.sync.service import SyncService
from server.sync.tally import Event


def main(papers: int = 10_000, reviews_each: int = 4) -> None:
    """Annotate a venue of made-up one-line papers and reviews, then time a pass and a poll."""
    with Sandbox(STYLES["default"]) as sandbox, tempfile.TemporaryDirectory() as folder:
        venue, requests = sandbox.venue, sandbox.faults.requests
        for number in range(papers):
            paper = venue.add_paper(f"Paper {number}", "A made-up abstract.")
            for _ in range(reviews_each):
                venue.add_review(paper, {"review": "The proof is unclear."})
        settings = Settings(
            venue=venue.id, baseurl=sandbox.url, post_scores=True, data_dir=Path(folder)
        )
        account = Credentials(username=venue.service.email, password=venue.service.password)
        with closing(open_database(settings)) as database:
            context = Context(open_link(settings, account), database, Models.load(settings))
            service = SyncService(context)

            def measure(name: str, step: Callable[[], None]) -> None:
                requests.clear()
                analysed, start = context.tally.count(Event.ANALYSED), time.perf_counter()
                step()
                posts = sum(count for route, count in requests.items() if route.startswith("POST"))
                print(
                    f"{name}: {time.perf_counter() - start:.2f} s, {requests.total()} requests, "
                    f"{posts} posts, {context.tally.count(Event.ANALYSED) - analysed} inferences, "
                    f"{context.jobs.count_due()} jobs left",
                    flush=True,
                )

            measure("First sync", lambda: sync_once(context))
            measure("Idle full pass", service.cycle)
            measure("Idle poll", service.cycle)


if __name__ == "__main__":
    run_function(main, "python -m benchmarks.idle_venue")
