"""Routes for whoever runs the server: health, readiness, metrics and the API's description."""

import os
from collections.abc import Iterator

from flask import Blueprint, Response, current_app, jsonify
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from werkzeug.exceptions import Forbidden

from plugin.venue.records import Kind
from server.store.database import StoreError
from server.sync.service import SyncService
from server.sync.tally import Event
from server.web.caller import bearer_token, program_chair, public, same_secret, site
from server.web.openapi import describe_api

routes = Blueprint("operations", __name__)


class Metrics(Collector):
    def __init__(self, sync: SyncService) -> None:
        self._sync = sync
        self.registry = CollectorRegistry()
        self.registry.register(self)
        self.requests = Counter(
            "chairside_http_requests", "HTTP requests", ["route", "status"], registry=self.registry
        )

    def collect(self) -> Iterator[Metric]:
        sync = self._sync
        events = CounterMetricFamily(
            "chairside_sync_events", "Sync events", labels=["event", "kind"]
        )
        for event in Event:
            for kind in Kind:
                events.add_metric([event, kind], sync.context.tally.count(event, kind))
        yield events
        gauges = {
            "ready": ("1 if the last poll succeeded", sync.ready),
            "jobs_due": ("Jobs that can be done now", sync.context.jobs.count_due()),
            "last_poll_timestamp_seconds": ("End of the last poll", sync.last_poll),
            "last_full_pass_timestamp_seconds": ("End of the last full pass", sync.last_full_pass),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"chairside_{name}", meaning, float(value or 0))


@routes.get("/health")
@public
def health() -> Response:
    return jsonify(status="ok", provider=site().sync.context.models.tagger.provider)


@routes.get("/health/ready")
@public
def ready() -> tuple[Response, int]:
    sync = site().sync
    try:
        sync.context.catalog.is_retracted()  # any query shows that the database answers
        is_ready = sync.ready
    except StoreError:
        is_ready = False
    return jsonify(ready=is_ready), 200 if is_ready else 503


@routes.get("/metrics")
@public
def metrics() -> Response:
    scraper = same_secret(bearer_token(), os.environ.get("CHAIRSIDE_METRICS_TOKEN", ""))
    if not scraper and program_chair().roles.authored:
        raise Forbidden("These counts include papers that you wrote. Use /api/sync.")
    registry = current_app.extensions["metrics"].registry
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


@routes.get("/openapi.json")
def openapi() -> Response:
    return jsonify(describe_api())
