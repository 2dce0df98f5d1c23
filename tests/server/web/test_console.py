"""In `web`, paper 1 has the area chair, and paper 2 is by a program chair."""

import csv
import io
import json
import re
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import openpyxl
import pytest
from scipy.stats import spearmanr
from sqlalchemy import select

from plugin.corrections import sentence_key
from plugin.models.manifest import Figure
from plugin.venue.records import Kind
from server.console.agreement import agreement
from server.store import schema
from server.sync.once import sync_once
from server.sync.tally import Event
from server.web import wording
from tests.support.commands import run_main
from tests.support.rig import REVIEW, pdf

LONG = " ".join(f"The proof is unclear in part {n}." for n in range(20))
LISTS = ("papers", "attention", "checks", "screening")


def rows(client, address):
    reply = client.get(address)
    assert reply.status_code == 200, reply.text
    return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"), newline="")))


def pairs(client, address):
    return {(row["Paper"], row["Compared with"]) for row in rows(client, address)}


def correct(client, review, text, tag, paper=1):
    sent = {"review": review["id"], "sentence": sentence_key(text), "tag": tag}
    return client.post(f"/papers/{paper}/correct", data=sent).status_code


def test_flags_that_compare_two_things_need_sight_of_both(web_on_each_database, rig):
    web, venue = web_on_each_database, rig.venue
    (one, first, second), (two, own), _ = web.papers
    for paper, review in ((one, first), (two, own)):
        venue.edit(paper, {"abstract": LONG.replace("proof", "data")})
        venue.edit(review, {"review": LONG, "rating": 9})
    venue.edit(second, {"rating": 2}, readers=[venue.program_chairs])
    web.sync()
    chair, author, area = map(web.script, (None, venue.author_chair, venue.area_chair))
    same, apart = "/attention.csv?flag=same_text", "/attention.csv?flag=far_apart"
    assert pairs(chair, same) == {(a, f"Official Review 1 of paper {b}") for a, b in ("12", "21")}
    assert pairs(chair, "/checks.csv?flag=duplicate") == {("1", "paper 2"), ("2", "paper 1")}
    assert pairs(author, same) == pairs(area, same) == set()
    assert pairs(author, "/checks.csv?flag=duplicate") == set()
    assert (pairs(chair, apart), pairs(area, apart)) == ({("1", "Official Review 1")}, set())
    assert [rows(who, "/papers.csv")[0]["Mean rating"] for who in (chair, area)] == ["5.5", "9.0"]
    fronts = [who.get("/").text for who in (chair, author, area)]
    charts = [front.split("<h2>Ratings</h2>")[1].split("</section>")[0] for front in fronts]
    assert [re.findall(r'"row">([29])</th>.*"number">(\d)', chart) for chart in charts] == [
        [("2", "1"), ("9", "2")],
        [("2", "1"), ("9", "1")],
        [("9", "1")],
    ]
    for name in LISTS:
        assert "2" not in {row["Paper"] for row in rows(author, f"/{name}.csv")}
        assert "Paper by a chair" not in author.get(f"/{name}").text
    assert {area.get(p).status_code for p in ("/checks", "/screening", "/screening.xlsx")} == {403}

    venue.edit(first, nonreaders=[venue.program_chair.profile])
    venue.edit(two, nonreaders=[venue.program_chair.profile])
    web.sync()
    assert pairs(chair, same) == pairs(chair, apart) == set()
    assert "<h1>2 papers, 2 reviews</h1>" in chair.get("/").text
    assert rows(chair, "/papers.csv")[0]["Mean rating"] == "2.0"


def test_a_copy_stays_flagged_while_any_twin_stands(web, rig):
    (_, first, second), (paper, _), (_, third) = web.papers
    for review in (first, second, third):
        rig.venue.edit(review, {"review": LONG})
    rig.review(paper, LONG)
    web.sync()
    rig.venue.withdraw(paper)
    rig.venue.edit(first, {"review": REVIEW})
    web.sync()
    assert pairs(web.script(), "/attention.csv?flag=same_text") == {
        ("1", "Official Review 1 of paper 3"),
        ("3", "Official Review 2 of paper 1"),
    }
    rig.venue.delete(third)
    web.sync()
    assert pairs(web.script(), "/attention.csv?flag=same_text") == set()


