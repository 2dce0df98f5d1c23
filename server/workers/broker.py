"""Tasks go out through Celery. Each answer comes back on a Redis list of its own, read once."""

import json
import secrets
import threading
import time
from typing import Any

from plugin.errors import InputError, ModelError, WorkersError
from server.settings import Settings

try:
    from celery import Celery
    from kombu.exceptions import OperationalError
    from redis import Redis, RedisError
except ImportError:
    raise InputError('Workers need Celery. Run `pip install ".[workers]"`.') from None

TASK = "chairside.infer"
_CONNECT_SECONDS = 10
_SENDINGS = 2


class Broker:
    """A queue is named after a model's version, so only a worker with that model answers."""

    def __init__(self, settings: Settings, stop: threading.Event | None = None) -> None:
        self._seconds = settings.worker_timeout_seconds
        self._stop = stop or threading.Event()
        self._silent_until = 0.0
        limits = {"socket_timeout": _CONNECT_SECONDS, "socket_connect_timeout": _CONNECT_SECONDS}
        self._redis = Redis.from_url(settings.broker_url, **limits)
        self.celery = Celery("chairside", broker=settings.broker_url, set_as_current=False)
        self.celery.conf.update(
            accept_content=["json"],
            task_ignore_result=True,
            # Together, these let a worker hold only the task that it is working on.
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            broker_connection_max_retries=None,
            broker_transport_options={"visibility_timeout": self._seconds, **limits},
            # Celery would otherwise accept any certificate.
            broker_use_ssl=settings.broker_url.startswith("rediss:")
            and {"ssl_cert_reqs": "required", "ssl_check_hostname": True},
        )

    def ask(self, version: str, question: object) -> Any:
        """Inference changes nothing, so a task that a worker took with it is just sent again."""
        # While nobody answers, fail at once, so that jobs without inference are not held up.
        if time.monotonic() < self._silent_until:
            raise self._silence(version)
        for _ in range(_SENDINGS):
            if (reply := self._exchange(version, question)) is None:
                self.provider_of(version)
            elif "error" in reply:
                raise ModelError(reply["error"])
            else:
                return reply["answer"]
        raise ModelError(
            f"No worker finished this in {self._seconds:g} s, twice. Read the workers' logs, or "
            "raise worker_timeout_seconds."
        )

    def provider_of(self, version: str) -> str:
        """Ask any worker what it runs on. Raise if there is none."""
        if (reply := self._exchange(version, None)) is None:
            self._silent_until = time.monotonic() + self._seconds
            raise self._silence(version)
        return str(reply["answer"])

    def reply(self, address: str, reply: object) -> None:
        steps = self._redis.pipeline()
        steps.rpush(address, json.dumps(reply))
        steps.expire(address, round(self._seconds) + 1)
        steps.execute()

    def _silence(self, version: str) -> WorkersError:
        return WorkersError(
            f"No worker with the model {version} answered in {self._seconds:g} s. Start "
            "`chairside worker` with this server's models and broker_url."
        )

    def _exchange(self, version: str, question: object) -> dict[str, Any] | None:
        address = f"chairside.reply.{secrets.token_hex(16)}"
        deadline = time.monotonic() + self._seconds
        try:
            self._redis.ping()  # Celery would wait for a broker that is down
            self.celery.send_task(
                TASK,
                (address, version, question),
                queue=version,
                expires=self._seconds,
                argsrepr="(confidential)",  # this is what Celery's logs quote
            )
            while time.monotonic() < deadline:
                if self._stop.is_set():
                    raise WorkersError("Stopped while waiting for a worker.")
                found: Any = self._redis.blpop([address], 1)
                if found:
                    return dict(json.loads(found[1]))
        except (RedisError, OperationalError) as error:
            raise WorkersError(
                f"The broker cannot be used ({type(error).__name__}). Check that Redis is running, "
                "and broker_url with its password."
            ) from error
        return None
