"""The invitation through which one item's note is posted."""

from openreview.api import Invitation

from plugin.notes.content import MAX_REPORT_LENGTH, REPORT_FIELD, TITLE_FIELD
from plugin.records import ASPECTS
from plugin.venue.records import Draft, Kind


def invitation_for(draft: Draft, venue: str) -> Invitation:
    """Place and audience are constants, and one reply is the most, so the platform holds both.

    It has no process script, so posting sends no mail.
    """
    nonreaders = sorted(draft.audience.nonreaders)
    removable = {"optional": True, "deletable": True}
    return Invitation(
        id=draft.invitation,
        signatures=[venue],
        readers=[venue],
        nonreaders=nonreaders,
        writers=[venue],
        invitees=[venue],
        maxReplies=1,
        edit={
            "signatures": [venue],
            "writers": [venue],
            # An edit keeps its text and its readers for good.
            "readers": [venue],
            "nonreaders": nonreaders,
            "note": {
                "id": {"param": {"withInvitation": draft.invitation, "optional": True}},
                "ddate": {"param": {"range": [0, 9_999_999_999_999], **removable}},
                "forum": draft.forum,
                "replyto": draft.replyto,
                "signatures": [venue],
                "writers": [venue],
                "readers": sorted(draft.audience.readers),
                "nonreaders": nonreaders,
                "content": _content_schema(draft.kind),
            },
        },
    )


def _content_schema(kind: Kind) -> dict[str, object]:
    score = {"type": "float", "range": [1, 5], "optional": True, "deletable": True}
    report = {"maxLength": MAX_REPORT_LENGTH, "markdown": True, "input": "textarea"}
    params: dict[str, object] = {
        TITLE_FIELD: {"type": "string", "maxLength": 250},
        REPORT_FIELD: {"type": "string", **report},
        **dict.fromkeys(ASPECTS if kind is Kind.SCORES else (), score),
    }
    return {
        name: {"order": order, "value": {"param": param}}
        for order, (name, param) in enumerate(params.items(), start=1)
    }
