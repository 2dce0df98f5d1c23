import tomllib
from pathlib import Path

import pytest

from server.sandbox.faults import Fault
from tests.support.oracle import violations
from tests.support.rig import pdf


@pytest.fixture(autouse=True)
def configured(rig, monkeypatch):
    rig.config()
    for name, value in rig.environment().items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("style", ["renamed"])
def test_setup_writes_settings_that_work_with_scores_off(rig, chairside, bundles, monkeypatch):
    paper, review = rig.paper()
    Path("chairside.toml").unlink()
    flags = ["--venue", rig.venue.id, "--baseurl", f"{rig.sandbox.url}/"]
    assert chairside("setup", *flags).code == 0
    text = Path("chairside.toml").read_text(encoding="utf-8")
    assert tomllib.loads(text)["baseurl"] == rig.sandbox.url
    assert "Assessment (prose: review; rating: rating from 1 to 10)" in text
    assert '# opt_out_field = "no_automated_analysis"' in text
    assert rig.account.password not in text
    assert "already exists" in chairside("setup", *flags).err

    for name, folder in bundles.items():
        monkeypatch.setenv(f"CHAIRSIDE_{name.upper()}", str(folder))
    assert "post_scores is off" in chairside("sync").out
    assert (len(rig.notes(review)), rig.notes(paper)) == (1, [])


def test_check_reports_and_changes_nothing(rig, chairside):
    rig.paper(2, pdf=pdf())
    rig.paper(authors=[rig.account.profile])
    rig.venue.withdraw(rig.paper()[0])
    outcome = chairside("check")
    expected = [
        "~Service_Account1 at",
        "program chair of",
        "Official_Review (prose: review",
        "1 paper, 1 PDF, 2 reviews to annotate",
        "1 paper: withdrawn",
        "without annotations: paper 2",
        rig.models.tagger.version,
        "validated aspects: recommendation",
    ]
    assert [text for text in expected if text not in outcome.out] == []
    assert (outcome.code, rig.writes(), (rig.folder / "data").exists()) == (0, 0, False)


def test_check_gives_a_fix_for_each_failure(rig, chairside, monkeypatch):
    rig.config(tagger="nowhere")
    monkeypatch.setenv("OPENREVIEW_PASSWORD", "hunter2")
    outcome = chairside("check")
    assert (outcome.code, outcome.out.count("FAIL")) == (1, 2)
    assert "Check the username" in outcome.out
    assert "python -m export" in outcome.out
    assert "hunter2" not in outcome.out + outcome.err


@pytest.mark.parametrize("command", ["check", "sync", "serve", "retract"])
def test_an_api_v1_venue_is_an_error(rig, chairside, command):
    del rig.platform.groups[rig.venue.id]["domain"]
    outcome = chairside(command)
    assert (outcome.code, "API v1 venue" in outcome.out + outcome.err) == (1, True)


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"venue": ""}, "Give --venue"),
        ({"baseurl": ""}, "Give --baseurl"),
        ({"venue": "No/Such"}, "no venue No/Such"),
    ],
)
def test_missing_settings_name_their_fix(rig, chairside, options, says):
    rig.config(**options)
    outcome = chairside("sync")
    assert (outcome.code, says in outcome.err, "Traceback" in outcome.err) == (1, True, False)


def test_a_dry_run_shows_what_would_be_posted_and_to_whom(rig, chairside):
    _, review, gone = rig.paper(2)
    out = chairside("sync", "--dry-run").out
    assert (
        "post Submission1/Official_Review1/-/Chairside_Tags\n"
        "  readers: Program_Chairs, Submission1/Area_Chairs\n"
        "  nonreaders: Submission1/Authors\n"
        "  | **1 weakness"
    ) in out
    assert ("A sync would post 3." in out, rig.writes()) == (True, 0)
    chairside("sync")
    assert "would change nothing" in chairside("sync", "--dry-run").out
    rig.venue.edit(review, readers=[rig.venue.program_chairs])
    rig.venue.delete(gone)
    assert "would remove 1, update 1." in chairside("sync", "--dry-run", "--paper", 1).out
    assert rig.writes() == 6


def test_sync_sums_up_and_says_why_a_paper_is_skipped(rig, chairside):
    rig.paper(2)
    rig.paper()
    rig.config(exclude_papers=[2])
    assert "it is excluded" in chairside("sync", "--paper", 2).out
    assert "Analysed 2 reviews and 1 paper. Posted 3 notes," in chairside("sync").out
    assert "Posted 0 notes, updated 0, removed 0." in chairside("sync").out


def test_a_failed_item_fails_the_command_with_its_reason(rig, chairside):
    rig.paper()
    rig.faults.inject(Fault.UNAVAILABLE, "POST /notes/edits", times=5)
    outcome = chairside("sync")
    assert outcome.code == 1
    assert "Failed: paper 1, tags. Official_Review1: OpenReview answered 503" in outcome.out
    assert (chairside("sync").code, violations(rig)) == (0, [])


def test_retract_needs_no_models_and_no_database(rig, chairside):
    rig.paper(2)
    rig.sync(data_dir=rig.folder / "lost")
    rig.config(tagger="nowhere")
    assert "Removed 3 notes" in chairside("retract").out
    assert rig.notes() == []
    assert "Removed 0 notes" in chairside("retract").out


def test_one_paper_can_be_tried_after_a_retraction(rig, chairside):
    rig.paper()
    chairside("retract")
    assert "would post 2" in chairside("sync", "--dry-run").out
    assert "Posted 2 notes" in chairside("sync", "--paper", 1).out
    assert rig.context().catalog.is_retracted()


def test_purge_needs_no_login_and_leaves_the_notes(rig, chairside, monkeypatch):
    rig.paper(pdf=pdf())
    chairside("sync")
    monkeypatch.delenv("OPENREVIEW_PASSWORD")
    assert "Removed 1 paper" in chairside("purge").out
    stored = b"".join(file.read_bytes() for file in (rig.folder / "data").iterdir())
    assert (b"excellent" in stored, len(rig.notes())) == (False, 2)


def test_a_port_in_use_is_explained(rig, chairside):
    outcome = chairside("serve", "--port", rig.sandbox.url.rpartition(":")[2])
    assert (outcome.code, "choose another with --port" in outcome.err) == (1, True)


@pytest.mark.parametrize("style", ["neurips"])
def test_corpus_saves_papers_and_numbers_for_training_and_nothing_else(rig, chairside):
    from training.corpora.scored import load_scored

    [paper] = rig.paper(0, "Reviewed", pdf=pdf())
    rig.review(paper, rating=7, soundness="3 good")
    rig.venue.restrict_field(rig.review(paper, rating=4, soundness=1), "soundness", [rig.venue.id])
    rig.paper(0, "Unreviewed")
    rig.paper(title="Ours", authors=[rig.account.profile])
    rig.venue.withdraw(rig.paper(title="Withdrawn")[0])

    assert "2 papers in c.jsonl: 1 with scores, and 1 with" in chairside("corpus", "c.jsonl").out
    file = Path("c.jsonl")
    saved = {entry.paper.title: entry for entry in load_scored([file])}
    assert {title: entry.scores for title, entry in saved.items()} == {
        "Reviewed": {"recommendation": 5.5, "soundness": 3},
        "Unreviewed": {},
    }
    assert "It is excellent." in saved["Reviewed"].paper.text
    assert "baseline" not in file.read_text()
    assert (file.stat().st_mode & 0o777, rig.writes()) == (0o600, 0)
    assert "Name a new file" in chairside("corpus", "c.jsonl").err
