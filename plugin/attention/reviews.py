"""The flags that a review earns by its own text and rating, or beside its co-reviewers'."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from plugin.attention.flags import Flag, Reason, Thresholds
from plugin.counting import counted
from plugin.records import TaggedSentence
from plugin.venue.records import Rating

_LONGEST_USUAL_WORD = 10


@dataclass(frozen=True)
class MakeUp:
    words: int
    sentences: Mapping[str, int]
    recap_words: int
    mostly_tagged: bool

    @classmethod
    def of(cls, sentences: Sequence[TaggedSentence]) -> Self:
        sized = [(sentence, count_words(sentence.sentence.text)) for sentence in sentences]
        words = sum(size for _, size in sized)
        return cls(
            words=words,
            sentences=Counter(sentence.tag for sentence in sentences),
            recap_words=sum(size for sentence, size in sized if sentence.tag == "Recap"),
            mostly_tagged=2 * sum(size for sentence, size in sized if sentence.tagged) > words,
        )


def count_words(text: str) -> int:
    """Some scripts put no spaces between words."""
    return max(len(text.split()), len(text.encode(errors="replace")) // _LONGEST_USUAL_WORD)


def review_flags(
    review: str, make_up: MakeUp, rating: Rating | None, limits: Thresholds
) -> Iterator[Flag]:
    if make_up.words < limits.short_review_words:
        yield Flag(review, Reason.SHORT, f"{counted(make_up.words, 'word')} in all.")
    if not make_up.mostly_tagged:
        return
    strengths, weaknesses, requests = (
        make_up.sentences[t] for t in ("Strength", "Weakness", "Todo")
    )
    found = (
        f"{counted(strengths, 'strength')}, {counted(weaknesses, 'weakness')} and "
        f"{counted(requests, 'request')}"
    )
    if (recap := make_up.recap_words / make_up.words) >= limits.recap_share:
        yield Flag(
            review, Reason.RECAP, f"{recap:.0%} of its {make_up.words} words retell the paper."
        )
    if weaknesses + requests < limits.least_actionable:
        yield Flag(review, Reason.INERT, f"{found}.")
    if rating is None or rating.share is None:
        return
    low, high = rating.share <= limits.low_rating, rating.share >= limits.high_rating
    if low and not weaknesses:
        yield Flag(review, Reason.UNEXPLAINED, f"Rated {rating}, with {found}.")
    # The added sentence keeps a ratio of small counts from firing. Reviews criticise more than
    # they praise, so half the ratio is as odd under a low rating.
    praises = strengths >= limits.at_odds_ratio / 2 * (weaknesses + 1)
    criticises = weaknesses >= limits.at_odds_ratio * (strengths + 1)
    if (low and praises) or (high and criticises):
        yield Flag(review, Reason.AT_ODDS, f"Rated {rating}, with {found}.")


def disagreement(ratings: Mapping[str, Rating | None], limits: Thresholds) -> Iterator[Flag]:
    """The flag goes on the paper's lowest rating."""
    scaled = sorted((r.share, key) for key, r in ratings.items() if r and r.share is not None)
    if scaled and round(scaled[-1][0] - scaled[0][0], 9) >= limits.far_apart_share:
        (_, lowest), (_, highest) = scaled[0], scaled[-1]
        evidence = f"Rated {ratings[lowest]}, against {ratings[highest]}."
        yield Flag(lowest, Reason.FAR_APART, evidence, highest)
