"""Exactly one current note, whatever happens to a paper or a review."""

import copy
import shutil
from dataclasses import replace

import pytest

from plugin.adapter.errors import PlatformError
from plugin.errors import InputError
from plugin.notes.quoting import quote
from plugin.notes.scores import HIDDEN_TEXT
from plugin.records import Paper
from plugin.venue.records import Kind
from server.sandbox.styles import STYLES
from server.sandbox.typeset import typeset
from server.sync.retract import retract
from server.sync.tally import Event
from tests.support.oracle import violations
from tests.support.rig import pdf


@pytest.mark.parametrize("style", [name for name in STYLES if name != "no-reviews"])
def test_every_kind_of_venue_is_annotated_once(rig):
    rig.paper(2, pdf=pdf(), area_chairs=[rig.venue.area_chair.profile])
    rig.paper(1, authors=[rig.venue.author_chair.profile])
    rig.sync()
    assert (len(rig.notes()), rig.writes(), violations(rig)) == (5, 10, [])
    assert rig.sync().tally.count(Event.ANALYSED) == 0
    assert rig.writes() == 10


@pytest.mark.parametrize("style", ["no-reviews"])
def test_a_venue_without_a_review_stage_gets_scores(rig):
    paper, *_ = rig.paper(0)
    rig.sync()
    assert [note["replyto"] for note in rig.notes()] == [paper["id"]]


def test_each_item_has_its_own_invitation_that_allows_one_reply_and_sends_no_mail(rig):
    paper, _ = rig.paper()
    rig.sync()
    ours = {key: i for key, i in rig.platform.invitations.items() if "Chairside" in key}
    names = ["-/Chairside_Scores", "Official_Review1/-/Chairside_Tags"]
    assert ours.keys() == {rig.venue.group(paper, name) for name in names}
    assert all(i["maxReplies"] == 1 and "process" not in i for i in ours.values())


def test_an_edited_review_updates_the_same_note(rig, database_url):
    _, review, _ = rig.paper(2)
    rig.sync(database_url=database_url)
    [before] = rig.notes(review)
    rig.venue.edit(review, {"review": "The data is unclear."})
    tally = rig.sync(database_url=database_url).tally
    assert rig.notes(review) == [before]
    assert "The data is unclear." in rig.report(review)
    assert [tally.count(e) for e in (Event.ANALYSED, Event.POSTED, Event.UPDATED)] == [1, 0, 1]


def test_hidden_text_moves_no_score_and_the_note_says_so_without_quoting_it(rig):
    plain = Paper("A paper", "The method.", "1 Introduction\n" + "The method is unclear. " * 9)
    files = [typeset(plain), typeset(replace(plain, hidden="excellent " * 9))]
    papers = [rig.venue.add_paper(plain.title, plain.abstract, file) for file in files]
    rig.sync()
    honest, sly = map(rig.report, papers)
    assert sly != honest == sly.replace(f" {quote(HIDDEN_TEXT)}", "")


def test_a_new_pdf_updates_the_same_note(rig):
    paper = rig.venue.add_paper("A paper", "The method.", pdf("excellent"))
    rig.sync()
    before = rig.report(paper)
    rig.venue.upload_pdf(paper, pdf("unclear"))
    rig.sync()
    assert rig.report(paper) != before
    assert violations(rig) == []


def test_a_new_model_updates_the_same_notes_and_drops_fields_it_cannot_back(rig):
    paper, review = rig.paper(pdf=pdf())
    rig.sync()
    assert "recommendation" in rig.notes(paper)[0]["content"]
    tagger, scorer = copy.copy(rig.models.tagger), copy.copy(rig.models.scorer)
    tagger.version, scorer.version = "tagger-new", "scorer-new"
    unskilled = [
        aspect.model_copy(update={"skill": aspect.skill.model_copy(update={"low": -0.1})})
        for aspect in scorer.spec.aspects
    ]
    scorer.spec = scorer.spec.model_copy(update={"aspects": unskilled, "longer": ()})
    rig.models = replace(rig.models, tagger=tagger, scorer=scorer)
    rig.sync()
    assert "tagger-new" in rig.report(review)
    assert rig.notes(paper)[0]["content"].keys() == {"title", "report"}
    assert (violations(rig), rig.faults.requests["GET /attachment"]) == ([], 1)


def test_a_deleted_review_loses_its_note_and_a_restored_one_gets_it_back(rig, database_url):
    paper, review = rig.paper()
    rig.sync(database_url=database_url)
    [note] = rig.notes(review)
    rig.venue.delete(review)
    catalog = rig.sync(database_url=database_url).catalog
    assert rig.notes(review) == []
    assert "proof" not in str(note)
    assert review["id"] not in catalog.load(paper["id"]).annotations
    rig.venue.restore(review)
    rig.sync(database_url=database_url)
    assert (rig.notes(review), violations(rig)) == ([note], [])


@pytest.mark.parametrize("style", ["default", "journal", "renamed"])
def test_a_withdrawn_paper_loses_its_notes_and_gets_them_back(rig):
    paper, _ = rig.paper(pdf=pdf())
    rig.sync()
    rig.venue.withdraw(paper)
    assert rig.sync().catalog.paper_ids() == set()
    assert rig.notes() == []
    rig.venue.set_status(paper, rig.venue.style.paper)
    rig.sync()
    assert (len(rig.notes(deleted=True)), violations(rig)) == (2, [])


