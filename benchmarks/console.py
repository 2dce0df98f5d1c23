"""`python -m benchmarks.console`: how long each page takes on a large venue."""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.made_up_store import fill_store
from plugin.adapter.credentials import Credentials
from plugin.command import run_function
from server.cli.venue import open_database, open_link
from server.models import Models
from server.sandbox.host import Sandbox
from server.sandbox.styles import STYLES
from server.settings import Settings
from server.sync.context import Context
from server.sync.service import SyncService
from server.web.app import create_app

_PAGES = (
    "/",
    "/papers",
    "/papers?sort=-rating&page=3",
    "/papers?q=word7&sort=title",
    "/attention",
    "/attention?flag=short&sort=-title&page=3",
    "/papers/1",
    "/try",
)
_CHAIRS_PAGES = ("/screening", "/screening?count=2000&sort=title&page=3", "/checks")
_ASSIGNED = 200
_REPEATS = 5


def main(papers: int = 20_000, folder: Path | None = None) -> None:
    """Fill a store with made-up papers and four reviews each. A --folder keeps it for next time."""
    with Sandbox(STYLES["default"]) as sandbox, tempfile.TemporaryDirectory() as scratch:
        venue = sandbox.venue
        for number in range(_ASSIGNED):
            authors = [venue.author_chair.profile] if number == 1 else []
            venue.add_paper("", "", None, authors, [venue.area_chair.profile])
        settings = Settings(venue=venue.id, baseurl=sandbox.url, data_dir=folder or Path(scratch))
        account = Credentials(username=venue.service.email, password=venue.service.password)
        with closing(open_database(settings)) as database:
            context = Context(open_link(settings, account), database, Models.load(settings))
            fill_store(context, papers)
            client = create_app(SyncService(context)).test_client()
            for person, pages in (
                (venue.author_chair, _PAGES + _CHAIRS_PAGES),
                (venue.area_chair, _PAGES),
            ):
                headers = {"Authorization": f"Bearer {sandbox.accounts.token(person)}"}
                client.get("/try", headers=headers)  # signing in asks OpenReview
                for page in pages:
                    times = []
                    for _ in range(_REPEATS):
                        start = time.perf_counter()
                        status = client.get(page, headers=headers).status
                        times.append(1000 * (time.perf_counter() - start))
                    took = f"median {statistics.median(times):3.0f} ms, worst {max(times):3.0f} ms"
                    print(f"{person.profile:<26}{page:<44}{status}, {took}", flush=True)


if __name__ == "__main__":
    run_function(main, "python -m benchmarks.console")
