"""A venue on the stand-in, and what its authors, reviewers and chairs do to it."""

import hashlib
from collections.abc import Mapping, Sequence
from copy import deepcopy

from server.sandbox.accounts import Accounts
from server.sandbox.deploy import add_invitation, deploy, submission_invitation
from server.sandbox.platform import Json, Platform, new_id
from server.sandbox.styles import Style

VENUE_ID = "sandbox.example/Made_Up/2030/Conference"


class SandboxVenue:
    """Methods give and take the platform's own notes. The accounts are roles, not people."""

    id = VENUE_ID

    def __init__(self, platform: Platform, accounts: Accounts, style: Style) -> None:
        self.style = style
        self._platform = platform
        self._meta = f"{self.id}/-/Edit"
        self.service = accounts.add("Service_Account")
        self.program_chair = accounts.add("Program_Chair")
        self.author_chair = accounts.add("Chair_Who_Is_An_Author")
        self.area_chair = accounts.add("Area_Chair")
        self.reviewer = accounts.add("Reviewer")
        self.author = accounts.add("Author")
        self.program_chairs = f"{self.id}/{style.program_chairs}"
        deploy(platform, self.id, style)
        chairs = (self.service, self.program_chair, self.author_chair)
        self.set_members(self.program_chairs, [chair.profile for chair in chairs])
        self.set_members(f"{self.id}/{style.area_chairs}", [self.area_chair.profile])

    def set_members(self, group: str, members: Sequence[str]) -> None:
        with self._platform.lock:
            self._platform.set_group(group, self.id, members)

    def group(self, paper: Json, role: str) -> str:
        return f"{self.id}/{self.style.paper}{paper['number']}/{role}"

    def chairs(self, paper: Json) -> list[str]:
        roles = filter(None, (self.style.senior_area_chairs, self.style.area_chairs))
        return [self.program_chairs, *(self.group(paper, role) for role in roles)]

    def add_paper(
        self,
        title: str,
        abstract: str,
        pdf: bytes | None = None,
        authors: Sequence[str] = (),
        area_chairs: Sequence[str] = (),
    ) -> Json:
        style, authors = self.style, list(authors or [self.author.profile])
        with self._platform.lock:
            paper = self._platform.add_note(submission_invitation(self.id, style), {})
            authors_group = self.group(paper, style.authors)
            self.set_members(authors_group, authors)
            self.set_members(self.group(paper, style.area_chairs), area_chairs)
            self.set_members(self.group(paper, style.reviewers), [])
            readers = [*self.chairs(paper)[1:], self.group(paper, style.reviewers), authors_group]
            self.edit(paper, readers=[self.id, *readers], signatures=[authors_group])
            self.edit(paper, {"title": title, "abstract": abstract}, writers=[self.id])
            paper["content"]["authorids"] = {"value": authors, "readers": [self.id, authors_group]}
            self.set_status(paper, "Under_Review" if style.journal else style.paper)
            if pdf is not None:
                self.upload_pdf(paper, pdf)
            if style.form is not None:
                self._invite_reviews(paper)
            return paper

    def add_review(self, paper: Json, content: Mapping[str, object]) -> Json:
        pseudonym = f"{self.style.reviewers.removesuffix('s')}_{new_id()[:4]}"
        signature, reviewers = self.group(paper, pseudonym), self.group(paper, self.style.reviewers)
        with self._platform.lock:
            self.set_members(signature, [self.reviewer.profile])
            self.set_members(reviewers, [*self._platform.groups[reviewers]["members"], signature])
            fields = self._review_fields(paper, signature) | {"content": _content(content)}
            return self._platform.add_note(self.group(paper, f"-/{self.style.review}"), fields)

    def edit(self, note: Json, content: Mapping[str, object] | None = None, **more: object) -> None:
        with self._platform.lock:
            fields = {**deepcopy(more), "content": _content(content or {})}
            self._platform.change_note(note, self._meta, fields)

    def restrict_field(self, note: Json, name: str, readers: Sequence[str]) -> None:
        with self._platform.lock:
            change = {"content": {name: {"readers": list(readers)}}}
            self._platform.change_note(note, self._meta, change)

    def upload_pdf(self, paper: Json, pdf: bytes) -> None:
        path = f"/pdf/{hashlib.sha1(pdf, usedforsecurity=False).hexdigest()}.pdf"
        self._platform.files[path] = pdf
        self.edit(paper, {"pdf": path})

    def delete(self, note: Json) -> None:
        self.edit(note, ddate=self._platform.now())

    def restore(self, note: Json) -> None:
        self.edit(note, ddate={"delete": True})

    def set_status(self, paper: Json, status: str | None) -> None:
        """None is acceptance, for which the status is the venue's own id."""
        self.edit(paper, {"venueid": f"{self.id}/{status}" if status else self.id})

    def withdraw(self, paper: Json) -> None:
        """This also deletes the paper's invitations. A change of status does not restore them."""
        name = "Submission" if self.style.journal else self.style.paper
        with self._platform.lock:
            self.set_status(paper, f"Withdrawn_{name}")
            prefix = self.group(paper, "")
            for invitation in self._platform.invitations.values():
                if invitation["id"].startswith(prefix):
                    invitation["ddate"] = self._platform.now()

    def _review_fields(self, paper: Json, signature: str) -> Json:
        return {
            "forum": paper["id"],
            "replyto": paper["id"],
            "signatures": [signature],
            "writers": [self.id, signature],
            "readers": [*self.chairs(paper), signature],
            "nonreaders": [self.group(paper, self.style.authors)],
        }

    def _invite_reviews(self, paper: Json) -> None:
        reviewers = self.group(paper, self.style.reviewers)
        note = self._review_fields(paper, "${3/signatures}") | {"content": self.style.form}
        edit = {
            "signatures": {"param": {"regex": f"^{reviewers.removesuffix('s')}_"}},
            "readers": ["${2/note/readers}"],
            "nonreaders": ["${2/note/nonreaders}"],
            "writers": [self.id],
            "note": note,
        }
        add_invitation(
            self._platform,
            self.id,
            self.group(paper, f"-/{self.style.review}"),
            edit,
            readers=["everyone"],
            invitees=[self.id, reviewers],
            maxReplies=1,
            parentInvitations=f"{self.id}/-/{self.style.review}",
        )


def _content(values: Mapping[str, object]) -> Json:
    return {name: {"value": value} for name, value in values.items()}
