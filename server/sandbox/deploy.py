"""The groups and invitations with which a venue starts."""

from server.sandbox.platform import Json, Platform
from server.sandbox.styles import Style, field, prose

SUBMISSION_FORM = {
    "title": field("string", maxLength=250),
    **prose("abstract"),
    "pdf": field("file"),
    "authorids": field("profile[]"),
    "no_automated_analysis": field("string", enum=["Yes", "No"]),
}


def add_invitation(platform: Platform, venue: str, name: str, edit: object, **more: object) -> None:
    groups = {key: [venue] for key in ("signatures", "readers", "writers", "invitees")}
    platform.invitations[name] = {"id": name, "domain": venue, **groups, "edit": edit, **more}


def submission_invitation(venue: str, style: Style) -> str:
    return f"{venue}/-/{'Submission' if style.journal else style.paper}"


def deploy(platform: Platform, venue: str, style: Style) -> None:
    content = {key: {"value": value} for key, value in _settings(venue, style).items() if value}
    chairs = f"{venue}/{style.program_chairs}"
    platform.set_group(venue, venue, [chairs], readers=["everyone"], content=content)
    add_invitation(platform, venue, f"{venue}/-/Edit", edit=True)
    submission = {"note": {"content": SUBMISSION_FORM}}
    add_invitation(platform, venue, submission_invitation(venue, style), submission)
    if style.form is not None:
        per_paper = {"invitation": {"edit": {"note": {"content": style.form}}}}
        add_invitation(platform, venue, f"{venue}/-/{style.review}", per_paper)


def _settings(venue: str, style: Style) -> Json:
    settings: Json = {"submission_id": submission_invitation(venue, style)}
    if style.journal:
        return settings
    settings |= {
        "submission_name": style.paper,
        "meta_invitation_id": f"{venue}/-/Edit",
        "submission_venue_id": f"{venue}/{style.paper}",
        "withdrawn_venue_id": f"{venue}/Withdrawn_{style.paper}",
        "desk_rejected_venue_id": f"{venue}/Desk_Rejected_{style.paper}",
        "rejected_venue_id": f"{venue}/Rejected_{style.paper}",
        "program_chairs_id": f"{venue}/{style.program_chairs}",
        "senior_area_chairs_name": style.senior_area_chairs,
        "area_chairs_name": style.area_chairs,
        "authors_name": style.authors,
        "reviewers_name": style.reviewers,
        "reviewers_anon_name": f"{style.reviewers.removesuffix('s')}_",
    }
    if style.form is not None:
        settings |= {"review_name": style.review, "review_rating": style.rating}
    return settings
