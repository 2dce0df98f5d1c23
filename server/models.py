"""The two models that a venue is served with."""

import threading
from dataclasses import dataclass

from plugin.models.base import BaseScorer, BaseTagger
from plugin.models.bundle import open_scorer, open_tagger
from plugin.models.scorer import Scorer
from plugin.models.tagger import Tagger
from plugin.venue.records import Kind
from server.settings import Settings


@dataclass(frozen=True)
class Models:
    tagger: BaseTagger
    scorer: BaseScorer

    @classmethod
    def load(cls, settings: Settings, stop: threading.Event | None = None) -> "Models":
        """With a broker they run on workers, and `stop` ends a wait for one."""
        if not settings.broker_url:
            return cls.load_here(settings)
        # Celery is an extra.
        from server.workers.broker import Broker
        from server.workers.remote import RemoteScorer, RemoteTagger

        broker = Broker(settings, stop)
        return cls(
            RemoteTagger(open_tagger(settings.tagger, settings.fast_tagger), broker),
            RemoteScorer(open_scorer(settings.scorer), broker),
        )

    @classmethod
    def load_here(cls, settings: Settings) -> "Models":
        return cls(
            Tagger(settings.tagger, settings.device, settings.fast_tagger),
            Scorer(settings.scorer, settings.device),
        )

    @property
    def versions(self) -> dict[Kind, str]:
        return {Kind.TAGS: self.tagger.version, Kind.SCORES: self.scorer.version}
