"""The stand-in, through the unmodified client. One that accepted anything would prove nothing."""

import io
import zipfile
from types import SimpleNamespace

import pytest
from openreview import OpenReviewException
from openreview.api import Invitation, Note, OpenReviewClient

from server.sandbox.host import Sandbox
from server.sandbox.styles import STYLES


@pytest.fixture
def site():
    with Sandbox(STYLES["default"]) as sandbox:
        venue = sandbox.venue
        paper = venue.add_paper("Title", "Abstract", b"%PDF-one")

        def client(account=venue.program_chair):
            return OpenReviewClient(sandbox.url, username=account.email, password=account.password)

        yield SimpleNamespace(**vars(sandbox), paper=paper, client=client)


@pytest.fixture
def post(site):
    """Post through an invitation that allows one reply with a bounded `text`."""
    venue, name = [site.venue.id], site.venue.group(site.paper, "-/Remark")
    groups = {"signatures": venue, "readers": venue, "writers": venue}
    note = {
        "id": {"param": {"withInvitation": name, "optional": True}},
        "forum": site.paper["id"],
        "replyto": site.paper["id"],
        **groups,
        "content": {"text": {"value": {"param": {"type": "string", "maxLength": 10}}}},
    }
    invitation = Invitation(
        name, **groups, invitees=venue, maxReplies=1, edit={**groups, "note": note}
    )
    site.client().post_invitation_edit(f"{venue[0]}/-/Edit", **groups, invitation=invitation)

    def post(content, account=site.venue.program_chair, through=name, **more):
        note = Note(content={key: {"value": value} for key, value in content.items()}, **more)
        return site.client(account).post_note_edit(through, signatures=venue, note=note)

    return post


@pytest.mark.parametrize(
    ("content", "more", "says"),
    [
        ({"text": "ok", "extra": 1}, {}, "extra must NOT be present"),
        ({}, {}, "is required"),
        ({"text": 3}, {}, "must be string"),
        ({"text": "x" * 11}, {}, "maxLength"),
        ({"text": "${x}"}, {}, "could not be resolved"),
        ({"text": "ok"}, {"readers": ["everyone"]}, "must be equal to constant"),
        ({"text": "ok"}, {"id": "unknown"}, "withInvitation"),
        ({"text": "ok"}, {"through": "No/-/Such"}, "was not found"),
    ],
)
def test_an_edit_is_checked_against_its_invitation(site, post, content, more, says):
    with pytest.raises(OpenReviewException, match=says):
        post(content, **more)
    assert site.platform.note_edits == []


def test_only_invitees_post_and_max_replies_allows_edits_but_no_second_note(site, post):
    with pytest.raises(OpenReviewException, match="ForbiddenError"):
        post({"text": "ok"}, site.venue.author)
    note = post({"text": "first"})["note"]["id"]
    with pytest.raises(OpenReviewException, match=r"maximum number \(1\) of replies"):
        post({"text": "second"})
    post({"text": "edited"}, id=note)
    assert site.client().get_note(note).content == {"text": {"value": "edited"}}
    assert len(site.client().get_note_edits(note_id=note)) == 2


def test_readers_nonreaders_and_field_readers_decide_what_is_listed(site):
    venue = site.venue
    review = venue.add_review(site.paper, {"review": "Text", "rating": 3})
    venue.edit(review, readers=["everyone"])
    venue.restrict_field(review, "rating", [venue.program_chairs])
    assert [n.id for n in site.client(venue.author).get_notes(forum=review["forum"])] == [
        review["forum"]
    ]
    assert site.client(venue.area_chair).get_note(review["id"]).content.keys() == {"review"}
    assert site.client().get_note(review["id"]).content.keys() == {"review", "rating"}
    assert [note.id for note in OpenReviewClient(site.url).get_notes()] == [review["id"]]


def test_lists_are_cut_at_1000_and_paged_and_hide_the_trash(site):
    for _ in range(1001):
        last = site.venue.add_paper("Title", "Abstract")
    site.venue.delete(last)
    client, query = site.client(), {"invitation": f"{site.venue.id}/-/Submission"}
    assert len(client.get_notes(**query)) == 1000
    assert len({note.id for note in client.get_all_notes(**query)}) == 1001
    assert len(client.get_all_notes(**query, trash=True)) == 1002
    with pytest.raises(OpenReviewException, match="must NOT be present"):
        client.get_notes(content={"clarity": "3"})


def test_attachments_come_bare_or_zipped_and_only_to_readers(site):
    ids = [site.paper["id"], site.venue.add_paper("Title", "Abstract", b"%PDF-two")["id"]]
    assert site.client().get_attachment("pdf", ids=ids[:1]) == b"%PDF-one"
    archive = zipfile.ZipFile(io.BytesIO(site.client().get_attachment("pdf", ids=ids)))
    assert archive.read("2_pdf.pdf") == b"%PDF-two"
    with pytest.raises(OpenReviewException, match="ForbiddenError"):
        site.client(site.venue.area_chair).get_attachment("pdf", id=ids[0])


def test_wrong_passwords_and_expired_tokens_are_refused(site):
    with pytest.raises(OpenReviewException, match="Invalid username or password"):
        OpenReviewClient(site.url, username=site.venue.author.email, password="wrong")
    client = site.client()
    site.accounts.expire_tokens()
    with pytest.raises(OpenReviewException, match="TokenExpiredError"):
        client.get_note(site.paper["id"])
