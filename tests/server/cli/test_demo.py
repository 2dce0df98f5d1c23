import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from plugin.attention.flags import TITLES
from tests.support.rig import REVIEW, ROOT


@pytest.fixture(autouse=True)
def tiny_models(bundles, monkeypatch):
    for name, folder in bundles.items():
        monkeypatch.setenv(f"CHAIRSIDE_{name.upper()}", str(folder))


@contextmanager
def running(*arguments, until):
    """Give the command's output up to the line with `until`, and stop it cleanly afterwards."""
    command = [sys.executable, "-m", "server", *arguments]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            out = ""
            while until not in out:
                line = process.stdout.readline()
                assert line, out
                out += line
            yield out
        finally:
            process.terminate()
    assert process.returncode == 0


def test_the_demo_prints_links_that_sign_in_and_show_the_notes(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    Path("chairside.toml").write_text('venue = "Real"\nbaseurl = "http://127.0.0.1:1"')
    with running("demo", "--port", "0", until="Ctrl-C") as out:
        chair, area_chair, author = re.findall(r"http://\S+", out)
        counts = [
            re.search(r"<h1>(\d+)", requests.get(url).text)[1] for url in (area_chair, author)
        ]
        assert counts == ["7", "13"]
        with requests.Session() as browser:
            page = browser.get(f"{browser.get(chair).url}papers/1").text
        assert page.count("Posted as note") == 4
        assert len(list(tmp_path.glob("chairside-*"))) == 1
    assert list(tmp_path.glob("chairside-*")) == []
    assert not (tmp_path / "data").exists()


def test_the_demo_sets_off_every_flag_and_check(base_encoders, monkeypatch):
    for name in ("TAGGER", "SCORER"):
        monkeypatch.delenv(f"CHAIRSIDE_{name}")
    with running("demo", "--port", "0", until="Ctrl-C") as out, requests.Session() as browser:
        home = browser.get(re.findall(r"http://\S+", out)[0]).url
        listed = "".join(browser.get(f"{home}{name}.csv").text for name in ("attention", "checks"))
    assert [title for title in TITLES.values() if f'"{title}"' not in listed] == []


def test_the_demo_takes_the_users_files(chairside):
    paper = {"id": "p", "title": "T", "abstract": "A.", "reviews": [{"strengths": REVIEW}] * 2}
    Path("papers.jsonl").write_text(json.dumps(paper))
    Path("more.csv").write_text(f"forum,review,rating\np,{REVIEW},6\nq,{REVIEW},3")
    out = chairside("demo", "--data", "papers.jsonl", "more.csv", "--no-serve").out
    assert "Analysed 4 reviews and 2 papers. Posted 6 notes" in out


def test_the_sandbox_prints_what_a_rehearsal_needs(chairside, monkeypatch):
    with running("sandbox", "--style", "arr", "--fault", "lost-reply", until=" author@") as out:
        for name, value in re.findall(r"export (\w+)=(\S+)", out):
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("CHAIRSIDE_RETRY_SECONDS", "0.01")
        assert chairside(*re.search(r"chairside (setup .*)", out)[1].split()).code == 0
        assert "overall_assessment from 1 to 5" in chairside("check").out
        assert chairside("sync", "--paper", 1).out.startswith("Analysed 3 reviews and 1 paper.")
