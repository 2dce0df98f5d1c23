"""The note that annotates a review."""

from collections import Counter
from collections.abc import Sequence

from plugin.counting import counted, plural
from plugin.models.manifest import TaggerSpec
from plugin.notes.content import MAX_REPORT_LENGTH, REPORT_FIELD, TITLE_FIELD, field_length
from plugin.notes.quoting import quote
from plugin.records import TaggedSentence
from plugin.text.prepare import out_of_its_list
from plugin.venue.records import NoteContent

_GROUPS = {"Weakness": "weakness", "Todo": "request", "Strength": "strength"}
_UNSURE, _CORRECTED = "*(unsure)* ", "*(tagged by a chair)* "
_ROOM_FOR_HEADINGS = 400


def tag_note(sentences: Sequence[TaggedSentence], spec: TaggerSpec, version: str) -> NoteContent:
    opening, closing = _counts(sentences), _provenance(spec, version)
    room = MAX_REPORT_LENGTH - field_length(opening + closing) - _ROOM_FOR_HEADINGS
    sections, left_out = [], 0
    for tag, noun in _GROUPS.items():
        items = []
        for tagged in (tagged for tagged in sentences if tagged.tag == tag):
            text = out_of_its_list(tagged.sentence.text)
            item = f"- {_UNSURE * tagged.unsure}{_CORRECTED * tagged.corrected}{quote(text)}\n"
            if field_length(item) <= room:
                items.append(item)
                room -= field_length(item)
            else:
                left_out += 1
        if items:
            sections.append(f"#### {plural(noun).title()}\n\n{''.join(items).rstrip()}")
    if left_out:
        sections.append(
            f"**Shortened to fit.** {counted(left_out, 'sentence')} left out; "
            "read the review itself."
        )
    report = "\n\n".join([opening, *sections, "---", closing])
    return {TITLE_FIELD: "Review at a glance (machine-made)", REPORT_FIELD: report}


def _counts(sentences: Sequence[TaggedSentence]) -> str:
    if sentences and not any(sentence.tagged for sentence in sentences):
        return "**Not tagged:** this review does not seem to be in English."
    counts = Counter(tagged.tag for tagged in sentences)
    grouped = ", ".join(counted(counts[tag], noun) for tag, noun in _GROUPS.items())
    foreign = sum(not sentence.tagged for sentence in sentences)
    rest = len(sentences) - foreign - sum(counts[tag] for tag in _GROUPS)
    summary = f"**{grouped}** in {counted(len(sentences), 'sentence')}."
    if rest:
        summary += f" Recap, headings and other text make up {rest}."
    if foreign:
        summary += f" **Not tagged:** {counted(foreign, 'sentence')} not in English."
    return summary


def _provenance(spec: TaggerSpec, version: str) -> str:
    accuracy = "; ".join(map(str, spec.figures)) or "none"
    return (
        f"*Machine-made by Chairside, model {quote(version)}. Some tags are wrong, so read the "
        f"review before acting on them. Measured accuracy: {quote(accuracy)}.*"
    )
