"""The two models that a venue is served with."""

from dataclasses import dataclass

from plugin.models.scorer import Scorer
from plugin.models.tagger import Tagger
from plugin.venue.records import Kind
from server.settings import Settings


@dataclass(frozen=True)
class Models:
    tagger: Tagger
    scorer: Scorer

    @classmethod
    def load(cls, settings: Settings) -> "Models":
        return cls(
            Tagger(settings.tagger, settings.device, settings.fast_tagger),
            Scorer(settings.scorer, settings.device),
        )

    @property
    def versions(self) -> dict[Kind, str]:
        return {Kind.TAGS: self.tagger.version, Kind.SCORES: self.scorer.version}
