"""The manual names everything that exists, and quotes the figures of the shipped models."""

import re

import typer

from plugin.attention.flags import Reason
from plugin.models.bundle import DEFAULT_SCORER, DEFAULT_TAGGER, open_bundle
from server.cli.main import app
from server.sandbox.faults import Fault
from server.sandbox.styles import STYLES
from server.settings import Settings
from server.web.openapi import describe_api
from tests.support.rig import ROOT


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_reference_has_each_command_with_exactly_its_flags():
    rows = re.findall(r"^\| `chairside (\w+).*\|(.*)\|$", page("docs/reference.md"), re.MULTILINE)
    documented = {name: set(re.findall(r"--[\w-]+", flags)) for name, flags in rows}
    assert documented == {
        name: {f for p in command.params for f in (*p.opts, *p.secondary_opts) if f[:2] == "--"}
        for name, command in typer.main.get_command(app).commands.items()
    }


def test_every_setting_route_style_and_fault_is_listed():
    text = "".join(page(f"docs/{name}.md") for name in ("reference", "sandbox", "console"))
    routes = [path.replace("{", "<").replace("}", ">") for path in describe_api()["paths"]]
    assert [
        n
        for n in [*Settings.model_fields, *routes, *STYLES, *Fault, *Reason]
        if f"{n}`" not in text
    ] == []


def test_the_figures_are_those_of_the_shipped_models():
    tagger, scorer = (open_bundle(f).manifest.model for f in (DEFAULT_TAGGER, DEFAULT_SCORER))
    skills = [stage.skill for stage in scorer.stages]
    for name, figures in [
        ("docs/models.md", [*tagger.figures, *skills]),
        ("README.md", tagger.figures),
    ]:
        written = [f"{f.value:.2f} ({f.low:.2f} to {f.high:.2f})" for f in figures]
        assert [figure for figure in written if figure not in page(name)] == []


def test_links_between_pages_lead_somewhere():
    for file in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"`[^`\n]*`", "", page(file))
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            if path.endswith(".png"):
                assert (file.parent / path).is_file()
                continue
            headings = re.findall(
                r"^#+ (.*)", page(file.parent / path if path else file), re.MULTILINE
            )
            assert anchor in ["", *(h.lower().replace(" ", "-") for h in headings)], (file, anchor)
