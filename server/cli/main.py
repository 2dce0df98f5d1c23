"""The commands and their options. Imports are late, so that `--help` answers at once."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plugin.command import new_app, run_app
from plugin.errors import InputError

if TYPE_CHECKING:
    from server.settings import Settings

app = new_app("Tag review sentences and predict aspect scores, from files or on OpenReview.")

Files = Annotated[list[Path], Argument(metavar="FILE", help="What to read; - is standard input.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Model = Annotated[Path | None, Option(help="A bundle from `python -m export`.")]
Device = Annotated[str | None, Option(help="auto, cpu or cuda.")]
Config = Annotated[
    Path | None, Option(envvar="CHAIRSIDE_CONFIG", help="Settings file; chairside.toml if present.")
]
Venue = Annotated[str | None, Option(help="The venue's id, such as ICLR.cc/2030/Conference.")]
Baseurl = Annotated[str | None, Option(help="The address of OpenReview's API v2.")]
Out = Annotated[Path | None, Option(help="Write a new .csv or .xlsx file instead of printing.")]
Search = Annotated[str, Option(help="Words of a title, or a paper's number.")]
Sort = Annotated[str, Option(help="A column's key, as in --json; after a minus, descending.")]
OneFlag = Annotated[str, Option(help="Only flags of this kind; see docs/console.md.")]
Handled = Annotated[bool, Option("--handled", help="Also list what has been handled.")]
Port = Annotated[int | None, Option(help="The port to listen on; 0 picks a free one.")]


def _settings(config: Path | None, **flags: object) -> "Settings":
    from server.logs import configure_logging
    from server.settings import load_settings

    configure_logging(structured=False)
    settings = load_settings(config, **flags)
    if "venue" in flags and not settings.venue:
        raise InputError("No venue is named. Give --venue ID, or run `chairside setup` first.")
    return settings


@app.command()
def demo(
    more: Annotated[list[Path] | None, Argument(hidden=True, metavar="FILE")] = None,
    data: Annotated[
        list[Path] | None,
        Option(metavar="FILE...", help="Your own papers and reviews, in place of made-up ones."),
    ] = None,
    port: Port = None,
    serve: Annotated[bool, Option(help="Serve the pages once the venue is annotated.")] = True,
) -> None:
    """Annotate a sandbox venue on this machine, and show the result."""
    from server.cli.demo import run_demo

    run_demo(_settings(None), [*(data or ()), *(more or ())], port, serve)


@app.command()
def tag(
    files: Files,
    as_json: AsJson = False,
    model: Model = None,
    device: Device = None,
    config: Config = None,
    fast: Annotated[
        bool, Option("--fast", help="Use the small model alone: quicker, and more often wrong.")
    ] = False,
) -> None:
    """Tag review sentences in text, Markdown, JSON or CSV files."""
    from server.cli.files import tag_files

    tag_files(
        _settings(config, tagger=model, device=device, fast_tagger=fast or None), files, as_json
    )


@app.command()
def score(
    files: Files,
    as_json: AsJson = False,
    model: Model = None,
    device: Device = None,
    config: Config = None,
) -> None:
    """Predict aspect scores for papers in PDF, JSON or CSV files."""
    from server.cli.files import score_files

    score_files(_settings(config, scorer=model, device=device), files, as_json)


@app.command()
def extract(
    file: Annotated[Path, Argument(help="A PDF; - is standard input.")], as_json: AsJson = False
) -> None:
    """Print the text that the models would read from a PDF."""
    from server.cli.files import extract_file

    extract_file(file, as_json)


@app.command()
def setup(venue: Venue = None, baseurl: Baseurl = None, config: Config = None) -> None:
    """Write a settings file from what is found on the venue."""
    from server.cli.setup import new_file, write_settings

    file = new_file(config)
    write_settings(_settings(None, venue=venue, baseurl=baseurl), file)


@app.command()
def check(venue: Venue = None, baseurl: Baseurl = None, config: Config = None) -> None:
    """Check the login, the venue and the models. Change nothing."""
    from server.cli.check import run_checks

    run_checks(_settings(config, venue=venue, baseurl=baseurl))


@app.command()
def sync(
    venue: Venue = None,
    baseurl: Baseurl = None,
    config: Config = None,
    paper: Annotated[int | None, Option(min=1, help="Only the paper with this number.")] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what would be posted and to whom.")
    ] = False,
) -> None:
    """Bring the venue's annotations up to date, once."""
    from server.cli.dry_run import show_intentions
    from server.cli.venue import run_sync

    (show_intentions if dry_run else run_sync)(
        _settings(config, venue=venue, baseurl=baseurl), paper
    )


