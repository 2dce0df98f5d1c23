from pathlib import Path

import pytest

from plugin.errors import InputError
from server.settings import Settings, load_settings


def written(text, encoding="utf-8"):
    Path("chairside.toml").write_bytes(text.encode(encoding))


def test_the_defaults_are_the_cautious_ones():
    settings = load_settings(None)
    assert (settings.post_scores, settings.host, settings.baseurl) == (False, "127.0.0.1", "")


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    written("port = 1\npoll_seconds = 1\npdf_batch = 1")
    for name, value in {"PORT": "2", "POLL_SECONDS": "2", "EXCLUDE_PAPERS": "4, 7"}.items():
        monkeypatch.setenv(f"CHAIRSIDE_{name}", value)
    settings = load_settings(None, port=3, host=None)
    assert (settings.port, settings.poll_seconds, settings.pdf_batch) == (3, 2, 1)
    assert settings.exclude_papers == {4, 7}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    written('venue = "Café/2030"\r\npost_scores = true\r\n', encoding)
    settings = load_settings(None)
    assert (settings.venue, settings.post_scores) == ("Café/2030", True)


def test_paths_are_relative_to_the_file(tmp_path):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/venue.toml").write_text('tagger = "bundle"')
    assert load_settings(tmp_path / "etc/venue.toml").tagger == tmp_path / "etc/bundle"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("post_score = true", "unknown setting post_score. Did you mean post_scores"),
        ('password = "hunter2"', "Credentials come from the environment only"),
        ('database_url = "postgresql://me:hunter2@db/x"', "Set PGPASSWORD"),
        ('baseurl = "https://me:hunter2@api.example"', "must hold no credentials"),
        ('baseurl = "http://api.example"', "must start with https://"),
        ('venue = "https://site.example/group?id=V"', "give the id alone"),
        ("poll_seconds = 0", "poll_seconds: Input should be greater than 0"),
        ('exclude_papers = ["seven"]', "exclude_papers.0"),
        ("\n\nvenue = V", "not valid TOML.*line 3"),
    ],
)
def test_a_bad_file_is_explained_without_its_secrets(text, says):
    written(text)
    with pytest.raises(InputError, match=says) as caught:
        load_settings(None)
    assert "hunter2" not in str(caught.value)


def test_a_misspelt_variable_is_an_error_and_a_foreign_one_is_not(monkeypatch):
    monkeypatch.setenv("CHAIRSIDE_METRICS_TOKEN", "x")
    assert load_settings(None).post_tags
    monkeypatch.setenv("CHAIRSIDE_EXCLUDE_PAPER", "4")
    with pytest.raises(InputError, match="Did you mean CHAIRSIDE_EXCLUDE_PAPERS"):
        load_settings(None)


def test_one_venues_file_is_never_applied_to_another():
    written('venue = "A"')
    with pytest.raises(InputError, match="settings of A, not of B"):
        load_settings(None, venue="B")


def test_a_named_file_must_exist():
    with pytest.raises(InputError, match=r"missing\.toml cannot be read"):
        load_settings(Path("missing.toml"))


def test_the_database_url_is_never_shown():
    assert "hunter2" not in repr(Settings(database_url="postgresql://me:hunter2@db/x"))
