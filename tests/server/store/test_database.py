import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from plugin.venue.records import Audience, Kind
from plugin.venue.roles import Roles
from server.console.lists import Question
from server.console.papers import list_papers
from server.store.catalog import Catalog
from server.store.database import DATABASE_FILE, Database, StoreError
from server.store.jobs import JobQueue
from server.store.records import Listing, PdfText
from server.store.schema import metadata
from server.store.view import View


@pytest.fixture
def database(database_url, tmp_path):
    with closing(Database(database_url, tmp_path / "data")) as database:
        yield database


def test_the_migrations_build_the_declared_schema(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_of_the_first_format_opens_whole(database_url, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(command, "upgrade", lambda config, _, up=command.upgrade: up(config, "1"))
        with closing(Database(database_url, tmp_path)) as old, old.write() as connection:
            result = '{"sentences": [{"text": "Weak.", "tag": "Weakness", "confidence": 0.9}]}'
            for row in (
                "papers VALUES ('V', 'p', 7, 'Old')",
                "annotations VALUES ('V', 'p', 'r', 'tags', 'Review1', 'f', 'm', 'null', false, "
                f"'note', '{result}', '{{}}')",
                "audiences VALUES ('V', 'p', '', true, 'PC'), ('V', 'p', 'r', true, 'PC')",
                "pdf_texts VALUES ('V', 'p', '/pdf/1', null, 'Never checked for hidden text.')",
            ):
                connection.exec_driver_sql(f"INSERT INTO {row}")
    with closing(Database(database_url, tmp_path)) as database:
        Catalog(database, "V").refresh_lists()
        view = View(database, "V", Roles("~A", frozenset(["PC"]), True, True, *[frozenset()] * 2))
        assert view.papers(0, 1)[0].reviews[0].note_id == "note"
        [row] = list_papers(view, Question(search="old")).rows
        assert (row["number"], row["weaknesses"]) == (7, 1)
        assert Catalog(database, "V").pdf_text("p", "/pdf/1") is None


def test_servers_that_start_together_migrate_once(database_url, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        databases = list(pool.map(lambda _: Database(database_url, tmp_path), range(4)))
    assert [Catalog(database, "V").paper_ids() for database in databases] == [set()] * 4


def test_a_newer_database_is_refused(database, database_url, tmp_path):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(StoreError, match="newer Chairside"):
        Database(database_url, tmp_path / "data")


def test_a_damaged_file_is_explained_and_left_as_it_is(tmp_path):
    (tmp_path / DATABASE_FILE).write_text("not a database, " * 100)
    with pytest.raises(StoreError, match="a sync rebuilds it"):
        Database("", tmp_path)
    assert (tmp_path / DATABASE_FILE).read_text() == "not a database, " * 100


def test_a_wrong_url_is_explained_without_its_password(postgres_server, tmp_path):
    with pytest.raises(StoreError, match="must be postgresql"):
        Database("mysql://me:hunter2@127.0.0.1/x", tmp_path)
    with pytest.raises(StoreError, match="does not exist") as caught:
        Database(postgres_server.replace("@", ":hunter2@") + "/missing", tmp_path)
    assert "hunter2" not in str(caught.value)


def test_files_with_venue_text_are_private(tmp_path):
    with closing(Database("", tmp_path / "data")) as database:
        Catalog(database, "V").save_pdf_text("p", PdfText("/pdf/1", "text", None))
        files = [tmp_path / "data", *(tmp_path / "data").glob("*.sqlite*")]
        assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o700, *[0o600] * 3]


def test_a_purge_removes_one_venues_text_from_the_files(database, tmp_path):
    for venue in ("purged", "kept"):
        catalog = Catalog(database, venue)
        catalog.save_listing(Listing("p", 1, f"title-{venue}", Audience.of(["a"], ["b"])))
        catalog.save_pdf_text("p", PdfText("/pdf/1", f"text-{venue} " * 5000, None))
        catalog.set_retracted(True)
    purged = Catalog(database, "purged")
    purged.purge()
    assert (purged.paper_ids(), purged.is_retracted()) == (set(), True)
    assert Catalog(database, "kept").load("p").listing.title == "title-kept"
    assert not [f for f in (tmp_path / "data").glob("*") if b"-purged" in f.read_bytes()]


def test_a_change_during_a_job_keeps_the_job(database):
    jobs = JobQueue(database, "V")
    jobs.add("p", Kind.TAGS, urgent=False)
    [begun] = jobs.due(Kind.TAGS, 5)
    jobs.add("p", Kind.TAGS, urgent=True)
    jobs.finish(begun)
    [again] = jobs.due(Kind.TAGS, 5)
    jobs.finish(again)
    assert jobs.count_due() == 0


def test_only_an_urgent_job_jumps_the_queue_or_ends_a_wait(database):
    jobs = JobQueue(database, "V")
    for paper in ("failed", "plain"):
        jobs.add(paper, Kind.TAGS, urgent=False)
    jobs.fail(jobs.due(Kind.TAGS, 1, "failed")[0], "why", retry_at=2**40)
    jobs.add("failed", Kind.TAGS, urgent=False)
    assert [job.paper for job in jobs.due(Kind.TAGS, 5)] == ["plain"]
    jobs.add("failed", Kind.TAGS, urgent=True)
    assert [(j.paper, j.attempts) for j in jobs.due(Kind.TAGS, 5)] == [("failed", 1), ("plain", 0)]
