"""What the stand-in holds, and who may see it."""

import secrets
import string
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

Json = dict[str, Any]


class ApiError(Exception):
    def __init__(self, status: int, name: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.status = status
        self.body = {"name": name, "message": message, "status": status, "details": details}


def invalid(message: str) -> ApiError:
    return ApiError(400, "ValidationError", message)


def new_id() -> str:
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(10))


def allows(entity: Json, identities: set[str], role: str = "readers") -> bool:
    """True for a member of a group in `role` and of none in its opposite, such as nonreaders."""
    return not identities.isdisjoint(entity.get(role, ())) and identities.isdisjoint(
        entity.get(f"non{role}", ())
    )


class Platform:
    """Hold `lock` around every use."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.groups: dict[str, Json] = {}
        self.invitations: dict[str, Json] = {}
        self.notes: dict[str, Json] = {}
        self.note_edits: list[Json] = []
        self.invitation_edits: list[Json] = []
        self.files: dict[str, bytes] = {}
        self.by_forum: defaultdict[str, list[Json]] = defaultdict(list)
        self.by_invitation: defaultdict[str, list[Json]] = defaultdict(list)
        self._member_of: defaultdict[str, set[str]] = defaultdict(set)
        self._created: Counter[str] = Counter()
        self._last_time = 0

    def now(self) -> int:
        """Epoch milliseconds that never run backwards. Two changes can share one."""
        self._last_time = max(self._last_time, int(time.time() * 1000))
        return self._last_time

    def set_group(self, group_id: str, domain: str, members: Iterable[str], **more: object) -> None:
        group = self.groups.setdefault(
            group_id,
            {"id": group_id, "domain": domain, "readers": [domain, group_id], "members": []},
        )
        for member in group["members"]:
            self._member_of[member].discard(group_id)
        group.update(members=list(members), **more)
        for member in group["members"]:
            self._member_of[member].add(group_id)

    def identities(self, profile: str | None) -> set[str]:
        """Give a person's own id and every group that contains them, directly or not."""
        found, pending = {"everyone"}, [profile] if profile else []
        while pending:
            if (member := pending.pop()) not in found:
                found.add(member)
                pending += self._member_of.get(member, ())
        return found

    def add_note(self, invitation: str, fields: Json) -> Json:
        note_id, now, source = new_id(), self.now(), self.invitations[invitation]
        self._created[invitation] += 1
        note: Json = {"id": note_id, "forum": note_id, "number": self._created[invitation]}
        note["tcdate"] = now
        note |= {"invitations": [], "domain": source["domain"], "content": {}}
        if parent := source.get("parentInvitations"):
            note["parentInvitations"] = parent
        self.notes[note_id] = note
        self.change_note(note, invitation, fields)
        self.by_forum[note["forum"]].append(note)
        return note

    def change_note(self, note: Json, invitation: str, fields: Json) -> None:
        """Edits merge: a field that is left out survives, and one marked `delete` goes."""
        for key, value in fields.items():
            if key == "content":
                for name, field in value.items():
                    note[key][name] = merge(note[key].get(name, {}), field)
                    if "value" not in note[key][name]:
                        del note[key][name]
            else:
                merge(note, {key: value})
        # Each change to a note moves its time on, even within a millisecond.
        note["tmdate"] = max(self.now(), note.get("tmdate", 0) + 1)
        if invitation not in note["invitations"]:
            note["invitations"].append(invitation)
            self.by_invitation[invitation].append(note)


def merge(target: Json, changes: Json) -> Json:
    for key, value in changes.items():
        if value == {"delete": True}:
            target.pop(key, None)
        elif isinstance(value, dict) and isinstance(target.get(key), dict):
            merge(target[key], value)
        else:
            target[key] = value
    return target
