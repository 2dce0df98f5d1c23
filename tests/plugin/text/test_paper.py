"""Every name, place and paper here is made up."""

from dataclasses import replace

import pytest

from plugin.models.scorer import Scorer
from plugin.records import Paper
from plugin.text.paper import parts_of, passages_of, prepare_paper

ABSTRACT = "We study how a cache can forget. The method is excellent on four tasks."
FIRST = "Long prompts are limited by memory.\nA probe tells which tokens will be\nneeded later."
LAST = "5 Conclusion\nThe results hold at the University scale that we tried."
PAPER = Paper("Forgetting", ABSTRACT, f"{FIRST}\n{LAST}")
PEOPLE = "Ada Quill*, Bo van Tern\nDepartment of Sums, University of Nowhere\n{ada,bo}@no.example\n"
HEADERS = [
    "Published as a conference paper at ICLR 2031",
    "Under review as a conference paper at ICLR 2031",
    "45th Conference on Neural Information Processing Systems (NeurIPS 2031).",
    "Preprint. Under review.",
    "Anonymous authors\nPaper under double-blind review",
    "*Equal contribution.",
    "1 Institute for Made-Up Studies, Nowhere",
]
CLOSINGS = [
    "\n\nAcknowledgements\nCy Wren gave us help with the proofs.",
    "\n## 6 ACKNOWLEDGMENTS\n\nOur computers were a gift.",
    " Acknowledgments. Cy Wren read a draft.",
    " We thank Cy Wren for comments. This work was partly supported by the Nowhere Fund.",
    "\nReferences\nAda Quill. A paper about caches and their uses. 2030.",
    " Code is available at https://code.example/ada/forget.",
    " We will release our code upon acceptance.",
]
VARIANTS = [
    replace(PAPER, text=PEOPLE + PAPER.text),
    replace(PAPER, text=f"Forgetting\n{PEOPLE}Abstract\n{ABSTRACT}\n1 Introduction\n{PAPER.text}"),
    replace(PAPER, text=f"{PEOPLE}Abstract\n{ABSTRACT}\n{PAPER.text}"),
    replace(PAPER, abstract=PEOPLE + ABSTRACT),
    replace(PAPER, abstract=f"{ABSTRACT} Our code: github.com/ada/forget"),
    replace(PAPER, text=f"{FIRST}\nSee https://code.example/forget\n{LAST}"),
    replace(PAPER, text=f"{FIRST}\nAcknowledgements\nCy Wren helped a lot.\n{LAST}"),
    *(replace(PAPER, text=f"{line}\n{FIRST}\n{line}\n{LAST}") for line in HEADERS),
    *(replace(PAPER, text=PAPER.text + closing) for closing in CLOSINGS),
]


def test_the_papers_own_text_is_kept_whole():
    assert prepare_paper(PAPER) == " ".join(f"Forgetting {ABSTRACT} {PAPER.text}".split())


@pytest.mark.parametrize("paper", VARIANTS)
def test_names_thanks_headers_and_code_links_do_not_reach_the_model(paper):
    assert parts_of(paper) == parts_of(PAPER)


def test_none_of_them_changes_a_score(bundles):
    scorer = Scorer(bundles["scorer"])
    assert [scorer.score(paper) for paper in VARIANTS] == [scorer.score(PAPER)] * len(VARIANTS)
    assert scorer.score(replace(PAPER, text="The proof is unclear.")) != scorer.score(PAPER)


def test_passages_are_spread_over_the_whole_main_text():
    parts = parts_of(Paper("Title", "", " ".join(f"word{n}" for n in range(6000))))
    assert list(parts) == ["abstract", "opening", "main"]
    assert parts["abstract"].startswith("Title word0 word1")
    firsts = [passage.split()[0] for passage in passages_of("main", parts["main"], 256)]
    assert firsts == [f"word{n}" for n in range(0, 6000, 500)]
