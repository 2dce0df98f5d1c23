"""Real Redis, PostgreSQL and worker processes."""

import shutil
import signal
import socket
import subprocess

import pytest
from redis import Redis

from plugin.errors import WorkersError
from server.models import Models
from server.settings import Settings
from tests.support.oracle import violations
from tests.support.rig import pdf, wait_until


@pytest.fixture
def broker_url(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        assert any("Ready to accept" in line for line in server.stdout)
        yield f"redis://127.0.0.1:{port}"
        server.kill()


def start_workers(rig, broker_url, *names):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rig, "environment", dict)  # no credentials
        workers = [rig.start("worker", name, broker_url=broker_url) for name in names]
    wait_until(lambda: all('"ready"' in rig.log(name) for name in names))
    return workers


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_worker_killed_mid_batch_loses_nothing_and_nothing_is_posted_twice(
    rig, broker_url, database_url
):
    for _ in range(12):
        paper, *_ = rig.paper(2, pdf=pdf())
    rig.review(paper, "The REVIEW-IN-CONFIDENCE proof is unclear.")
    doomed, survivor = start_workers(rig, broker_url, "doomed", "survivor")
    options = {"broker_url": broker_url, "database_url": database_url}

    # Frozen while it waits for work, it is sure to be handed a task that it never finishes.
    def freeze(route):
        if route.startswith("POST /invitations"):
            doomed.send_signal(signal.SIGSTOP)

    rig.faults.on_request = freeze
    sync = rig.start("sync", worker_timeout_seconds=8, **options)
    wait_until(lambda: len(rig.notes()) > 12)
    doomed.kill()
    assert (sync.wait(), violations(rig), len(rig.notes(deleted=True))) == (0, [], 37)
    assert "working" in rig.log("doomed")
    survivor.terminate()
    assert survivor.wait() == 0
    assert "IN-CONFIDENCE" not in rig.log("doomed") + rig.log("survivor") + rig.log()


def test_without_workers_notes_still_go_and_the_rest_waits(rig, broker_url):
    (withdrawn, gone), (paper, _) = rig.paper(), rig.paper()
    [worker] = start_workers(rig, broker_url, "worker")
    rig.models = Models.load(
        Settings(**rig.options, broker_url=broker_url, worker_timeout_seconds=3)
    )
    assert rig.models.tagger.provider == "CPUExecutionProvider"
    rig.sync(parallel_jobs=3)
    with Redis.from_url(broker_url) as redis:
        assert redis.keys("chairside.reply.*") == []
    worker.terminate()
    worker.wait()
    review = rig.review(paper)
    rig.venue.withdraw(withdrawn)
    [failure] = rig.sync().jobs.backlog().failures
    assert "Start `chairside worker`" in failure.reason
    assert rig.notes(gone) == rig.notes(review) == []
    start_workers(rig, broker_url, "again")
    wait_until(lambda: rig.sync() and rig.notes(review))
    assert violations(rig) == []


def test_a_broker_that_is_down_is_named_without_its_password(bundles):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"redis://:hunter2@127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(WorkersError, match="Check that Redis is running") as caught:
            Models.load(Settings(**bundles, broker_url=url))
    assert "hunter2" not in str(caught.value)
