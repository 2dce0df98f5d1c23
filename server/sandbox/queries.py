"""The GET routes: notes, edits, groups, invitations and attachments."""

import io
import zipfile
from collections.abc import Iterable, Mapping

from server.sandbox.edits import forbidden, is_expired
from server.sandbox.platform import ApiError, Json, Platform, allows, invalid

_PAGE_LIMIT = 1000
_MAX_ATTACHMENTS = 50
_PAGING = {"limit", "offset", "after", "sort", "count", "stream"}
_EQUAL_FILTERS = ("id", "forum", "replyto", "number", "parentInvitations")
_NOTE_FILTERS = {*_EQUAL_FILTERS, "invitation", "signature", "mintcdate", "mintmdate", "trash"}
_CONTENT_FILTERS = {"content.venueid", "content.title", "content.track"}


class Query:
    """One request's view of the platform."""

    def __init__(self, platform: Platform, profile: str | None, args: Mapping[str, str]) -> None:
        self._platform = platform
        self._profile = profile
        self._identities = platform.identities(profile)
        self._args = args

    def notes(self) -> Json:
        # `domain` is accepted and filters nothing.
        self._accept(_NOTE_FILTERS | _CONTENT_FILTERS | {"details", "domain"})
        platform, args = self._platform, self._args
        candidates: Iterable[Json]
        if "id" in args:
            candidates = [self._by_id(platform.notes, "Note", args["id"])]
        elif "forum" in args:
            self._by_id(platform.notes, "Note", args["forum"])
            candidates = platform.by_forum.get(args["forum"], ())
        elif "invitation" in args:
            candidates = platform.by_invitation.get(args["invitation"], ())
        else:
            candidates = platform.notes.values()
        reply = self._page("notes", [note for note in candidates if self._matches(note)])
        if "id" in args and not reply["notes"]:
            raise ApiError(404, "NotFoundError", f"The Note {args['id']} was not found")
        return {**reply, "notes": [self._detailed(note) for note in reply["notes"]]}

    def note_edits(self) -> Json:
        self._accept({"note.id", "invitation", "trash"})
        edits = [
            edit
            for edit in self._platform.note_edits
            if allows(edit, self._identities)
            and self._args.get("note.id") in (None, edit["note"]["id"])
            and self._args.get("invitation") in (None, edit["invitation"])
        ]
        return self._page("edits", edits)

    def groups(self) -> Json:
        self._accept({"id", "prefix", "member", "select", "domain"})
        known, args = self._platform.groups, self._args
        if "id" in args:
            return {"groups": [self._by_id(known, "Group", args["id"])]}
        ids = self._platform.identities(args["member"]) if "member" in args else known.keys()
        groups = [
            {key: known[group][key] for key in args["select"].split(",")}
            if "select" in args
            else known[group]
            for group in known.keys() & ids
            if group.startswith(args.get("prefix", "")) and allows(known[group], self._identities)
        ]
        return self._page("groups", groups)

    def invitations(self) -> Json:
        self._accept({"id", "expired"})
        wanted = self._args.get("id", "")
        invitation = self._by_id(self._platform.invitations, "Invitation", wanted)
        if invitation.get("ddate"):
            raise ApiError(404, "NotFoundError", f"The Invitation {wanted} was not found")
        if is_expired(self._platform, invitation) and self._args.get("expired") != "true":
            raise ApiError(400, "InvitationExpiredError", f"The Invitation {wanted} has expired")
        return {"invitations": [invitation]}

    def attachment(self) -> tuple[bytes, str]:
        """Give a zip for several ids, and the bare file for one."""
        self._accept({"name", "id", "ids"})
        field = self._args.get("name", "pdf")
        ids = self._args.get("ids", self._args.get("id", "")).split(",")
        if len(ids) > _MAX_ATTACHMENTS:
            raise invalid(f"ids must NOT have more than {_MAX_ATTACHMENTS} items")
        files = {}
        for note_id in ids:
            note = self._visible(self._by_id(self._platform.notes, "Note", note_id))
            file = self._platform.files.get(note["content"].get(field, {}).get("value"))
            if file is None:
                raise ApiError(404, "NotFoundError", f"The Note {note_id} has no {field} file")
            files[f"{note['number']}_{field}.pdf"] = file
        if len(ids) == 1:
            return files.popitem()[1], "application/pdf"
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as members:
            for name, file in files.items():
                members.writestr(name, file)
        return archive.getvalue(), "application/zip"

    def _accept(self, known: set[str]) -> None:
        if unknown := self._args.keys() - known - _PAGING:
            raise invalid(f"The property {min(unknown)} must NOT be present")

    def _by_id(self, entities: Mapping[str, Json], kind: str, entity_id: str) -> Json:
        if entity_id not in entities:
            raise ApiError(404, "NotFoundError", f"The {kind} {entity_id} was not found")
        if not allows(entities[entity_id], self._identities):
            raise forbidden(self._profile, kind, entity_id)
        return entities[entity_id]

    def _matches(self, note: Json) -> bool:
        args = self._args
        return (
            all(str(note.get(key)) == args[key] for key in _EQUAL_FILTERS if key in args)
            and allows(note, self._identities)
            and (args.get("trash") == "true" or not note.get("ddate"))
            and args.get("invitation") in (None, *note["invitations"])
            and args.get("signature") in (None, *note["signatures"])
            and note["tcdate"] >= self._number("mintcdate", 0)
            and note["tmdate"] >= self._number("mintmdate", 0)
            and all(
                note["content"].get(key.removeprefix("content."), {}).get("value") == args[key]
                for key in _CONTENT_FILTERS
                if key in args
            )
        )

    def _page(self, key: str, found: list[Json]) -> Json:
        field, _, direction = self._args.get("sort", "tcdate:desc").partition(":")
        found.sort(key=lambda item: (item.get(field, 0), item["id"]), reverse=direction == "desc")
        count = {"count": len(found)} if self._args.get("count") == "true" else {}
        if after := self._args.get("after"):
            if field != "id":
                raise invalid("after needs sort=id")
            found = [item for item in found if item["id"] > after]
        if self._args.get("stream") != "true":
            limit = min(self._number("limit", _PAGE_LIMIT), _PAGE_LIMIT)
            found = found[self._number("offset", 0) :][:limit]
        return {key: found, **count}

    def _number(self, key: str, default: int) -> int:
        if key in self._args and not self._args[key].isdecimal():
            raise invalid(f"{key} must be integer")
        return int(self._args.get(key, default))

    def _visible(self, note: Json) -> Json:
        content = {
            name: field
            for name, field in note["content"].items()
            if "readers" not in field or allows(field, self._identities)
        }
        return {**note, "content": content}

    def _detailed(self, note: Json) -> Json:
        details = {
            kind: [
                self._visible(reply)
                for reply in self._platform.by_forum[note["forum"]]
                if reply is not note
                and not reply.get("ddate")
                and allows(reply, self._identities)
                and (kind == "replies" or reply["replyto"] == note["id"])
            ]
            for kind in ("replies", "directReplies")
            if kind in self._args.get("details", "").split(",")
        }
        return {**self._visible(note), **({"details": details} if details else {})}
