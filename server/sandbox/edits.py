"""POST /notes/edits and POST /invitations/edits."""

from copy import deepcopy

from server.sandbox.platform import ApiError, Json, Platform, allows, invalid, merge, new_id
from server.sandbox.template import check_template, complete_edit

_GROUP_LISTS = ("signatures", "readers", "writers")


def post_note_edit(platform: Platform, profile: str, body: Json) -> Json:
    identities = platform.identities(profile)
    invitation = _usable_invitation(platform, body.pop("invitation", None), profile, identities)
    is_meta = invitation["edit"] is True
    edit = body if is_meta else complete_edit(platform, invitation["edit"], body)
    _check_signed(edit, identities)
    fields = deepcopy(edit.get("note", {}))
    if "id" in fields:
        note = _writable_note(platform, fields.pop("id"), profile, identities)
        if note.get("ddate") and fields.get("ddate") == {"delete": True} and not is_meta:
            _check_room(platform, invitation, edit, count_deleted=False)
        platform.change_note(note, invitation["id"], fields)
    else:
        _check_signed(fields, identities)
        _check_place(platform, fields)
        _check_room(platform, invitation, edit, count_deleted=True)
        note = platform.add_note(invitation["id"], fields)
    edit |= {"id": new_id(), "invitation": invitation["id"], "tcdate": platform.now()}
    edit["note"] = {**edit.get("note", {}), "id": note["id"], "forum": note["forum"]}
    platform.note_edits.append(edit)
    return edit


def post_invitation_edit(platform: Platform, profile: str, body: Json) -> Json:
    identities = platform.identities(profile)
    meta = _usable_invitation(platform, body.get("invitations"), profile, identities)
    if meta["edit"] is not True:
        raise invalid("The sandbox takes invitation edits only through the meta invitation")
    _check_signed(body, identities)
    given = body.get("invitation", {})
    invitation_id = str(given.get("id"))
    if not invitation_id.startswith(f"{meta['domain']}/") or "/-/" not in invitation_id:
        raise invalid(f"The invitation id must start with {meta['domain']}/ and contain /-/")
    kept = deepcopy(platform.invitations.get(invitation_id, {}))
    if body.get("replacement"):
        kept = {key: kept[key] for key in kept.keys() & {"ddate"}}
    invitation = merge(kept, deepcopy(given)) | {"domain": meta["domain"]}
    _check_signed(invitation, identities)
    if "invitees" not in invitation or "edit" not in invitation:
        raise invalid("An invitation needs invitees and an edit template")
    check_template(invitation["edit"])
    platform.invitations[invitation_id] = invitation
    edit = {**body, "id": new_id()}
    platform.invitation_edits.append(edit)
    return edit


def _usable_invitation(
    platform: Platform, invitation_id: object, profile: str, identities: set[str]
) -> Json:
    if not isinstance(invitation_id, str):
        raise invalid("The invitation must be a string")
    invitation = platform.invitations.get(invitation_id)
    if invitation is None or invitation.get("ddate"):
        raise ApiError(404, "NotFoundError", f"The Invitation {invitation_id} was not found")
    if not allows(invitation, identities):
        raise forbidden(profile, "Invitation", invitation_id)
    if not allows(invitation, identities, "invitees"):
        raise ApiError(403, "NotInviteeError", f"User {profile} is not an invitee")
    if is_expired(platform, invitation) and not allows(invitation, identities, "writers"):
        raise ApiError(400, "InvitationExpiredError", f"The Invitation {invitation_id} has expired")
    return invitation


def is_expired(platform: Platform, invitation: Json) -> bool:
    return "expdate" in invitation and bool(invitation["expdate"] < platform.now())


def forbidden(profile: str | None, kind: str, entity_id: str) -> ApiError:
    message = f"User {profile or 'Guest'} does not have permission to see {kind} {entity_id}"
    return ApiError(403, "ForbiddenError", message)


def _check_signed(entity: Json, identities: set[str]) -> None:
    for key in _GROUP_LISTS:
        if not entity.get(key) or not isinstance(entity[key], list):
            raise invalid(f"{key} is required")
    if len(entity["signatures"]) != 1 or entity["signatures"][0] not in identities - {"everyone"}:
        raise ApiError(403, "ForbiddenError", f"User cannot sign as {entity['signatures']}")


def _writable_note(platform: Platform, note_id: str, profile: str, identities: set[str]) -> Json:
    if (note := platform.notes.get(note_id)) is None:
        raise ApiError(404, "NotFoundError", f"The Note {note_id} was not found")
    if not allows(note, identities):
        raise forbidden(profile, "Note", note_id)
    if not allows(note, identities, "writers"):
        raise ApiError(403, "ForbiddenError", f"User is not writer of the Edit {note_id}")
    return note


def _check_place(platform: Platform, fields: Json) -> None:
    if "forum" in fields or "replyto" in fields:
        parent = platform.notes.get(fields.get("replyto", ""))
        if parent is None or parent["forum"] != fields.get("forum"):
            raise invalid("replyto must be a note in the forum")


def _check_room(platform: Platform, invitation: Json, edit: Json, count_deleted: bool) -> None:
    if not (most := invitation.get("maxReplies")):
        return
    posted = sum(
        note["signatures"] == edit["signatures"] and (count_deleted or not note.get("ddate"))
        for note in platform.by_invitation[invitation["id"]]
    )
    if posted >= most:
        message = f"You have reached the maximum number ({most}) of replies for this Invitation"
        raise ApiError(400, "TooManyError", message)
