"""nlpaug and bert-score, as two plain functions. Both are slow to import, and seldom needed."""

import re

import nltk
from transformers import AutoConfig

from plugin.errors import InputError
from training.pragtag.synonyms import Reword, Similarity

_TOKEN = re.compile(r"\w+(?:['’.-]\w+)*|\S")


def noun_swapper() -> Reword:
    """Give a function that replaces some of a sentence's nouns with WordNet synonyms."""
    try:
        # Asked here, because nlpaug would go online for what it misses.
        nltk.corpus.wordnet.ensure_loaded()
        nltk.pos_tag(["word"])
    except LookupError as error:
        raise InputError(
            "Synonyms need NLTK's WordNet and English tagger. Run `python -m nltk.downloader "
            "wordnet averaged_perceptron_tagger_eng`, or set NLTK_DATA to a folder that has them."
        ) from error
    from nlpaug.augmenter.word import SynonymAug

    augmenter = SynonymAug(tokenizer=_TOKEN.findall, reverse_tokenizer="\n".join)
    augmenter.skip_aug = lambda places, tagged: [p for p in places if tagged[p][1] in ("NN", "NNS")]

    def reword(sentence: str) -> str:
        changed = augmenter.substitute(sentence)
        if changed == sentence:
            return sentence
        # Tokens go back to their places, since joining them would respace the punctuation.
        tokens = iter(changed.split("\n"))
        return _TOKEN.sub(lambda _: next(tokens), sentence)

    return reword


def bert_score(encoder: str, max_tokens: int) -> Similarity:
    """Give BERTScore's F1, from the layer that its authors tuned, or else from the last."""
    from bert_score import BERTScorer
    from bert_score.utils import model2layers

    last = AutoConfig.from_pretrained(encoder).num_hidden_layers
    layer = model2layers.get(encoder.rpartition("/")[2], last)
    scorer = BERTScorer(encoder, min(layer, last), use_fast_tokenizer=True)
    # It truncates to the tokenizer's own limit, which some encoders leave unset.
    scorer._tokenizer.model_max_length = max_tokens
    return lambda candidates, originals: list(scorer.score(candidates, originals)[2].tolist())
