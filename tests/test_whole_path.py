"""From training to the forum. The `bundles` fixture trains and exports with the real commands."""

import pytest
from openreview import OpenReviewException

from tests.support.rig import pdf


def test_a_trained_model_annotates_a_venue_for_chairs_and_not_for_authors(rig):
    venue = rig.venue
    paper, review = rig.paper(pdf=pdf(), area_chairs=[venue.area_chair.profile])

    assert rig.start("sync").wait() == 0, rig.log()

    chair = rig.client(venue.program_chair)
    [tags] = chair.get_notes(replyto=review["id"])
    report = tags.content["report"]["value"]
    assert report.startswith("**1 weakness, 1 request, 1 strength** in 3 sentences.")
    assert (
        "#### Weaknesses\n\n- The proof is unclear.\n\n"
        "#### Requests\n\n- Please add a baseline.\n\n"
        "#### Strengths\n\n- The method is excellent."
    ) in report
    assert rig.models.tagger.version in report
    [scores] = chair.get_notes(invitation=venue.group(paper, "-/Chairside_Scores"))
    assert scores.content["recommendation"]["value"] > 3.5
    assert "Read: title, abstract and opening" in scores.content["report"]["value"]

    assert rig.client(venue.area_chair).get_note(tags.id).id == tags.id
    refusals = [(venue.author, tags), (venue.author, scores), (venue.area_chair, scores)]
    for account, note in [*refusals, (venue.reviewer, tags)]:
        with pytest.raises(OpenReviewException, match="ForbiddenError"):
            rig.client(account).get_note(note.id)
    assert rig.client(venue.author).get_note_edits(note_id=tags.id) == []
