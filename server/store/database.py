"""Opening SQLite or PostgreSQL: private, migrated, and with one writer at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from plugin.errors import ChairsideError

DATABASE_FILE = "chairside.sqlite"
_WAIT_SECONDS = 60
_WRITE_LOCK = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "SELECT pg_advisory_xact_lock(hashtext('chairside'))",
}
_ONE_SNAPSHOT = {
    "sqlite": "BEGIN",
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
}


class StoreError(ChairsideError):
    """The database cannot be used."""


class Database:
    def __init__(self, url: str, data_dir: Path) -> None:
        self._engine = _engine(url, data_dir)
        self._dialect = self._engine.dialect.name
        # Without the query, which may hold a password.
        self.name = self._engine.url.set(query={}).render_as_string(hide_password=True)
        self._migrate()

    def read(self) -> AbstractContextManager[Connection]:
        """Queries share one snapshot, so text is never paired with another version's audience."""
        return self._transaction(_ONE_SNAPSHOT[self._dialect])

    def write(self) -> AbstractContextManager[Connection]:
        return self._transaction(_WRITE_LOCK[self._dialect])

    def compact(self) -> None:
        """Rewrite the files, so that deleted text does not linger in them."""
        is_sqlite = self._dialect == "sqlite"
        with self._explained(), self._engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql("VACUUM" if is_sqlite else "VACUUM FULL")
            if is_sqlite:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Connection]:
        with self._explained(), self._engine.begin() as connection:
            connection.exec_driver_sql(opening)
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DBAPIError as error:
            reason = str(error.orig).partition("\n")[0]
            fix = (
                "Check free disk space. If the file is damaged, move it away: a sync rebuilds it, "
                "except for corrections and handled marks."
                if self._dialect == "sqlite"
                else "Check database_url, PGPASSWORD and the account's rights."
            )
            raise StoreError(f"The database {self.name} cannot be used: {reason}. {fix}") from None

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "server.store:migrations")
        with self.write() as connection:
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise StoreError(
                    f"The database {self.name} was written by a newer Chairside, or by another "
                    "program. Upgrade Chairside, or name another database."
                ) from None


def _engine(written: str, data_dir: Path) -> Engine:
    try:
        url = make_url(written or URL.create("sqlite", database=str(data_dir / DATABASE_FILE)))
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return _sqlite(url, Path(url.database))
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise StoreError("database_url must be postgresql://USER@HOST/NAME or sqlite:///FILE.")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            connect_args={"connect_timeout": _WAIT_SECONDS},
        )
    except ImportError:
        raise StoreError('PostgreSQL needs its driver: pip install ".[postgres]"') from None


def _sqlite(url: URL, file: Path) -> Engine:
    # SQLite gives its journal files the permissions of the database.
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)
    file.chmod(0o600)
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": _WAIT_SECONDS})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None  # we send BEGIN ourselves
        # Two processes that switch a new file to WAL at once fail without waiting.
        with FileLock(file.with_suffix(".lock")):
            connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=NORMAL")
        connection.execute("PRAGMA secure_delete=ON")

    return engine