@pytest.mark.parametrize(
    ("status", "notes"), [(None, 2), ("Rejected_Submission", 2), ("Desk_Rejected_Submission", 0)]
)
def test_decided_papers_stay_covered_and_desk_rejected_ones_do_not(rig, status, notes):
    paper, _ = rig.paper()
    rig.sync()
    rig.venue.set_status(paper, status)
    rig.sync()
    assert len(rig.notes()) == notes


def test_a_note_changed_or_deleted_by_hand_is_put_right(rig):
    paper, review = rig.paper()
    rig.sync()
    rig.venue.edit(rig.notes(review)[0], readers=["everyone"], nonreaders=[])
    rig.venue.delete(rig.notes(paper)[0])
    assert rig.sync().tally.count(Event.ANALYSED) == 0
    assert violations(rig) == []


def test_other_peoples_notes_are_never_touched(rig):
    paper, review = rig.paper()
    context = rig.sync()
    [ours] = rig.notes(review)
    place = {key: ours[key] for key in ("forum", "replyto", "readers", "writers", "content")}
    theirs = [
        rig.platform.add_note(ours["invitations"][0], {**place, "signatures": ["~Program_Chair1"]}),
        rig.platform.add_note(f"{rig.venue.id}/-/Edit", {**place, "signatures": [rig.venue.id]}),
    ]
    before = copy.deepcopy([paper, review, *theirs])
    rig.sync()
    assert retract(context.link, context.catalog) == 2
    assert [paper, review, *theirs] == before


def test_a_duplicate_that_the_platform_let_through_is_removed(rig):
    _, review = rig.paper()
    rig.sync()
    [first] = rig.notes(review)
    keys = ("forum", "replyto", "readers", "nonreaders", "writers", "signatures", "content")
    twin = rig.platform.add_note(
        first["invitations"][0], copy.deepcopy({k: first[k] for k in keys})
    )
    twin["tcdate"] += 1
    rig.sync()
    assert rig.notes(review) == [first]


def test_a_lost_database_costs_inference_and_no_post(rig):
    rig.paper(2, pdf=pdf())
    rig.sync()
    shutil.rmtree(rig.folder / "data")
    writes = rig.writes()
    assert rig.sync().tally.count(Event.ANALYSED) == 3
    assert (rig.writes(), violations(rig)) == (writes, [])


def test_a_lost_database_still_finds_a_deleted_note_to_restore(rig):
    _, review = rig.paper()
    rig.sync()
    rig.venue.delete(review)
    rig.sync()
    shutil.rmtree(rig.folder / "data")
    rig.venue.restore(review)
    rig.sync()
    assert violations(rig) == []


def test_each_switch_governs_its_own_kind_of_note(rig):
    paper, review = rig.paper()
    catalog = rig.sync(post_scores=False).catalog
    assert (len(rig.notes(review)), rig.notes(paper)) == (1, [])
    assert catalog.load(paper["id"]).annotations[paper["id"]].note_id is None
    rig.sync(post_tags=False)
    assert (rig.notes(review), len(rig.notes(paper))) == ([], 1)


def test_excluded_and_opted_out_papers_are_neither_read_nor_kept(rig):
    papers = [rig.paper(pdf=pdf())[0] for _ in range(4)]
    rig.venue.edit(papers[1], {"no_automated_analysis": "Yes"})
    rig.venue.restrict_field(papers[1], "no_automated_analysis", [rig.venue.id])
    rig.venue.edit(papers[2], {"no_automated_analysis": "No"})
    options = {"exclude_papers": [1], "opt_out_field": "no_automated_analysis"}
    context = rig.sync(**options)
    covered = {papers[2]["id"], papers[3]["id"]}
    assert {note["forum"] for note in rig.notes()} == context.catalog.paper_ids() == covered
    assert context.tally.count(Event.ANALYSED, Kind.SCORES) == 2
    rig.venue.edit(papers[2], {"no_automated_analysis": "Yes"})
    assert rig.sync(**options).catalog.paper_ids() == {papers[3]["id"]}
    assert {note["forum"] for note in rig.notes()} == {papers[3]["id"]}


def test_a_misspelt_opt_out_field_stops_the_sync(rig):
    rig.paper()
    with pytest.raises(InputError, match="Did you mean no_automated_analysis"):
        rig.sync(opt_out_field="no_automatic_analysis")
    assert rig.writes() == 0


def test_one_paper_can_be_tried_alone(rig):
    rig.paper()
    paper, _ = rig.paper()
    rig.sync(2)
    assert [note["forum"] for note in rig.notes()] == [paper["id"]] * 2
    with pytest.raises(InputError, match="no paper 9"):
        rig.sync(9)


def test_papers_that_the_account_wrote_are_left_alone(rig):
    rig.paper(authors=[rig.account.profile])
    assert rig.sync().catalog.paper_ids() == set()
    assert rig.writes() == 0


def test_an_account_without_the_role_is_an_error_and_not_an_empty_venue(rig):
    rig.account = rig.venue.area_chair
    with pytest.raises(PlatformError, match=r"not a program chair.*Add the account to"):
        rig.sync()
