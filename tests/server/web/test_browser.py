"""The console in headless Chromium, as each kind of chair uses it."""

import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from tests.support.rig import pdf

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=60_000)  # it only ends a hang
    with sync_playwright() as playwright:
        nowhere = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[nowhere])


@pytest.fixture
def visit(chromium, web, rig):
    """Paper 4 is the weak one. Any dialog, console error or outside request fails the test."""
    rig.venue.upload_pdf(web.papers[1][0], pdf("unclear"))
    rig.venue.edit(web.papers[0][1], {"review": f"The proof is unclear.\n\nPlease add {SCRIPT}."})
    rig.paper(1, SCRIPT, pdf=pdf("unclear"))
    rig.paper(1, "A strong paper", pdf=pdf())
    web.sync()
    server, surprises = make_server("127.0.0.1", 0, web.app, threaded=True), []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    home = f"http://127.0.0.1:{server.port}"

    def as_person(account, address="/", width=1280):
        page = chromium.new_page(base_url=home, viewport={"width": width, "height": 800})
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(home) or surprises.append(sent.url))
        page.on("console", lambda said: "Policy" in said.text and surprises.append(said.text))
        page.goto(address)
        page.get_by_label("Email or profile id").fill(account.email)
        page.get_by_label("Password").fill(account.password)
        page.keyboard.press("Enter")
        page.wait_for_url(home + address)
        return page

    yield as_person
    server.shutdown()
    assert surprises == []


def exported(page, name="CSV"):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig")


def test_a_program_chair_screens_handles_and_exports(visit, rig):
    page = visit(rig.venue.program_chair)
    expect(page.get_by_role("heading", level=1)).to_have_text("5 papers, 6 reviews")
    page.get_by_role("link", name="Screening", exact=True).click()
    page.get_by_label("Papers to look at").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(2)
    page.get_by_role("button", name="Mark handled: paper 4").click()
    expect(page.get_by_role("button", name="Reopen paper 4")).to_be_visible()
    assert "count=2" in page.url
    saved = exported(page)
    assert (saved.count("\n"), rig.venue.program_chair.profile in saved) == (3, True)
    page.get_by_role("link", name=SCRIPT).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"4 {SCRIPT}")
    expect(page.locator(".predicted")).to_have_count(7)

    page.get_by_role("link", name="Try it").click()
    page.get_by_label("Paste a review").fill(f"The proof is unclear. {SCRIPT}")
    page.get_by_role("button", name="Tag it").click()
    expect(page.locator(".sentence").first).to_have_text("Weakness The proof is unclear.")
    Path("p.pdf").write_bytes(pdf())
    page.get_by_label("Drop a PDF").set_input_files("p.pdf")
    page.get_by_role("button", name="Score it").click()
    expect(page.get_by_role("cell", name="Recommendation")).to_be_visible()


def test_an_area_chair_corrects_a_tag_by_keyboard(visit, web, rig):
    page = visit(rig.venue.area_chair, "/attention?flag=short")
    expect(page.get_by_role("link", name="Screening")).to_have_count(0)
    assert exported(page).count("Assigned paper") == 2
    page.get_by_role("link", name="Assigned paper").first.click()
    expect(page.locator("#Official_Review1 .prose")).to_contain_text(f"Please add {SCRIPT}.")
    expect(page.locator(".predicted")).to_have_count(0)
    page.locator(".digest .weakness a").first.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Strength")).to_be_visible()
    page.wait_for_load_state()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(":target")).to_have_text("Strength ✓ The proof is unclear.")
    web.sync()
    assert "*(tagged by a chair)* The proof is unclear." in rig.report(web.papers[0][1])


def test_a_chair_who_is_an_author_finds_their_paper_on_no_page_of_a_phone(visit, rig):
    page = visit(rig.venue.author_chair, "/screening", width=360)
    expect(page.get_by_text("lowest 2 of 2 ranked")).to_be_visible()
    assert "Paper by a chair" not in exported(page)
    for address in ("/", "/papers", "/screening", "/checks", "/attention", "/try", "/papers/1"):
        assert page.goto(address).ok
        assert "Paper by a chair" not in page.content()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
    assert page.goto("/papers/2").status == 404
