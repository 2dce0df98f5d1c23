import numpy as np
import pytest

from plugin.models.words import terms_of, word_scores


@pytest.mark.parametrize(
    ("stored", "repeated"),
    [({}, 1 + np.log(3)), ({"once": [False]}, 1 + np.log(3)), ({"once": [True]}, 1)],
    ids=["format 4", "counted", "once"],
)
def test_a_repeated_word_counts_as_its_bundle_says(stored, repeated):
    [good], [poor] = (terms_of(word, as_written=False) for word in ("good", "poor"))
    terms = np.sort([good, poor])
    tensors = {"terms": terms, "idf": [1.0, 1.0], "clarity": 1.0 * (terms == good), **stored}
    lexicon = {f"abstract/{name}": np.array(value) for name, value in tensors.items()}
    found = word_scores(lexicon, "abstract", "good good poor good", ["clarity", "impact"])
    assert found == {"clarity": pytest.approx(repeated / np.hypot(repeated, 1))}