@app.command()
def serve(
    venue: Venue = None,
    baseurl: Baseurl = None,
    config: Config = None,
    host: Annotated[str | None, Option(help="The address to listen on.")] = None,
    port: Port = None,
) -> None:
    """Keep the annotations up to date, and serve the API and the pages."""
    from server.cli.stopping import until_stopped

    with until_stopped():
        from server.cli.venue import run_server

        run_server(_settings(config, venue=venue, baseurl=baseurl, host=host, port=port))


@app.command()
def worker(device: Device = None, config: Config = None) -> None:
    """Run the models for a server on another machine. Needs broker_url, and no credentials."""
    from server.workers.worker import run_worker

    run_worker(_settings(config, device=device))


@app.command()
def screen(
    venue: Venue = None,
    baseurl: Baseurl = None,
    config: Config = None,
    count: Annotated[int, Option(min=1, max=10**7, help="Papers on the shortlist.")] = 50,
    checks: Annotated[bool, Option("--checks", help="List the plain checks instead.")] = False,
    search: Search = "",
    sort: Sort = "",
    handled: Handled = False,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """List the lowest predicted submissions, for a human look."""
    from server.cli.lists import Output, run_screen
    from server.console.lists import Question, Status

    question = Question(search, sort, status=Status.ALL if handled else Status.OPEN, count=count)
    run_screen(
        _settings(config, venue=venue, baseurl=baseurl), question, checks, Output(out, as_json)
    )


@app.command()
def report(
    venue: Venue = None,
    baseurl: Baseurl = None,
    config: Config = None,
    papers: Annotated[bool, Option("--papers", help="List every paper instead.")] = False,
    flag: OneFlag = "",
    search: Search = "",
    sort: Sort = "",
    handled: Handled = False,
    as_json: AsJson = False,
    out: Out = None,
    corrections: Annotated[
        Path | None, Option(help="Write chairs' corrections to this new .json file instead.")
    ] = None,
) -> None:
    """List the reviews that need attention."""
    from server.cli.lists import Output, run_report, save_corrections
    from server.console.lists import Question, Status

    settings = _settings(config, venue=venue, baseurl=baseurl)
    question = Question(search, sort, reason=flag, status=Status.ALL if handled else Status.OPEN)
    if corrections:
        save_corrections(settings, corrections)
    else:
        run_report(settings, question, papers, Output(out, as_json))


@app.command()
def retract(venue: Venue = None, baseurl: Baseurl = None, config: Config = None) -> None:
    """Delete every note that Chairside posted on the venue."""
    from server.cli.venue import run_retract

    run_retract(_settings(config, venue=venue, baseurl=baseurl))


@app.command()
def corpus(
    file: Annotated[Path, Argument(help="The JSON Lines file to write.")],
    venue: Venue = None,
    baseurl: Baseurl = None,
    config: Config = None,
    pdfs: Annotated[bool, Option(help="Download the PDFs that have not been read yet.")] = True,
) -> None:
    """Save the venue's papers and review scores, to train a scorer on. Post nothing."""
    from server.cli.corpus import save_corpus

    save_corpus(_settings(config, venue=venue, baseurl=baseurl), file, pdfs)


@app.command()
def purge(venue: Venue = None, config: Config = None) -> None:
    """Remove the venue's text from local storage. Posted notes stay."""
    from server.cli.venue import run_purge

    run_purge(_settings(config, venue=venue))


@app.command()
def prepare(
    folder: Annotated[
        Path | None, Argument(help="The folder to fill; the cache by default.")
    ] = None,
    config: Config = None,
) -> None:
    """Get the models ready, here or for a machine with no network."""
    from server.cli.prepare import prepare_models

    prepare_models(_settings(config), folder)


@app.command()
def sandbox(
    data: Annotated[list[Path] | None, Argument(help="Your own papers and reviews.")] = None,
    style: Annotated[
        str, Option(help="default, neurips, iclr, icml, arr, journal, renamed or no-reviews.")
    ] = "neurips",
    fault: Annotated[
        list[str] | None, Option(help="A fault to strike at random; see docs/sandbox.md.")
    ] = None,
    fault_share: Annotated[float, Option(min=0, max=1, help="Share of requests struck.")] = 0.1,
    downloads_per_hour: Annotated[int | None, Option(min=0, help="Limit on PDF requests.")] = None,
    port: Annotated[int, Option(min=0, max=65_535, help="0 picks a free port.")] = 0,
) -> None:
    """Run a stand-in for OpenReview on this machine, to rehearse on."""
    from server.cli.sandbox import run_sandbox

    run_sandbox(data or [], style, fault or [], fault_share, downloads_per_hour, port)


def main() -> None:
    run_app(app, "chairside")
