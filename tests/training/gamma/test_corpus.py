from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from plugin.errors import InputError
from plugin.records import Paper
from training.corpora.scored import ScoredPaper, load_scored
from training.gamma.scorer.corpus import Role, make_corpus


def venue(name, count, scale=1):
    return [
        ScoredPaper(name, Paper(f"Paper {n}", "It is."), {"recommendation": scale * (n % 7)})
        for n in range(count)
    ]


def test_copies_of_a_paper_never_stand_on_both_sides_and_no_order_changes_a_role():
    again = [ScoredPaper("c", Paper(f"PAPER  {n}!", ""), {}) for n in range(300)]
    papers = [*venue("large", 1200), *venue("small", 300), *again]
    corpus = make_corpus(papers, [f"paper-{n}" for n in range(50)], 5)
    uses = defaultdict(set)
    for n, role in zip([*range(1200), *range(300), *range(300)], corpus.roles, strict=True):
        uses[n] |= {Role.TRAIN if role == Role.UNLABELLED else role} - {Role.UNUSED}
    assert {len(roles) for roles in uses.values()} == {1}
    assert all(uses[n] == {Role.TEST} for n in range(50))
    assert set(corpus.roles[corpus.venues == "large"]) == {0, 1, Role.TEST, Role.UNUSED}
    backwards = make_corpus(papers[::-1], [f"Paper {n}" for n in range(50)], 5)
    assert backwards.roles[::-1].tolist() == corpus.roles.tolist()


def test_venues_with_different_scales_come_out_alike():
    values = make_corpus([*venue("a", 70), *venue("b", 70, 10)], [], 5).values
    assert values["recommendation"][:7] == pytest.approx([1.5, 2, 2.5, 3, 3.5, 4, 4.5])
    assert values["recommendation"][70:] == pytest.approx(values["recommendation"][:70])
    assert np.isnan(values["clarity"]).all()


def test_a_venue_of_accepted_papers_is_taught_as_better_and_measured_on_only_at_need():
    accepted = [replace(paper, accepted=True) for paper in venue("proceedings", 70)]
    assert not make_corpus([*accepted, *venue("small", 70)], [], 5).sifted.any()
    corpus = make_corpus([*accepted, *venue("open", 1050)], [], 5)
    assert corpus.sifted.tolist() == [True] * 70 + [False] * 1050
    taught, values = corpus.taught("recommendation"), corpus.values["recommendation"]
    assert (taught[:70].mean(), values[:70].mean()) == pytest.approx((3.4, 3))
    assert taught[70:] == pytest.approx(values[70:])
    assert [corpus.like_submissions(np.arange(1120) < n).sum() for n in (100, 1120)] == [100, 1050]


@pytest.mark.parametrize("papers", [venue("few", 12), venue("flat", 200, 0)])
def test_a_corpus_that_cannot_be_measured_on_is_refused(papers):
    with pytest.raises(InputError, match="Give at least 50"):
        make_corpus(papers, [], 5)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.csv", "Title,Abstract,Rating,Correctness\nA,x,5; 6,3.0E+00\nB,y,,N/A\n"),
        ("c.csv", 'title;abstract;rating;correctness\nA;x;5,5;"2, 4"\nB;y;;\n'),
        ("c.csv", "title,abstract,rating,soundness\nA,x,5: weak,3 good\nB,y,,\nA,x,6: fair,\n"),
        (
            "c.jsonl",
            '{"title": "A", "abstract": "x", "reviews": [{"rating": 5, "correctness": 3}, '
            '{"rating": 6.0, "correctness": null}]}\n{"title": "B", "abstract": "y"}',
        ),
    ],
)
def test_scores_are_read_however_they_were_saved(name, text):
    Path(name).write_text(text)
    assert load_scored([Path(name)]) == [
        ScoredPaper("c", Paper("A", "x"), {"recommendation": 5.5, "soundness": 3}),
        ScoredPaper("c", Paper("B", "y"), {}),
    ]


@pytest.mark.parametrize("cell", ["accept", '"5,6,8"', "inf", "1e999"])
def test_a_cell_that_is_no_score_is_named(cell):
    Path("c.csv").write_text(f"title,abstract,rating\nA,x,{cell}\n")
    with pytest.raises(InputError, match=r"c\.csv, line 2: rating is not a score"):
        load_scored([Path("c.csv")])


def test_a_row_of_totals_is_not_learned_from(tmp_path):
    table = tmp_path / "papers.csv"
    table.write_text("title,abstract,rating\nMean,We study means.,5\nTotal,,5\n")
    with pytest.raises(InputError, match="line 3 sums up the table"):
        load_scored([table])
