import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugin.records import Paper
from plugin.text.paper import prepare_paper
from plugin.text.prepare import prepare_sentence
from plugin.text.sentences import split_fields

PIECES = [
    *".?! \n\r\t-*#`$|>()",
    "Fig.",
    "e.g.",
    "et al.",
    "1.",
    "```",
    "The",
    "Cons:",
    "**",
    " - ",
    "word",
    "é",
    "\u2028",
]


@pytest.mark.parametrize(
    "sentences",
    [
        ["See Fig. 2 and Smith et al. (2020).", " It is fine."],
        ["It is slow, e.g. BERT vs. GPT w.r.t. Eq. 3.", " Why?"],
        ["It follows Lee et al.", " However, it is new."],
        ["Weaknesses:", "\n- no baseline", "\n- no code"],
        ["1. The proof is short.", "\n2. Add one.", " Or two."],
        ["## Summary", "\nThe paper is good."],
        ["Let $x = 0. 5$ hold.", " See https://a.example/b.html.", " Thanks."],
        ["Minor comments:", " The title is long.", " Strengths:", " It is new."],
        ["- **Missing baselines:**", " The paper has none."],
        ["**W1:** The proof is short."],
        ["Cons:", " - Slow", " - Hard to tune.", " 2. See Fig. 2.", " It is odd."],
        ["The gap - Table 2 shows it - is small."],
        ["1). Is it new (or is it?) to the field?", " Gen. only is worse (Yu, 2022.), I think."],
        ["Run:", "\n```\nx = a. B\n\ny = 1\n```", "\n| A. B | 1 |", "\n> So. ", "It fails."],
        ["See [1].", "\n[1] Made Up. A title. CVPR'23", "\n[2] Made Up. Another. 2021."],
        ["1. Flaws", "\n   a) no baseline", "\n   b) no code", "\n      - at all"],
        ["This line was wrapped by an editor at about seventy columns, and\nso it goes on."],
    ],
)
def test_text_is_split_as_a_reader_would(sentences):
    found = split_fields({"review": "".join(sentences)})
    assert [sentence.text for sentence in found] == [text.strip() for text in sentences]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_offsets_point_into_the_text_and_no_word_is_lost_or_repeated(text):
    found = split_fields({"f": text})
    assert all(s.text == text[s.start : s.end] == s.text.strip() for s in found)
    kept = "".join(sentence.text for sentence in found)
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))


def test_models_read_no_decoration_margin_numbers_or_links():
    assert prepare_sentence("- **The ﬁrst**\n point") == "The first point"
    paper = Paper("Title", "We win. Code is at https://x.example.", "001\n002\nBody text.")
    assert prepare_paper(paper) == "Title We win. Body text."
