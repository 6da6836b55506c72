"""Finding and downloading the PDK, against a loopback server."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from paircore.errors import ToolError
from paircore.synthesis import pdk

DIGESTS = {"lib/cells.lib": hashlib.sha256(b"cells").hexdigest()}


@pytest.fixture
def url(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRCORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/cells.lib").write_bytes(b"cells")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_files_are_downloaded_once(url, tmp_path):
    pdk.download(url, DIGESTS)
    (tmp_path / "lib/cells.lib").unlink()
    assert (pdk.download(url, DIGESTS) / "lib/cells.lib").read_bytes() == b"cells"


def test_a_changed_file_is_refused_and_not_kept(url, tmp_path):
    (tmp_path / "lib/cells.lib").write_bytes(b"other")
    with pytest.raises(ToolError, match="SHA-256"):
        pdk.download(url, DIGESTS)
    assert not list((tmp_path / "cache").rglob("*.lib"))


def test_a_failed_download_points_to_pdk_root(url):
    with pytest.raises(ToolError, match=r"cannot download.*set PDK_ROOT"):
        pdk.download(f"{url}/absent", DIGESTS)


def test_an_empty_pdk_root_names_the_missing_file(tmp_path, monkeypatch):
    monkeypatch.setenv("PDK_ROOT", str(tmp_path))
    with pytest.raises(ToolError, match=r"stdcell_typ.* is missing"):
        pdk.sg13g2()
