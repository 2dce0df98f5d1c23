"""The pages and the API show a person no more than the forum would."""

from plugin.venue.records import Kind


def listing(web, account):
    reply = web.script(account).get("/api/annotations").json
    assert reply["total"] == len(reply["papers"])
    return {p["number"]: (p["scores"] is not None, len(p["reviews"])) for p in reply["papers"]}


def test_each_role_sees_its_own_share(web_on_each_database, rig):
    web, venue = web_on_each_database, rig.venue
    assert listing(web, venue.program_chair) == {1: (True, 2), 2: (True, 1), 3: (True, 1)}
    assert listing(web, venue.author_chair) == {1: (True, 2), 3: (True, 1)}
    assert listing(web, venue.area_chair) == {1: (False, 2)}


def test_an_author_finds_no_trace_of_their_paper(web_on_each_database, rig):
    web = web_on_each_database
    jobs, own = web.service.context.jobs, web.papers[1][0]
    for kind in Kind:
        jobs.add(own["id"], kind, urgent=False)
    jobs.fail(jobs.due(Kind.TAGS, 1)[0], "A reason", retry_at=0)
    script, browser = web.script(rig.venue.author_chair), web.signed_in(rig.venue.author_chair)

    assert script.get("/api/annotations?paper=2").json == {"total": 0, "papers": []}
    nothing = {"pending": 0, "awaiting_pdf": 0, "failed": 0, "failures": []}
    assert script.get("/api/sync").json["jobs"] == nothing
    assert script.get("/metrics").status_code == 403
    front = browser.get("/").text
    assert "<h1>2 papers, 3 reviews</h1>" in front
    assert not [word for word in ("Paper by a chair", "A reason", "Jobs") if word in front]
    assert browser.get("/papers/2").text == browser.get("/papers/99").text.replace("r 99", "r 2")

    seen_by_others = web.script().get("/api/sync").json["jobs"]
    assert (seen_by_others["pending"], seen_by_others["failures"][0]["number"]) == (1, 2)


def test_an_area_chair_sees_no_scores_and_cannot_steer_the_sync(web, rig):
    browser, script = web.signed_in(rig.venue.area_chair), web.script(rig.venue.area_chair)
    page = browser.get("/papers/1").text
    assert ("Official Review 2" in page, "Recommendation" in page) == (True, False)
    assert browser.get("/papers/3").status_code == 404
    refused = [script.post("/api/sync"), script.get("/api/sync"), script.get("/metrics")]
    assert [reply.status_code for reply in refused] == [403] * 3


def test_an_area_chair_sees_only_assigned_papers_even_if_all_are_public(web, rig):
    for note in web.papers[2]:
        rig.venue.edit(note, readers=[rig.venue.id, f"{rig.venue.id}/Area_Chairs"])
    web.sync()
    assert listing(web, rig.venue.area_chair) == {1: (False, 2)}


def test_readers_and_nonreaders_of_reviews_and_papers_hold_here_too(web, rig):
    venue, (_, first, second) = rig.venue, web.papers[0]
    venue.edit(first, readers=[venue.program_chairs])
    venue.edit(second, nonreaders=[venue.program_chair.profile])
    venue.edit(web.papers[2][0], nonreaders=[venue.program_chair.profile])
    web.sync()
    assert listing(web, venue.area_chair) == {1: (False, 1)}
    assert listing(web, venue.program_chair) == {1: (True, 1), 2: (True, 1)}


def test_a_nonreader_group_that_cannot_be_checked_hides_the_review_from_all(web, rig):
    rig.venue.edit(web.papers[2][1], nonreaders=["university.example"])
    web.sync()
    assert listing(web, rig.venue.program_chair)[3] == (True, 0)


def test_titles_and_reviews_show_as_text(web, rig):
    paper, review = web.papers[2]
    rig.venue.edit(paper, {"title": "<script>alert(1)</script>"})
    rig.venue.edit(review, {"review": "<img src=x> [unclear](x) unclear unclear unclear."})
    web.sync()
    browser = web.signed_in(rig.venue.program_chair)
    front, page = browser.get("/papers"), browser.get("/papers/3")
    assert "&lt;script&gt;alert(1)" in front.text
    assert "&lt;img src=x&gt; [unclear](x)" in page.text
    assert "<script" not in front.text + page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert page.headers["Cache-Control"] == "no-store"
