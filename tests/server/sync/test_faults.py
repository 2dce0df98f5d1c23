"""The sync against a platform that misbehaves."""

import copy
import threading
import time
from dataclasses import replace

import pytest
from flask import request

from plugin.adapter.errors import RateLimitError
from plugin.venue.records import Kind
from server.sandbox import edits
from server.sandbox.faults import Fault
from server.sandbox.platform import invalid
from server.sync import pdfs
from server.sync.blame import OutageError
from server.sync.once import sync_once
from server.sync.scan import full_pass
from server.sync.tally import Event
from server.sync.worker import Worker
from tests.support.oracle import violations
from tests.support.rig import WRITES, pdf


@pytest.mark.parametrize("fault", Fault)
def test_each_fault_on_each_route_is_ridden_out(rig, fault):
    rig.paper(2, pdf=pdf())
    rig.faults.stall_seconds = 2
    routes = ["GET /profiles", "GET /groups", "GET /invitations", "GET /notes", "GET /attachment"]
    for route in [*routes, *WRITES]:
        rig.faults.inject(fault, route)
    rig.sync(timeout_seconds=1 if fault is Fault.STALL else 60)
    assert (rig.faults.strikes[fault], violations(rig)) == (7, [])


@pytest.mark.parametrize("max_replies_holds", [True, False])
def test_a_lost_reply_makes_no_duplicate(rig, monkeypatch, max_replies_holds):
    if not max_replies_holds:
        monkeypatch.setattr(edits, "_check_room", lambda *_args, **_kwargs: None)
    rig.paper()
    rig.faults.inject(Fault.LOST_REPLY, "POST /notes/edits", times=3)
    rig.sync()
    assert (len(rig.notes(deleted=True)), violations(rig)) == (2, [])


def test_a_second_server_that_posts_first_makes_no_duplicate(rig):
    rig.paper()

    def overtake(route):
        if route == "POST /notes/edits":
            rig.faults.on_request = lambda _route: None
            rig.sync(data_dir=rig.folder / "other")

    rig.faults.on_request = overtake
    assert rig.sync().tally.count(Event.FAILED) == 0
    assert (len(rig.notes(deleted=True)), violations(rig)) == (2, [])


def test_an_outage_ends_the_sync_after_visible_waits_and_loses_no_job(rig, caplog):
    rig.paper(3)
    context = rig.context()
    full_pass(context)
    rig.faults.inject(Fault.UNAVAILABLE, times=1000)
    with pytest.raises(OutageError, match="503"):
        Worker(context, Kind.TAGS).step()
    assert rig.faults.strikes[Fault.UNAVAILABLE] == 10
    assert caplog.text.count("Trying again in") == 8
    assert (context.jobs.backlog().pending, context.jobs.backlog().failed) == (2, 0)


@pytest.mark.parametrize("fault", [Fault.RATE_LIMIT, Fault.RATE_LIMIT_NO_HEADER])
def test_an_hour_long_rate_limit_is_reported_and_not_slept_through(rig, fault):
    rig.faults.rate_limit_seconds = 3600
    rig.faults.inject(fault, "GET /notes")
    with pytest.raises(RateLimitError) as caught:
        rig.sync()
    assert 3000 < caught.value.wait_seconds <= 3600


def test_a_refused_note_is_recorded_retried_and_stops_nothing_else(rig, monkeypatch):
    paper, bad, good = rig.paper(2)
    check_place = edits._check_place

    def refuse(platform, fields):
        if fields["replyto"] == bad["id"]:
            raise invalid("Not today")
        check_place(platform, fields)

    with monkeypatch.context() as patch:
        patch.setattr(edits, "_check_place", refuse)
        [failure] = rig.sync().jobs.backlog().failures
    assert (failure.number, failure.reason) == (1, "Official_Review1: ValidationError: Not today")
    assert {note["replyto"] for note in rig.notes()} == {paper["id"], good["id"]}
    context = rig.sync()
    assert (context.jobs.backlog().failed, context.tally.count(Event.ANALYSED)) == (0, 0)
    assert violations(rig) == []


