"""What a person is to a venue."""

from collections.abc import Iterable
from dataclasses import dataclass

from plugin.venue.layout import Layout
from plugin.venue.records import Audience


@dataclass(frozen=True)
class Roles:
    profile: str
    groups: frozenset[str]
    program_chair: bool
    any_chair: bool
    chaired: frozenset[int]
    authored: frozenset[int]


def roles_of(profile: str, memberships: Iterable[str], layout: Layout) -> Roles:
    """Pseudonymous groups are dropped, because they would tie a person to a review."""
    groups = frozenset({profile}).union(
        group for group in memberships if _is_tracked(group, layout)
    )
    # The venue's own group holds the program chairs' powers, and may list a service account.
    program_chair = not groups.isdisjoint({layout.program_chairs, layout.venue})
    chaired = layout.papers_with_role(groups, *layout.paper_roles)
    return Roles(
        profile=profile,
        groups=groups | {layout.program_chairs} if program_chair else groups,
        program_chair=program_chair,
        any_chair=program_chair or bool(chaired) or not groups.isdisjoint(layout.role_groups),
        chaired=chaired,
        authored=layout.papers_with_role(groups, layout.authors_name),
    )


def enforceable(audience: Audience, layout: Layout) -> Audience:
    """Give the audience for our own pages: nobody, if `Roles` cannot tell who is a nonreader."""
    known = all(
        _is_tracked(group, layout) or group.startswith("~") for group in audience.nonreaders
    )
    return audience if known else Audience(frozenset(), audience.nonreaders)


def _is_tracked(group: str, layout: Layout) -> bool:
    in_venue = group == layout.venue or group.startswith(f"{layout.venue}/")
    return in_venue and not group.rpartition("/")[2].startswith(layout.anonymous_prefixes)
