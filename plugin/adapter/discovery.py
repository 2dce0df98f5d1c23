"""Finding out how a venue is laid out, and what a person is to it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from operator import methodcaller
from typing import Any

from plugin.adapter.connection import Connection
from plugin.adapter.convert import values
from plugin.adapter.errors import PlatformError, RefusedError
from plugin.adapter.transport import Client
from plugin.venue.forms import read_form
from plugin.venue.layout import Layout, read_layout
from plugin.venue.roles import Roles, roles_of


def read_venue(connection: Connection, venue: str) -> tuple[Layout, Roles]:
    """Give the venue's layout, without forms, and this account's roles, if it may act for it.

    Without that right OpenReview gives short or empty lists and no error, so it is checked here.
    """
    profile = connection.profile()
    layout = read_layout(venue, _venue_settings(connection, venue))
    account = find_roles(connection, profile, layout)
    if not account.program_chair:
        raise PlatformError(
            f"{profile} is not a program chair of {venue}, so most of the venue is hidden from "
            f"it. Add the account to {layout.program_chairs}."
        )
    return layout, account


def read_forms(connection: Connection, layout: Layout) -> Layout:
    forms = tuple(
        read_form(name, _note_schema(connection, f"{layout.venue}/-/{name}"), layout.rating_fields)
        for name in layout.review_names
    )
    fields = tuple(_note_schema(connection, layout.submission_invitation))
    return replace(layout, forms=forms, submission_fields=fields)


def find_roles(connection: Connection, profile: str, layout: Layout) -> Roles:
    def group_ids(client: Client) -> list[str]:
        # get_groups cannot pass `select`, and without it the reply lists each group's members.
        query = {"member": profile, "prefix": layout.venue, "select": "id", "stream": "true"}
        reply = client.session.get(client.groups_url, params=query, headers=client.headers)
        return [group["id"] for group in reply.json()["groups"]]

    return roles_of(profile, connection.call(group_ids), layout)


def _venue_settings(connection: Connection, venue: str) -> Mapping[str, Any]:
    try:
        groups = connection.call(lambda client: client.get_groups(id=venue))
    except RefusedError:
        groups = []
    if not groups:
        raise PlatformError(
            f"{connection.baseurl} shows this account no venue {venue}. Check the id (it follows "
            "`group?id=` in the venue's address) and that the account is a program chair."
        )
    if not groups[0].domain:
        raise PlatformError(f"{venue} is an API v1 venue. Chairside works with API v2 venues only.")
    return values(groups[0].content)


def _note_schema(connection: Connection, invitation_id: str) -> Mapping[str, Any]:
    # A stage's invitation expires at its deadline, and must then be asked for as expired.
    for expired in (None, True):
        with suppress(RefusedError):
            ask = methodcaller("get_invitations", id=invitation_id, expired=expired)
            for invitation in connection.call(ask):
                # A review form sits in the template from which each paper's invitation is made.
                edit = invitation.edit.get("invitation", {}).get("edit", invitation.edit)
                return dict(edit.get("note", {}).get("content", {}))
    raise PlatformError(
        f"The venue names the invitation {invitation_id}, which this account cannot read. "
        "Finish configuring that stage on OpenReview."
    )
