"""The worker's side: `chairside worker`."""

import logging

from plugin.errors import InputError
from plugin.records import Paper, Sentence
from server.logs import configure_logging, describe
from server.models import Models
from server.settings import Settings
from server.workers.broker import TASK, Broker
from server.workers.remote import SCORES

_log = logging.getLogger(__name__)


def run_worker(settings: Settings) -> None:
    if not settings.broker_url:
        raise InputError("No broker is named. Set CHAIRSIDE_BROKER_URL to redis://HOST.")
    configure_logging(structured=True)
    broker, models = Broker(settings), Models.load_here(settings)

    def infer(address: str, version: str, question: list[str] | None) -> None:
        _log.info("working", extra={"facts": {"model": version}})
        try:
            reply = {"answer": _answer(models, version, question)}
        except Exception as error:  # Celery would log its text, which may quote the review
            reply = {"error": describe(error)}
        broker.reply(address, reply)

    broker.celery.task(name=TASK, shared=False)(infer)
    broker.celery.log.already_setup = True
    versions = list(models.versions.values())
    _log.info("ready", extra={"facts": {"models": versions, "provider": models.tagger.provider}})
    # One process: onnxruntime uses every core, and its sessions do not survive a fork.
    options = {"pool_cls": "solo", "concurrency": 1, "quiet": True, "redirect_stdouts": False}
    broker.celery.Worker(queues=versions, without_heartbeat=True, **options).start()


def _answer(models: Models, version: str, question: list[str] | None) -> object:
    if question is None:
        return models.tagger.provider
    if version == models.tagger.version:
        tagged = models.tagger.tag(list(map(Sentence, question)))
        return [(t.tag, t.confidence, t.aspect, t.tagged) for t in tagged]
    try:
        return SCORES.dump_python(models.scorer.score(Paper(*question)), mode="json")
    except InputError as refusal:
        return str(refusal)
