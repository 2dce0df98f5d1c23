import logging
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Read when these libraries are imported.
os.environ |= {"HF_HUB_OFFLINE": "1", "TOKENIZERS_PARALLELISM": "false", "OMP_NUM_THREADS": "1"}

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_session(tmp_path_factory):
    """No test sees the user's credentials, settings or data, or reaches past this machine."""
    resolve = socket.getaddrinfo

    def loopback_only(host, *args, **kwargs):
        assert host in ("127.0.0.1", "localhost"), f"a test tried to reach {host}"
        return resolve(host, *args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("OPENREVIEW_", "CHAIRSIDE_")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("CHAIRSIDE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(socket, "getaddrinfo", loopback_only)
        yield


@pytest.fixture(autouse=True)
def isolated_test(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CHAIRSIDE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setattr(logging.root, "handlers", list(logging.root.handlers))


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    from tests.support.tiny import make_corpora

    return make_corpora(tmp_path_factory.mktemp("corpora"))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    from tests.support.tiny import make_encoder

    return make_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def checkpoints(tmp_path_factory, corpora, encoder):
    """A tagger of three members and a scorer, trained by the real commands."""
    from tests.support.commands import run_main
    from training.gamma.__main__ import main as gamma
    from training.pragtag.__main__ import main as pragtag

    runs = tmp_path_factory.mktemp("runs")
    common = ["--data", corpora, "--encoder", encoder, "--max-tokens", 64, "--learning-rate", 0.01]
    assert run_main(pragtag, *common, "--out", runs / "tagger", "--members", 3, "--epochs", 8) == 0
    # With no such bundle, the run ends the same whether or not the default's encoder is here.
    alone = ["--compare-with", runs / "none", "--folds", 2, "--epochs", 20]
    assert run_main(gamma, *common, "--out", runs / "scorer", *alone) == 0
    return {name: runs / name for name in ("tagger", "scorer")}


@pytest.fixture(scope="session")
def bundles(tmp_path_factory, checkpoints):
    """The tagger is thin, like the default models, and the scorer is whole."""
    from export.__main__ import main
    from tests.support.commands import run_main

    folder = tmp_path_factory.mktemp("bundles")
    assert run_main(main, checkpoints["tagger"], folder / "tagger", "--thin") == 0
    assert run_main(main, checkpoints["scorer"], folder / "scorer") == 0
    return {name: folder / name for name in checkpoints}


@pytest.fixture(scope="session")
def models(bundles):
    from server.models import Models
    from server.settings import Settings

    return Models.load(Settings(**bundles))


@pytest.fixture
def base_encoders():
    from huggingface_hub import try_to_load_from_cache

    from plugin.models.bundle import DEFAULT_SCORER, DEFAULT_TAGGER, open_bundle

    tagger = open_bundle(DEFAULT_TAGGER)
    for bundle in (tagger, tagger.small, open_bundle(DEFAULT_SCORER)):
        base = bundle.manifest.base
        if not all(
            try_to_load_from_cache(base.name, f, revision=base.revision) for f in base.checksums
        ):
            pytest.skip("the base encoders are not downloaded; run `chairside prepare`")


@pytest.fixture
def style():
    return "default"


@pytest.fixture
def rig(tmp_path, bundles, models, style):
    from tests.support.rig import Rig

    with Rig(tmp_path, bundles, models, style) as rig:
        yield rig


@pytest.fixture
def chairside(capsys):
    """Run the command, and give its exit code and its output."""
    from server.cli.main import main
    from tests.support.commands import Outcome, exit_code

    def run(*arguments):
        capsys.readouterr()
        return Outcome(exit_code(main, *arguments), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def postgres_server():
    """A real PostgreSQL server on loopback, in a folder of its own."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    if not any(found):
        pytest.skip("PostgreSQL's server programs are not installed")
    programs = Path(next(filter(None, found))).parent
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
        probe.close()
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "chairside", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -F"
        run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", options)
        yield f"postgresql://chairside@127.0.0.1:{port}"
        run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return ""
    import psycopg

    server, name = request.getfixturevalue("postgres_server"), f"test_{os.urandom(6).hex()}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"
