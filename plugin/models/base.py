"""What a tagger and a scorer offer, wherever they run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from plugin.errors import ModelError
from plugin.limits import check_text_length
from plugin.models.bundle import Bundle
from plugin.models.manifest import ScorerSpec, TaggerSpec
from plugin.records import Paper, PaperScores, Sentence, TaggedSentence
from plugin.text.sentences import split_fields


class BaseTagger(ABC):
    provider: str

    def __init__(self, bundle: Bundle) -> None:
        if not isinstance(bundle.manifest.model, TaggerSpec):
            raise ModelError(f"{bundle.folder} holds a scorer. Name a tagger bundle here.")
        self.spec = bundle.manifest.model
        self.version = bundle.manifest.version

    def tag_fields(self, fields: Mapping[str, str]) -> list[TaggedSentence]:
        check_text_length(sum(map(len, fields.values())), "The review")
        return self.tag(split_fields(fields))

    @abstractmethod
    def tag(self, sentences: Sequence[Sentence]) -> list[TaggedSentence]:
        """Give one whole review, in order: a sentence's place and neighbours count."""


class BaseScorer(ABC):
    provider: str

    def __init__(self, bundle: Bundle) -> None:
        self.spec = scorer_spec(bundle)
        self.version = bundle.manifest.version

    @abstractmethod
    def score(self, paper: Paper) -> PaperScores: ...


def scorer_spec(bundle: Bundle) -> ScorerSpec:
    if not isinstance(bundle.manifest.model, ScorerSpec):
        raise ModelError(f"{bundle.folder} holds a tagger. Name a scorer bundle here.")
    return bundle.manifest.model
