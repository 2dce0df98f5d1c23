"""`chairside check`"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from plugin.adapter.credentials import Credentials
from plugin.counting import counted
from plugin.errors import ChairsideError
from plugin.models.scorer import Scorer
from plugin.models.tagger import Tagger
from plugin.notes.audience import tag_audience
from plugin.venue.layout import Layout
from plugin.venue.records import Kind
from server.cli.terminal import show
from server.models import Models
from server.settings import Settings
from server.sync.link import VenueLink, check_opt_out_field, connect
from server.sync.plan import reason_to_skip


class _Report:
    def __init__(self) -> None:
        self.failures = 0

    def say(self, topic: str, text: str, verdict: str = "ok") -> None:
        show(f"{verdict:<5} {topic:<10} {text}")

    @contextmanager
    def step(self, topic: str) -> Iterator[None]:
        try:
            yield
        except ChairsideError as error:
            self.failures += 1
            self.say(topic, str(error), "FAIL")


def run_checks(settings: Settings) -> None:
    report = _Report()
    with report.step("login"):
        credentials = Credentials.from_environment()
        connection = connect(settings, credentials)
        report.say("login", f"{connection.profile()} at {settings.baseurl}")
        if not credentials.has_password:
            report.say("login", "A token cannot be renewed. Set a password for `serve`.", "note")
        with report.step("venue"):
            _check_venue(report, VenueLink(settings, connection))
    (_check_workers if settings.broker_url else _check_models)(report, settings)
    switches = (f"{kind} {'on' if settings.posts(kind) else 'off'}" for kind in Kind)
    report.say("posting", ", ".join(switches))
    if report.failures:
        raise ChairsideError(
            f"{counted(report.failures, 'check')} failed. Each line gives the fix."
        )


def describe_forms(layout: Layout) -> str:
    descriptions = []
    for form in layout.forms:
        scale = " from {:g} to {:g}".format(*form.scale) if form.scale else ""
        descriptions.append(
            f"{form.name} (prose: {', '.join(form.prose) or 'none'}; "
            f"rating: {form.rating_field or 'none'}{scale})"
        )
    return ", ".join(descriptions) or "no review stage yet; it is picked up once there is one"


def _check_venue(report: _Report, link: VenueLink) -> None:
    layout, settings, conflicts = link.layout, link.settings, link.account.authored
    report.say("role", f"program chair of {layout.venue}")
    has_prose = any(form.prose for form in layout.forms)
    report.say("forms", describe_forms(layout), "ok" if has_prose else "note")
    with report.step("opt-out"):
        check_opt_out_field(settings.opt_out_field, layout)
    counts, skipped = Counter[str](), Counter[str]()
    for thread in link.reader.threads():
        counts["note"] += sum(not note.deleted for note in thread.own_notes)
        if paper := thread.submission:
            if reason := reason_to_skip(paper, settings, conflicts):
                skipped[reason] += 1
                continue
            counts.update(paper=1, PDF=bool(paper.pdf))
            for review in thread.reviews:
                taggable = review.prose and tag_audience(review, paper, layout)
                counts["review" if taggable else "closed"] += 1
    covered = ", ".join(counted(counts[noun], noun) for noun in ("paper", "PDF", "review"))
    report.say("counts", f"{covered} to annotate; {counted(counts['note'], 'note')} posted")
    for reason, count in skipped.items():
        report.say("skipped", f"{counted(count, 'paper')}: {reason}", "note")
    if counts["closed"]:
        text = f"{counted(counts['closed'], 'review')}: no prose that all program chairs can read"
        report.say("skipped", text, "note")
    if conflicts:
        numbers = ", ".join(map(str, sorted(conflicts)))
        advice = "Use an account that wrote none, or these go without annotations"
        report.say("conflicts", f"This account is an author. {advice}: paper {numbers}.", "note")
    else:
        report.say("conflicts", "this account wrote none of the papers")


def _check_models(report: _Report, settings: Settings) -> None:
    with report.step("tagger"):
        tagger = Tagger(settings.tagger, settings.device, settings.fast_tagger)
        report.say("tagger", f"{tagger.version} on {tagger.provider} as {tagger.precision}")
    with report.step("scorer"):
        scorer = Scorer(settings.scorer, settings.device)
        validated = ", ".join(dict.fromkeys(s.name for s in scorer.spec.stages if s.validated))
        text = f"{scorer.version} on {scorer.provider}; validated aspects: {validated or 'none'}"
        report.say("scorer", text, "ok" if validated else "note")


def _check_workers(report: _Report, settings: Settings) -> None:
    with report.step("workers"):
        models = Models.load(settings)
        for model in (models.tagger, models.scorer):
            report.say("workers", f"{model.version} on {model.provider}")
