"""What must be true of a venue, judged from the platform's state and not by the sync's code."""

from collections import Counter

from plugin.notes.scores import score_note
from plugin.notes.tags import tag_note
from plugin.records import Paper
from plugin.text.pdf import extract_paper
from server.sandbox.platform import allows


def standing_violations(rig):
    """List what may never happen, even for a moment."""
    with rig.platform.lock:
        notes = rig.notes(deleted=True)
        counts = Counter(note["replyto"] for note in notes)
        problems = [f"{count} notes reply to {to}" for to, count in counts.items() if count > 1]
        authors = {
            note["id"]: rig.venue.group(rig.platform.notes[note["forum"]], rig.venue.style.authors)
            for note in notes
        }
        problems += [
            f"{n['id']} admits authors" for n in notes if authors[n["id"]] not in n["nonreaders"]
        ]
        for edit in rig.platform.note_edits:
            group = authors.get(edit["note"]["id"])
            if group and (edit["readers"] != [rig.venue.id] or group not in edit["nonreaders"]):
                problems.append(f"edit {edit['id']} has the wrong audience")
        return problems


def violations(rig):
    """List what is wrong once the sync has caught up."""
    with rig.platform.lock:
        problems, expected = standing_violations(rig), dict(_expected_reports(rig))
        notes = {note["replyto"]: note for note in rig.notes()}
        problems += [f"{to} lacks its note" for to in expected.keys() - notes.keys()]
        problems += [f"{to} should have no note" for to in notes.keys() - expected.keys()]
        for target in expected.keys() & notes.keys():
            if notes[target]["content"]["report"]["value"] != expected[target]:
                problems.append(f"the note of {target} is out of date")
            problems += _reader_violations(rig, notes[target], rig.platform.notes[target])
        return problems


def _reader_violations(rig, note, target):
    venue, paper = rig.venue, rig.platform.notes[note["forum"]]
    chairs = [venue.program_chairs] if target is paper else venue.chairs(paper)
    if not set(note["readers"]) <= set(chairs):
        yield f"{note['id']} names a reader that is no chair role"
    people = [
        venue.program_chair,
        venue.author_chair,
        venue.area_chair,
        venue.reviewer,
        venue.author,
    ]
    for person in [None, *people]:
        groups = rig.platform.identities(person and person.profile)
        wrote_it = venue.group(paper, venue.style.authors) in groups
        entitled = allows(target, groups) and not wrote_it and not groups.isdisjoint(chairs)
        if allows(note, groups) != entitled:
            yield f"{person and person.profile} {'cannot' if entitled else 'can'} read {note['id']}"


def _expected_reports(rig):
    tagger, scorer = rig.models.tagger, rig.models.scorer
    service = rig.platform.identities(rig.account.profile)
    for paper in [note for note in rig.platform.notes.values() if note["id"] == note["forum"]]:
        fields = {name: field["value"] for name, field in paper["content"].items()}
        if paper.get("ddate") or any(end in fields["venueid"] for end in ("Withdrawn", "Desk_")):
            continue
        text = extract_paper(rig.platform.files[fields["pdf"]]).text if "pdf" in fields else ""
        remark = None if text else "The submission has no PDF that is open to all of its readers."
        scores = scorer.score(Paper(fields["title"], fields["abstract"], text))
        yield paper["id"], score_note(scores, scorer.spec, scorer.version, remark)["report"]
        for review in rig.platform.by_invitation[
            rig.venue.group(paper, f"-/{rig.venue.style.review}")
        ]:
            field = review["content"][rig.prose_field]
            if not review.get("ddate") and allows(review, service) and "readers" not in field:
                sentences = tagger.tag_fields({rig.prose_field: field["value"]})
                yield review["id"], tag_note(sentences, tagger.spec, tagger.version)["report"]