def test_a_correction_lasts_while_its_sentence_does(web_on_each_database, rig):
    web, text = web_on_each_database, "The proof is unclear."
    review, chair, context = web.papers[0][1], web.script(), web.service.context
    marked = f"#### Requests\n\n- *(tagged by a chair)* {text}"
    assert correct(web.script(rig.venue.area_chair), review, text, "Todo") == 303
    assert context.jobs.due(Kind.TAGS, 5)[0].paper == review["forum"]
    assert rows(chair, "/papers.csv")[0]["Weaknesses (machine-made)"] == "1"
    shown = chair.get("/api/annotations").json["papers"][0]["reviews"][0]["sentences"][1]
    assert (shown["tag"], shown["corrected"]) == ("Todo", True)
    web.sync()
    assert marked in rig.report(review)
    analysed = context.tally.count(Event.ANALYSED)
    web.sync()
    assert context.tally.count(Event.ANALYSED) == analysed

    rig.venue.edit(review, {"review": f"Thanks. {text}"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(context.models.tagger, "version", "tagger-new")
        web.sync()
    assert marked in rig.report(review)
    assert "tagger-new" in rig.report(review)
    rig.venue.edit(review, {"review": "The data is unclear."})
    web.sync()
    assert "chair)" not in rig.report(review)
    assert correct(chair, review, text, "Todo") == 409


def test_corrections_can_be_undone_trained_on_and_made_only_in_sight(web, rig, corpora, encoder):
    from training.checkpoint import read_checkpoint
    from training.pragtag.__main__ import main

    (_, first, second), (_, own), _ = web.papers
    chair, author, text = web.script(), web.script(rig.venue.author_chair), "Please add a baseline."
    tries = [(chair, first, "Other", 1), (chair, second, "Other", 1), (chair, second, "", 1)]
    tries += [(chair, own, "Recap", 2), (author, own, "Other", 2), (author, own, "Other", 1)]
    tries += [(chair, first, "Praise", 1)]
    codes = [correct(who, review, text, tag, paper) for who, review, tag, paper in tries]
    assert codes == [303, 303, 303, 303, 404, 409, 400]
    assert [
        (r["id"], r["sentences"], r["labels"]) for r in author.get("/corrections.json").json
    ] == [(first["id"], [text], ["Other"])]
    Path("own.json").write_bytes(chair.get("/corrections.json").data)
    flags = ["--data", corpora, "--encoder", encoder, "--max-tokens", 64, "--epochs", 1]
    assert run_main(main, *flags, "--corrections", "own.json", "--out", "run") == 0
    assert "2 reviews as chairs corrected them" in read_checkpoint(Path("run")).method


def test_a_handled_flag_leaves_the_open_list_until_it_is_reopened(web, rig):
    chair, area, address = (
        web.script(),
        web.script(rig.venue.area_chair),
        "/attention.csv?flag=short",
    )
    sent = {"subject": web.papers[0][1]["id"], "reason": "short", "back": "//elsewhere.example"}
    assert area.post("/papers/1/handled", data=sent | {"handled": 1}).location == "/papers/1"
    web.sync()
    assert len(rows(chair, address)) == 3
    [done] = rows(chair, f"{address}&status=handled")
    assert done["Handled by"] == rig.venue.area_chair.profile
    chair.post("/papers/1/handled", data=sent)
    assert len(rows(chair, address)) == 4
    shortlisted = {"subject": web.papers[0][0]["id"], "reason": "shortlist", "handled": 1}
    assert area.post("/papers/1/handled", data=shortlisted).status_code == 409


def test_new_thresholds_and_an_old_database_need_no_inference(web, rig):
    database = web.service.context.database
    with database.write() as connection:  # as the migration from format 1 leaves it
        for table in (schema.reviews, schema.flags, schema.bands, schema.abstracts):
            connection.execute(table.delete())
        connection.execute(schema.annotations.update().values(prose=None))
        connection.execute(schema.papers.update().values(edition=None, usual_reader=None))
    assert "The proof is unclear." in web.script().get("/papers/1").text
    for words, flagged in ((100, 4), (5, 0)):
        context = rig.context(short_review_words=words)
        sync_once(context)
        assert len(rows(web.script(), "/attention.csv?flag=short")) == flagged
        assert context.tally.count(Event.ANALYSED) == context.tally.count(Event.UPDATED) == 0
    with database.read() as connection:
        assert len(connection.scalars(select(schema.abstracts.c.abstract)).all()) == 3


def test_screening_ranks_validated_scores_and_says_how_far_to_trust_them(web, rig, monkeypatch):
    for n in range(12):
        [paper] = rig.paper(0, f"Ranked {n}", pdf=pdf("excellent" if n % 3 else "unclear"))
        rig.review(paper, rating=8 if n % 3 else 2)
    web.sync()
    chair, scorer = web.script(), web.service.context.models.scorer
    listed = rows(chair, "/screening.csv?count=4")
    assert {row["Title"] for row in listed} == {f"Ranked {n}" for n in (0, 3, 6, 9)}
    assert all(float(row["Percentile"]) < 34 and row["Text read"] == "opening" for row in listed)
    assert len(rows(chair, "/checks.csv?flag=unranked")) == 3

    ends = {"value": 0.47, "low": 0.4, "high": 0.55, "baseline": 0.25}
    figure = Figure(metric="share that is weak", count=9, data="tests", baseline_name="", **ends)
    measured = {10: figure.model_copy(update={"value": 0.9}), 40: figure}
    longer = [stage.model_copy(update={"shortlists": measured}) for stage in scorer.spec.longer]
    monkeypatch.setattr(scorer, "spec", scorer.spec.model_copy(update={"longer": longer}))
    page = chair.get("/screening?count=4").text
    assert "lowest 4 of 12 ranked papers (33.3%). On tests, the share that is weak was 47%" in page
    assert "12 rated papers, the Spearman correlation" in page
    assert "no better than guessing" not in page
    assert "of this size was not measured" in chair.get("/screening?count=6").text
    monkeypatch.setattr(scorer, "version", "scorer-new")
    assert rows(chair, "/screening.csv") == []


def test_lists_search_sort_and_page_and_exports_are_whole(web_on_each_database, monkeypatch):
    monkeypatch.setattr("server.console.lists.PAGE_SIZE", 2)
    chair = web_on_each_database.script()
    for query, expected in {
        "": "123",
        "sort=-title": "321",
        "sort=reviews": "231",
        "q=PAPER+chair": "2",
        "q=3": "3",
        "q=%25": "",
        "q=%00": "",
        "sort=-weaknesses&page=2": "123",
    }.items():
        assert "".join(row["Paper"] for row in rows(chair, f"/papers.csv?{query}")) == expected
    second = chair.get("/papers?sort=-title&page=2").text
    assert ("Assigned paper" in second, "Third paper" in second) == (True, False)
    for name in LISTS:
        for query in ("sort=x", "page=0", "status=x", f"q={'x' * 201}"):
            assert chair.get(f"/{name}?{query}").status_code == 400
    assert chair.get("/attention?flag=no_pdf").status_code == 400


def test_no_exported_cell_runs_as_a_formula(web, rig):
    titles = ['=HYPERLINK("x")', " +1;=2", "Ünïcode, “quoted”\nand \x0b broken"]
    for (paper, *_), title in zip(web.papers, titles, strict=True):
        rig.venue.edit(paper, {"title": title})
    web.sync()
    saved = [row["Title"] for row in rows(web.script(), "/papers.csv")]
    assert saved == [f"'{titles[0]}", "' +1;'=2", titles[2]]
    page = openpyxl.load_workbook(io.BytesIO(web.script().get("/papers.xlsx").data)).active
    assert [(cell.value, cell.data_type) for cell in page["B"][1:3]] == [
        (t, "s") for t in titles[:2]
    ]
    assert [cell.value for cell in page["A"]] == ["Paper", 1, 2, 3]


def test_trying_a_large_pdf_or_a_bad_one(web, rig):
    browser = web.signed_in(rig.venue.area_chair)
    csrf = web.csrf(browser.get("/try"))
    for content, status, said in [
        (pdf() + b"\n" * 9_000_000, 200, "Recommendation"),
        (b"text", 400, "not a PDF"),
    ]:
        reply = browser.post("/try/paper", data={"csrf": csrf, "pdf": (io.BytesIO(content), "p")})
        assert (reply.status_code, said in reply.text) == (status, True)
    assert "Paste a review first" in browser.post("/try/review", data={"csrf": csrf}).text
    assert browser.post("/try/review", data={"text": REVIEW}).status_code == 403


def test_the_terminal_gives_the_same_lists(web, rig, chairside, monkeypatch):
    rig.paper(pdf=pdf())
    web.sync()
    rig.config()
    for name, value in rig.environment().items():
        monkeypatch.setenv(name, value)
    commands = (["report", "--papers"], ["report"], ["screen", "--checks"], ["screen"])
    for name, command in zip(LISTS, commands, strict=True):
        assert chairside(*command, "--out", f"{name}.csv").code == 0
        assert Path(f"{name}.csv").read_bytes() == web.script().get(f"/{name}.csv").data
    assert Path("papers.csv").stat().st_mode & 0o777 == 0o600
    assert "Name a new file" in chairside("report", "--out", "papers.csv").err
    assert "Official Review 2  Very short" in chairside("report", "--flag", "short").out
    outcome = chairside("screen", "--json")
    assert (json.loads(outcome.out)["number"], "lowest 1 of 1" in outcome.err) == (4, True)
    assert chairside("report", "--corrections", "c.json").code == 0
    assert Path("c.json").read_text() == "[]"


def test_the_overview_shows_progress_time_left_and_failures(web, rig):
    jobs, browser = web.service.context.jobs, web.signed_in(rig.venue.program_chair)
    for paper, *_ in web.papers:
        jobs.add(paper["id"], Kind.TAGS, urgent=False)
    jobs.fail(jobs.due(Kind.TAGS, 1)[0], "A <b>reason</b>", retry_at=0)
    web.service._job_ends.extend([time.monotonic() - 450] * 3)
    page = browser.get("/")
    assert "Jobs left: 2, about 5 min" in page.text
    assert "Paper 1</a>, tags. A &lt;b&gt;reason" in page.text
    asked = browser.post("/sync", data={"csrf": web.csrf(page)}, follow_redirects=True)
    assert "A full pass was asked for" in asked.text
    assert web.script(rig.venue.area_chair).post("/sync").status_code == 403


def test_a_papers_page_links_to_the_forum_and_keeps_all_of_a_reviews_text(web, rig, monkeypatch):
    (paper, review, _), text = web.papers[0], "## Points\n\n1. It is unclear.\n\n---\n\nThanks. :)"
    rig.venue.edit(review, {"review": text})
    web.sync()
    monkeypatch.setitem(wording._FORUM_SITES, urlsplit(rig.sandbox.url).netloc, "forum.example")
    page = web.script().get("/papers/1").text
    assert f"https://forum.example/forum?id={paper['id']}&amp;noteId={review['id']}" in page
    prose = re.search(r'<div class="prose">(.*?)</div>', page, re.DOTALL)[1]
    assert re.sub(r"<a .*?</a>&nbsp;|<[^>]*>", "", prose) == text


def test_agreement_is_spearmans_with_ties():
    scores, ratings = np.random.default_rng(0).integers(5, size=(2, 200)).astype(float)
    found = agreement(scores, scores + ratings)
    assert found.value == pytest.approx(spearmanr(scores, scores + ratings)[0])
    assert 0.5 < found.low < found.value < found.high < 0.85
    assert "no better than guessing" in str(agreement(np.ones(200), ratings))
