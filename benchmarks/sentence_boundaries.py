"""The splitter beside stock Punkt, on labelled sentences that are joined again."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from nltk.tokenize import sent_tokenize

from plugin.command import run_function
from plugin.text.sentences import split_fields
from training import options
from training.bootstrap import resamples
from training.corpora.pragtag import read_list
from training.tables import cell, table

Splitter = Callable[[str], Iterable[str]]

_TEST_FILES = {"PragTag": "pragtag/test_inputs.json", "DISAPERE": "disapere/dev.json"}
_STOPPED = re.compile(r"[.?!]\W*$")
_SPLITTERS: dict[str, Splitter] = {
    "Ours": lambda text: [sentence.text for sentence in split_fields({"": text})],
    "Stock Punkt": sent_tokenize,
    "At every full stop": lambda text: text.split(". "),
}


def main(data: options.Data = Path("data")) -> None:
    """Print boundary F1 on each corpus's test reviews. Stock Punkt needs NLTK's punkt_tab."""
    rows = []
    for name, file in _TEST_FILES.items():
        reviews = [record["sentences"] for record in read_list(data / file)]
        for how, gap in (("A space", " "), ("A line break", "\n")):
            rows.append([name, how, *(_f1(split, reviews, gap) for split in _SPLITTERS.values())])
    print(table(["Corpus", "After a sentence with no stop", *_SPLITTERS], rows))


def _f1(split: Splitter, reviews: Sequence[Sequence[str]], gap: str) -> str:
    texts = ("".join(s + (" " if _STOPPED.search(s) else gap) for s in own) for own in reviews)
    pairs = list(zip(map(_boundaries, reviews), map(_boundaries, map(split, texts)), strict=True))
    counts = np.array([(2 * len(true & found), len(true) + len(found)) for true, found in pairs])
    sums = counts[resamples(len(reviews))].sum(axis=1)
    return cell(sums[:, 0] / sums[:, 1])


def _boundaries(sentences: Iterable[str]) -> set[int]:
    """Count letters and digits, so that it is all one which side gets a bullet or a bracket."""
    ends = [0, *accumulate(sum(map(str.isalnum, sentence)) for sentence in sentences)]
    return set(ends) - {0, ends[-1]}


if __name__ == "__main__":
    run_function(main, "python -m benchmarks.sentence_boundaries")
