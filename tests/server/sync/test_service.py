"""Polling, and the sync as a server runs it."""

import threading

import pytest

from plugin.adapter.errors import PlatformError
from plugin.adapter.reading import PAGE_SIZE
from plugin.venue.records import Kind
from server.sandbox.deploy import deploy
from server.sandbox.faults import Fault
from server.sandbox.styles import STYLES
from server.sync import service as service_module
from server.sync.once import sync_once
from server.sync.poll import Poller
from server.sync.retract import retract
from server.sync.service import SyncService
from server.sync.tally import Event
from server.sync.worker import Worker
from tests.support.oracle import violations
from tests.support.rig import pdf, wait_until


def drain(context):
    for kind in Kind:
        while Worker(context, kind).step():
            pass


def started(rig, **options):
    service = SyncService(rig.context(**options))
    rig.callback(service.stop)
    service.start()
    return service


def test_an_idle_poll_of_a_large_venue_takes_few_requests_and_finds_no_work(rig, monkeypatch):
    reviews = [rig.paper(4)[1] for _ in range(10_000)]
    # Annotating this venue first would take minutes, and a poll does not look at the store.
    monkeypatch.setattr(service_module, "full_pass", lambda _context: None)
    service = SyncService(rig.context())
    service.cycle()
    rig.faults.requests.clear()

    service.cycle()
    drain(service.context)

    assert rig.faults.requests.total() <= 10
    assert (rig.writes(), service.context.tally.count(Event.ANALYSED)) == (0, 0)
    rig.venue.edit(reviews[17], {"review": "The data is unclear."})
    service.cycle()
    assert [job.paper for job in service.context.jobs.due(Kind.TAGS, 9)] == [reviews[17]["forum"]]


def test_a_poll_finds_more_changes_than_fit_a_page_even_at_one_instant(rig):
    reviews = [rig.paper()[1] for _ in range(3 * PAGE_SIZE)]
    context = rig.context()
    poller = Poller(context)
    poller.poll()
    changed, instant = reviews[: 2 * PAGE_SIZE + 7], rig.platform.now() + 10
    for review in changed:
        review["tmdate"] = instant
    poller.poll()
    jobs = context.jobs.due(Kind.TAGS, 1000)
    assert {job.paper for job in jobs} == {review["forum"] for review in changed}
    for job in jobs:
        context.jobs.finish(job)
    poller.poll()
    assert context.jobs.count_due() == 0


def test_polls_alone_follow_new_edited_deleted_and_withdrawn_items(rig):
    (paper, edited, deleted), (withdrawn, _) = rig.paper(2), rig.paper()
    service = SyncService(rig.context())
    service.cycle()
    drain(service.context)
    first_pass = service.last_full_pass
    rig.review(paper)
    rig.paper()
    rig.venue.edit(edited, {"review": "Please add data."})
    rig.venue.delete(deleted)
    rig.venue.withdraw(withdrawn)
    rig.faults.inject(Fault.UNAVAILABLE, "GET /notes", times=5, skip=1)
    with pytest.raises(PlatformError):
        service.cycle()
    service.cycle()
    drain(service.context)
    assert (service.last_full_pass, violations(rig)) == (first_pass, [])


def test_the_full_pass_catches_what_polling_cannot_see(rig):
    (paper, hidden), (vanished, _) = rig.paper(), rig.paper()
    service = SyncService(rig.context())
    service.cycle()
    drain(service.context)
    rig.venue.edit(hidden, readers=[rig.venue.group(paper, "Area_Chairs")])
    rig.venue.edit(vanished, readers=[rig.venue.group(vanished, "Authors")])
    service.cycle()
    assert service.context.jobs.count_due() == 0

    run = service.request_run()
    service.cycle()
    assert service.find_run(run.id).state == "annotating"
    drain(service.context)
    assert service.find_run(run.id).state == "done"
    assert [note["replyto"] for note in rig.notes()] == [paper["id"]]
    assert service.context.jobs.backlog().failed == 0
    assert service.context.catalog.paper_ids() == {paper["id"]}


@pytest.mark.parametrize("style", ["no-reviews"])
def test_a_review_stage_that_opens_later_is_picked_up(rig):
    service = started(rig)
    wait_until(lambda: service.last_full_pass)
    with rig.platform.lock:
        rig.venue.style = STYLES["neurips"]
        deploy(rig.platform, rig.venue.id, rig.venue.style)
    _, review = rig.paper()
    assert wait_until(lambda: rig.notes(review))


def test_reviews_do_not_wait_behind_a_pdf(rig):
    paper, *_ = rig.paper(0, pdf=pdf())
    downloading, release = threading.Event(), threading.Event()

    def hold(route):
        if route == "GET /attachment":
            downloading.set()
            release.wait()

    rig.faults.on_request = hold
    started(rig)
    rig.callback(release.set)
    wait_until(downloading.is_set)
    review = rig.review(paper)
    wait_until(lambda: rig.notes(review))
    assert rig.notes(paper) == []


def test_a_failed_job_is_retried_without_anyone_acting(rig):
    _, review = rig.paper()
    rig.faults.inject(Fault.UNAVAILABLE, "POST /invitations/edits", times=5)
    service = started(rig, post_scores=False, job_retry_seconds=0.1)
    wait_until(lambda: rig.notes(review))
    assert service.context.tally.count(Event.FAILED) == 1


def test_a_full_pass_that_keeps_failing_is_shown_and_holds_up_no_new_review(rig, monkeypatch):
    def fail(_context):
        raise PlatformError("No listing today.")

    monkeypatch.setattr(service_module, "full_pass", fail)
    service = started(rig)
    assert wait_until(lambda: service.trouble) == "No listing today."
    _, review = rig.paper()
    wait_until(lambda: rig.notes(review))
    assert not service.ready


def test_losing_the_role_pauses_the_sync_and_keeps_the_store(rig):
    paper, _ = rig.paper()
    service = SyncService(rig.context())
    service.cycle()
    drain(service.context)
    rig.venue.set_members(rig.venue.program_chairs, [])
    run = service.request_run()
    with pytest.raises(PlatformError):
        service.cycle()
    assert "not a program chair" in service.trouble
    assert (run.state, service.context.catalog.paper_ids()) == ("failed", {paper["id"]})
    rig.venue.set_members(rig.venue.program_chairs, [rig.account.profile])
    service.cycle()
    assert service.trouble is None


def test_a_server_posts_nothing_after_a_retraction_until_a_sync(rig):
    paper, _ = rig.paper()
    withdrawn, _ = rig.paper()
    service = SyncService(rig.context())
    service.cycle()
    drain(service.context)
    rig.venue.withdraw(withdrawn)
    other = rig.context()
    assert retract(other.link, other.catalog) == 4

    rig.review(paper)
    service.request_run()
    service.cycle()
    drain(service.context)
    assert rig.notes() == []
    sync_once(other)
    assert violations(rig) == []