def test_a_review_that_always_gets_a_server_error_stops_nothing_else(rig):
    rig.paper(3)
    rig.faults.inject(Fault.UNAVAILABLE, "POST /invitations/edits", times=5)
    backlog = rig.sync().jobs.backlog()
    assert (len(rig.notes()), backlog.failed) == (3, 1)
    assert "503" in backlog.failures[0].reason


def test_a_crash_on_one_review_removes_its_stale_note_and_quotes_nothing(rig, caplog):
    _, review, other = rig.paper(2)
    rig.sync()
    tagger = copy.copy(rig.models.tagger)
    tagger.tag_fields = lambda fields: int(fields["review"])
    rig.models = replace(rig.models, tagger=tagger)
    rig.venue.edit(review, {"review": "CONFIDENTIAL"})
    [failure] = rig.sync().jobs.backlog().failures
    assert "Unexpected ValueError" in failure.reason
    assert "CONFIDENTIAL" not in failure.reason + caplog.text
    assert (rig.notes(review), len(rig.notes(other))) == ([], 1)


def test_pdfs_are_fetched_in_batches_and_once(rig):
    for word in ("excellent", "unclear", "excellent", "unclear", "data"):
        rig.paper(0, pdf=pdf(word))
    rig.sync(pdf_batch=2)
    rig.sync(pdf_batch=2)
    assert (rig.faults.requests["GET /attachment"], violations(rig)) == (3, [])


def test_parallel_jobs_read_pdfs_side_by_side(rig, monkeypatch):
    papers = [rig.paper(0, pdf=pdf())[0] for _ in range(2)]
    both, extract = threading.Barrier(2, timeout=60), pdfs.extract_apart

    def once_both_have_begun(file):
        both.wait()
        return extract(file)

    monkeypatch.setattr(pdfs, "extract_apart", once_both_have_begun)
    rig.sync(parallel_jobs=2)
    assert ["abstract and opening" in rig.report(paper) for paper in papers] == [True, True]


def test_the_download_limit_gives_marked_scores_that_are_upgraded_later(rig, database_url):
    papers = [rig.paper(pdf=pdf())[0] for _ in range(3)]
    rig.faults.downloads_per_hour = 1
    context = rig.sync(pdf_batch=1, database_url=database_url)
    reports = [rig.report(paper) for paper in papers]
    marked = "Read: title and abstract only. The PDF has not been downloaded yet"
    assert sum(marked in report for report in reports) == context.jobs.backlog().awaiting_pdf == 2
    assert (len(rig.notes()), rig.faults.requests["GET /attachment"]) == (6, 2)
    assert (context.jobs.count_due(), context.jobs.backlog().failed) == (0, 0)

    rig.faults.clear()
    context = rig.sync(database_url=database_url)
    assert (context.tally.count(Event.UPDATED), violations(rig)) == (2, [])


def test_waiting_papers_are_taken_up_when_the_limit_ends(rig, monkeypatch):
    rig.paper(0, pdf=pdf())
    rig.faults.downloads_per_hour = 0
    context = rig.context()
    sync_once(context)
    rig.faults.clear()
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert Worker(context, Kind.SCORES).step()
    assert violations(rig) == []


def test_a_pdf_that_fails_its_whole_batch_ends_up_alone(rig):
    papers = [rig.paper(0, pdf=pdf())[0] for _ in range(4)]

    def spoil(route):
        if route == "GET /attachment" and papers[1]["id"] in request.args["ids"]:
            rig.faults.inject(Fault.UNAVAILABLE, route)

    rig.faults.on_request = spoil
    assert [rig.sync(pdf_batch=4).jobs.backlog().failed for _ in range(3)] == [4, 2, 1]


def test_a_missing_or_broken_pdf_costs_only_its_own_paper(rig):
    gone, broken, whole = (rig.paper(0, pdf=file)[0] for file in (pdf("data"), b"%PDF-cut", pdf()))
    del rig.platform.files[gone["content"]["pdf"]["value"]]
    [failure] = rig.sync().jobs.backlog().failures
    assert (failure.number, failure.reason[:20]) == (1, "Downloading the PDF:")
    assert "abstract only" in rig.report(gone)
    assert "abstract only. The PDF is damaged" in rig.report(broken)
    assert "abstract and opening" in rig.report(whole)
