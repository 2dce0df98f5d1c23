"""Who can read what, judged by the sandbox's own access rules."""

import pytest
from flask import request

from server.sandbox.platform import allows
from server.sync.tally import Event
from tests.support.oracle import violations
from tests.support.rig import pdf


def stored_bytes(rig):
    return b"".join(file.read_bytes() for file in (rig.folder / "data").iterdir())


def test_a_chair_who_is_an_author_sees_no_note_edit_or_invitation_of_that_paper(rig):
    paper, review = rig.paper(authors=[rig.venue.author_chair.profile])
    rig.sync()
    rig.venue.delete(review)
    rig.sync()
    client = rig.client(rig.venue.author_chair)
    assert [note.id for note in client.get_notes(forum=paper["id"], trash=True)] == [paper["id"]]
    assert client.get_note_edits() == []
    groups = rig.platform.identities(rig.venue.author_chair.profile)
    ours = [i for key, i in rig.platform.invitations.items() if "Chairside" in key]
    ours += rig.platform.invitation_edits
    assert [allows(entity, groups) for entity in ours] == [False] * 4


def test_a_review_released_to_everyone_keeps_its_note_among_the_chairs(rig):
    paper, review = rig.paper(area_chairs=[rig.venue.area_chair.profile])
    rig.sync()
    rig.venue.edit(review, readers=["everyone"], nonreaders=[])
    rig.sync()
    assert set(rig.notes(review)[0]["readers"]) == set(rig.venue.chairs(paper))
    assert violations(rig) == []


def test_narrowed_readers_narrow_the_note_without_inference(rig):
    _, review = rig.paper(area_chairs=[rig.venue.area_chair.profile])
    rig.sync()
    rig.venue.edit(review, readers=[rig.venue.program_chairs])
    assert rig.sync().tally.count(Event.ANALYSED) == 0
    assert rig.notes(review)[0]["readers"] == [rig.venue.program_chairs]
    assert rig.client(rig.venue.area_chair).get_note_edits() == []


def test_a_new_nonreader_of_the_review_is_one_of_the_note_and_of_its_edit(rig):
    _, review = rig.paper()
    rig.sync()
    conflicted = rig.venue.program_chair.profile
    rig.venue.edit(review, nonreaders=[*review["nonreaders"], conflicted])
    rig.sync()
    assert conflicted in rig.platform.note_edits[-1]["nonreaders"]
    assert violations(rig) == []


def test_readers_that_narrow_while_the_note_is_posted_are_caught_in_the_same_sync(rig):
    _, review = rig.paper(area_chairs=[rig.venue.area_chair.profile])

    def narrow(route):
        if route == "POST /notes/edits":
            rig.venue.edit(review, readers=[rig.venue.program_chairs])

    rig.faults.on_request = narrow
    rig.sync()
    assert rig.notes(review)[0]["readers"] == [rig.venue.program_chairs]


def test_a_review_hidden_from_the_program_chairs_loses_its_note(rig):
    paper, review = rig.paper()
    rig.sync()
    rig.venue.edit(review, readers=[rig.venue.group(paper, "Area_Chairs"), rig.account.profile])
    rig.sync()
    assert rig.notes(review) == []


@pytest.mark.parametrize("style", ["neurips"])
def test_fields_with_their_own_readers_reach_neither_note_nor_store(rig):
    paper, _ = rig.paper(pdf=pdf())
    review = rig.review(paper, weaknesses="The SECRET proof is unclear.", rating=3)
    for note, field in [(review, "weaknesses"), (review, "rating"), (paper, "pdf")]:
        rig.venue.restrict_field(note, field, [rig.venue.id])
    stored = rig.sync().catalog.load(paper["id"])
    assert "The proof is unclear" in rig.report(review)
    assert "SECRET" not in str(rig.platform.note_edits)
    assert b"SECRET" not in stored_bytes(rig)
    assert stored.annotations[review["id"]].rating is None
    assert rig.faults.requests["GET /attachment"] == 0


def test_no_identity_is_asked_for_posted_or_stored(rig):
    asked = []
    rig.faults.on_request = lambda route: route == "GET /groups" and asked.append(request.args)
    _, review = rig.paper()
    rig.sync()
    assert {query.get("id") or query["member"] for query in asked} == {
        rig.venue.id,
        rig.account.profile,
    }
    assert rig.faults.requests["GET /notes/edits"] == 0
    for name in (rig.venue.reviewer.profile, rig.venue.author.profile, review["signatures"][0]):
        assert name not in str(rig.platform.note_edits)
        assert name.encode() not in stored_bytes(rig)


def test_references_and_the_longest_reviews_are_accepted_as_text(rig):
    paper, *_ = rig.paper(0)
    tricky = rig.review(paper, "The ${3/signatures} proof is unclear.")
    longest = rig.review(paper, "The [*proof*] is unclear. " * 7_500)
    assert rig.sync().tally.count(Event.FAILED) == 0
    assert "{3/signatures}" in rig.report(tricky)
    assert "Shortened to fit" in rig.report(longest)
