import io
import os
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from tests.support.commands import run_main
from training.corpora.peerread import load_peerread
from training.corpora.scisummnet import load_scisummnet
from training.download import main

PEERREAD = Path("site/allenai/PeerRead/archive/HEAD.tar.gz")
SCISUMM = Path("site/WING-NUS/scisumm-corpus/archive/HEAD.tar.gz")


@pytest.fixture
def mirror(corpora):
    for archive, corpus, inside in [
        (PEERREAD, "peerread", "PeerRead-1/data"),
        (SCISUMM, "scisummnet", "scisumm-1/data/From-ScisummNet-2019/A00"),
    ]:
        archive.parent.mkdir(parents=True)
        with tarfile.open(archive, "w:gz") as tar:
            tar.add(corpora / corpus, inside)
            unwanted = tarfile.TarInfo(f"{inside}/acl_2017/train/pdfs/1.pdf")
            unwanted.size = 50_000
            tar.addfile(unwanted, io.BytesIO(os.urandom(unwanted.size)))
    handler = partial(SimpleHTTPRequestHandler, directory=Path("site").resolve())
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield ["got", "--mirror", f"http://127.0.0.1:{server.server_port}"]
        server.shutdown()


def test_what_is_downloaded_loads_and_is_not_fetched_again(mirror, corpora):
    assert run_main(main, *mirror) == 0
    assert load_peerread(Path("got")) == load_peerread(corpora)
    assert load_scisummnet(Path("got")) == load_scisummnet(corpora)
    assert not list(Path("got").rglob("*.pdf"))
    PEERREAD.unlink()
    assert run_main(main, *mirror) == 0


@pytest.mark.parametrize(
    "spoil",
    [
        SCISUMM.unlink,
        lambda: SCISUMM.write_bytes(SCISUMM.read_bytes()[:-20_000]),
        lambda: SCISUMM.write_text("<html>Sign in</html>"),
        lambda: SCISUMM.write_bytes(PEERREAD.read_bytes()),
    ],
)
def test_a_failed_download_leaves_nothing_of_itself(mirror, capsys, spoil):
    spoil()
    assert run_main(main, *mirror) == 1
    assert "get it from https://github.com/WING-NUS" in capsys.readouterr().err
    assert [path.name for path in Path("got").iterdir()] == ["peerread"]
