"""The names that a venue gives its groups and invitations."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from plugin.errors import InputError
from plugin.venue.forms import ReviewForm

_ENDED = {
    "withdrawn_venue_id": "Withdrawn_{}",
    "desk_rejected_venue_id": "Desk_Rejected_{}",
}
_ENDED_IN_JOURNALS = ("Withdrawn_Submission", "Desk_Rejected", "Retracted_Acceptance")


@dataclass(frozen=True)
class Layout:
    """`paper_roles` are the chair roles assigned per paper, such as `Area_Chairs`."""

    venue: str
    submission_invitation: str
    meta_invitation: str
    paper_prefix: str
    program_chairs: str
    paper_roles: tuple[str, ...]
    authors_name: str
    anonymous_prefixes: tuple[str, ...]
    ended_statuses: frozenset[str]
    review_names: tuple[str, ...]
    rating_fields: tuple[str, ...]
    forms: tuple[ReviewForm, ...] = ()
    submission_fields: tuple[str, ...] = ()

    @property
    def role_groups(self) -> frozenset[str]:
        """Give the venue-wide groups of the per-paper roles, such as all area chairs."""
        return frozenset(f"{self.venue}/{role}" for role in self.paper_roles)

    def paper_path(self, number: int) -> str:
        return f"{self.venue}/{self.paper_prefix}{number}"

    def authors(self, number: int) -> str:
        return f"{self.paper_path(number)}/{self.authors_name}"

    def paper_chairs(self, number: int) -> frozenset[str]:
        """Give the groups that chair this paper."""
        assigned = (f"{self.paper_path(number)}/{role}" for role in self.paper_roles)
        return frozenset({self.program_chairs, *assigned})

    def papers_with_role(self, groups: Iterable[str], *roles: str) -> frozenset[int]:
        """Give the numbers of the papers for which `groups` include one of `roles`."""
        pattern = re.compile(re.escape(f"{self.venue}/{self.paper_prefix}") + r"(\d+)/(.+)")
        matches = filter(None, map(pattern.fullmatch, groups))
        return frozenset(int(match[1]) for match in matches if match[2] in roles)


def read_layout(venue: str, settings: Mapping[str, Any]) -> Layout:
    """`settings` holds the values in the content of the venue's group."""
    if "submission_id" not in settings:
        raise InputError(
            f"{venue} is a group but not a venue: it names no submission invitation. "
            "Use the id in the address of the venue's home page, after `group?id=`."
        )
    meta = settings.get("meta_invitation_id", f"{venue}/-/Edit")
    if "submission_name" not in settings:
        return _journal(venue, settings["submission_id"], meta)
    prefix = settings["submission_name"]
    roles = ("senior_area_chairs_name", "area_chairs_name")
    anonymous = (value for key, value in settings.items() if key.endswith("_anon_name"))
    return Layout(
        venue=venue,
        submission_invitation=settings["submission_id"],
        meta_invitation=meta,
        paper_prefix=prefix,
        program_chairs=settings.get("program_chairs_id", f"{venue}/Program_Chairs"),
        paper_roles=tuple(settings[key] for key in roles if settings.get(key)),
        authors_name=settings.get("authors_name", "Authors"),
        anonymous_prefixes=("Reviewer_", *anonymous),
        ended_statuses=frozenset(
            settings.get(key, f"{venue}/{usual.format(prefix)}") for key, usual in _ENDED.items()
        ),
        review_names=_names(settings.get("review_names") or settings.get("review_name")),
        rating_fields=_names(settings.get("review_rating")),
    )


def _journal(venue: str, submission_invitation: str, meta_invitation: str) -> Layout:
    """A journal's group does not state its names; openreview-py fixes them."""
    return Layout(
        venue=venue,
        submission_invitation=submission_invitation,
        meta_invitation=meta_invitation,
        paper_prefix="Paper",
        program_chairs=f"{venue}/Editors_In_Chief",
        paper_roles=("Action_Editors",),
        authors_name="Authors",
        anonymous_prefixes=("Reviewer_", "Action_Editor_"),
        ended_statuses=frozenset(f"{venue}/{status}" for status in _ENDED_IN_JOURNALS),
        review_names=("Review",),
        rating_fields=(),
    )


def _names(value: object) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    return tuple(name for name in values if isinstance(name, str))
