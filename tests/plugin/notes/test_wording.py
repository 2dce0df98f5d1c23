import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from plugin.models.manifest import AspectSpec, Figure, Line, ScorerSpec, TaggerSpec
from plugin.notes.content import MAX_REPORT_LENGTH, field_length
from plugin.notes.quoting import quote
from plugin.notes.scores import score_note
from plugin.notes.tags import tag_note
from plugin.records import ASPECTS, TAGS, AspectScore, PaperScores, Sentence, TaggedSentence

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"*_`[]()<>!#-+=~|&\\$@:.1a \n\t", "${2/x}", "<b>", "&amp;", "http://x.y", "www.", "1. "]
awkward = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


def figure(low=0.7):
    named = {"metric": "macro-F1", "count": 9, "data": "reviews", "baseline_name": "guessing"}
    return Figure(**named, value=0.75, low=low, high=0.8, baseline=0.08)


TAGGER = TaggerSpec(tags=TAGS, max_tokens=8, temperature=1, figures=(figure(),))


def report(*pairs):
    sentences = [TaggedSentence(Sentence(text), tag, 0.9) for tag, text in pairs]
    return tag_note(sentences, TAGGER, "tagger-1")["report"]


@settings(max_examples=2000)
@given(awkward)
@example("\\(x\\) and \\begin{align} and $$y$$")
@example("--- ")
@example("![a](http://x.y/a.png) ~Profile1 a@b.c")
def test_quoted_text_renders_as_itself_and_nothing_else(text):
    tokens = MARKDOWN.parse(f"- x\n- {quote(text)}\n")
    assert [token.type for token in tokens].count("list_item_open") == 2
    assert {token.tag for token in tokens} <= {"ul", "li", "p", ""}
    inline = [child for token in tokens for child in token.children or []][1:]
    assert {child.type for child in inline} <= {"text"}
    shown = "".join(child.content for child in inline)
    assert not re.search(r"\$|\\[^\u2060]", shown)
    assert not re.search(r"(?<!\\)(://|@)|www\.", quote(text))

    def ink(written):
        return [c for c in written.replace("\uff04", "$") if c.isprintable() and not c.isspace()]

    assert ink(shown) == ink(text)


def test_a_tag_note_opens_with_counts_and_ends_with_its_provenance():
    text = report(
        ("Strength", "- Good."),
        ("Recap", "It does."),
        ("Weakness", "Bad."),
        ("Weakness", "2. Odd."),
    )
    assert text.split("\n\n") == [
        "**2 weaknesses, 0 requests, 1 strength** in 4 sentences. "
        "Recap, headings and other text make up 1.",
        "#### Weaknesses",
        "- Bad.\n- Odd.",
        "#### Strengths",
        "- Good.",
        "---",
        "*Machine-made by Chairside, model tagger-1. Some tags are wrong, so read the review "
        "before acting on them. Measured accuracy: macro-F1 0.75 (95% interval 0.70 to 0.80) on "
        "9 reviews, where guessing scores 0.08.*",
    ]


def test_a_tag_note_marks_what_is_unsure_and_what_is_not_tagged():
    sure, unsure = (TaggedSentence(Sentence("Odd."), "Weakness", share) for share in (0.6, 0.59))
    foreign = TaggedSentence.not_english(Sentence("Très bien."))
    assert tag_note([sure, unsure, foreign], TAGGER, "1")["report"].split("\n\n")[:3] == [
        "**2 weaknesses, 0 requests, 0 strengths** in 3 sentences. "
        "**Not tagged:** 1 sentence not in English.",
        "#### Weaknesses",
        "- Odd.\n- *(unsure)* Odd.",
    ]
    assert tag_note([foreign], TAGGER, "1")["report"].startswith("**Not tagged:** this review")


@pytest.mark.parametrize(
    ("text", "count"), [("*" * 150_000, 1), ("😀 a" * 20, 3000), ("a", 70_000)]
)
def test_an_overlong_note_is_shortened_and_says_so(text, count):
    note = report(*[("Weakness", text)] * count, ("Todo", "Do."))
    assert field_length(note) <= MAX_REPORT_LENGTH
    assert "Shortened to fit" in note
    assert "Machine-made" in note


def test_a_score_note_has_seven_rows_and_numbers_only_for_validated_aspects():
    line = Line(intercept=0, slope=1)
    aspects = [
        AspectSpec(name=name, score=line, log_odds=line, error_range=(-1, 1), skill=figure(low))
        for name, low in zip(ASPECTS, [0.01, 0.0, *[-0.2] * 5], strict=True)
    ]
    scores = {a.name: AspectScore(3.14, 2.1, 4.1, 0.2, a.validated, (0, 0, 0)) for a in aspects}
    spec = ScorerSpec(aspects=aspects, max_tokens=8)
    note = score_note(PaperScores(scores, "abstract"), spec, "scorer-1", "No *PDF*.")
    assert note.keys() == {"title", "report", "recommendation"}
    assert note["recommendation"] == 3.14
    page = MARKDOWN.render(note["report"])
    assert (page.count("<tr>"), page.count("(not validated)")) == (8, 6)
    assert "Read: title and abstract only. No *PDF*." in page
    assert "Machine-made by Chairside, model scorer-1" in page


def test_a_score_note_names_the_papers_that_each_skill_was_measured_on():
    line, other = Line(intercept=0, slope=1), figure().model_copy(update={"data": "B", "count": 4})
    aspects = [
        AspectSpec(name=name, score=line, log_odds=line, error_range=(-1, 1), skill=skill)
        for name, skill in (("recommendation", figure()), ("clarity", other))
    ]
    scores = {a.name: AspectScore(3, 2, 4, 0.2, True, (0, 0, 0)) for a in aspects}
    spec = ScorerSpec(aspects=aspects, max_tokens=8)
    page = MARKDOWN.render(score_note(PaperScores(scores, "abstract"), spec, "v", None)["report"])
    assert "on 9 reviews (recommendation); 4 B (clarity)." in page
