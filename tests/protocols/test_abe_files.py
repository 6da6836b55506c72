"""What `paircore abe` reads, writes and leaves alone."""

import errno
import filecmp
import io
import json
import os
import signal
import subprocess
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest

from paircore.protocols.abe import ciphertext, files, keys
from tests.support.abe import DATA, contents
from tests.support.cpus import require_cpu

ENCRYPT, DECRYPT = "encrypt --policy a pub data", "decrypt pub key sealed"
KEYGEN = "keygen --attributes a pub master"
COMMAND = [sys.executable, "-m", "paircore", "abe"]


@pytest.fixture(params=["nameless", "named"])
def drafts(request, monkeypatch):
    if request.param == "named":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)


def mode(name):
    return Path(name).stat().st_mode & 0o777


@pytest.fixture
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def save_again(name, encoding):
    text = json.dumps(
        json.loads(Path(name).read_bytes()), indent="\t", sort_keys=True, ensure_ascii=False
    )
    Path(name).write_text(unicodedata.normalize("NFD", text), encoding, newline="\r\n")


def test_secrets_are_private_whatever_the_umask(abe, drafts, open_umask):
    Path("out").touch(0o666)
    abe("setup pub2 master2 --curve bn254n")
    abe(f"{KEYGEN} key2")
    abe(f"{DECRYPT} out")
    assert [mode(name) for name in ("pub2", "master2", "key2", "out")] == [0o666, *[0o600] * 3]
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_key_saved_again_still_works_and_is_never_overwritten(abe, encoding):
    for name in ("pub", "master", "key"):
        save_again(name, encoding)
        Path(f"{name}-copy").write_bytes(Path(name).read_bytes()[:-9])
        Path(f"{name}-soft").symlink_to(name)
        Path(f"{name}-hard").hardlink_to(name)
        for out in (name, f"{name}-copy", f"{name}-soft", f"{name}-hard"):
            for command in (f"{ENCRYPT} --force", f"{DECRYPT} --force", KEYGEN, "setup new"):
                assert f"{out}: holds a key" in abe(command, out, status=2)
    abe(f"{KEYGEN} new")
    abe(f"{DECRYPT} out")


def test_an_ordinary_file_is_replaced_only_by_force_and_an_input_never(abe, drafts):
    Path("out").write_text("mine")
    Path("link").symlink_to("sealed")
    for command, cause in [
        (f"{ENCRYPT} out", "or use --force"),
        (f"{DECRYPT} out", "or use --force"),
        (f"{KEYGEN} out", "exists"),
        (f"{ENCRYPT} data --force", "also an input"),
        (f"{DECRYPT} link --force", "also an input"),
        (f"{DECRYPT} .. --force", "not a regular file"),
        (f"{DECRYPT} new/", "names a folder"),
        (f"{DECRYPT} out/. --force", "names a folder"),
        (f"{DECRYPT} -", "needs a file's name"),
        (f"{DECRYPT} no/out", "no/out: cannot be written"),
        ("decrypt pub key none new", "none: cannot be read"),
        ("setup new ./new", "two outputs"),
        ("setup new other --curve=", "unknown curve"),
        ("setup no/pub new", "cannot be written"),
        ("encrypt --policy a - - new", "standard input: is named twice"),
        (f"{ENCRYPT} new --policy b", "one --policy"),
    ]:
        assert cause in abe(command, status=2)
    Path("cut").write_bytes(Path("sealed").read_bytes()[:-1])
    abe("decrypt pub key cut out --force", status=2)
    abe(f"{DECRYPT} out --force")
    assert Path("out").read_bytes() == DATA


def test_a_pause_in_a_non_blocking_pipe_is_not_its_end(abe, monkeypatch):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    os.write(writer, DATA[:5])

    def send_the_rest(*_):
        os.write(writer, DATA[5:])
        os.close(writer)

    monkeypatch.setattr(files, "select", SimpleNamespace(select=send_the_rest))
    with os.fdopen(reader) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        abe("encrypt --policy a pub - new")
    abe("decrypt pub key new out")
    assert Path("out").read_bytes() == DATA


def test_a_name_that_the_locale_lacks_is_printed_escaped(abe, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stdout := io.TextIOWrapper(io.BytesIO(), "latin-1"))
        abe("encrypt pub data new --policy 医生")
    assert rb"\u533b\u751f" in stdout.buffer.getvalue()


def test_setup_writes_both_files_or_neither(abe, drafts, monkeypatch):
    replace = Path.replace

    def only_the_first(draft, target):
        if Path("master2").exists():
            raise OSError(errno.ENOSPC, "disk full")
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", only_the_first)
    assert "pub2: cannot be written: disk full" in abe(
        "setup pub2 master2 --curve bn254n", status=2
    )


@pytest.mark.usefixtures("foreground")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_decryption_leaves_nothing(abe, drafts, ending, monkeypatch):
    opened = ciphertext.opened

    def interrupted(*arguments):
        yield from opened(*arguments)
        assert all(mode(draft) == 0o600 for draft in Path().glob(".*"))
        signal.raise_signal(ending)

    monkeypatch.setattr(ciphertext, "opened", interrupted)
    assert "interrupted" in abe(f"{DECRYPT} out", status=130)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("keygen --attributes a master pub new", "master: a master key, where the public key"),
        ("decrypt pub master sealed out", "master: a master key, where the user key"),
        ("decrypt pub sealed key out", "sealed: a ciphertext, where the user key"),
        ("decrypt pub key data out", "data: not a ciphertext"),
        ("encrypt --policy a data pub out", "data: not a public key"),
    ],
)
def test_swapped_arguments_are_explained(abe, command, cause):
    assert cause in abe(command, status=2)


@pytest.mark.parametrize("name", ["pub", "master", "key"])
def test_a_damaged_or_newer_key_is_refused(abe, name):
    good = json.loads(Path(name).read_bytes())

    def refusal(document):
        Path(name).write_text(json.dumps(document))
        return abe(f"{KEYGEN if name == 'master' else DECRYPT} out", status=2)

    assert f"{name}: version: 2, and this release reads" in refusal(good | {"version": 2})
    for key, value in good.items():
        refusal({other: good[other] for other in good if other != key})
        for wrong in (None, [], {}, "x", [[None]], {"a": None}):
            refusal(good | {key: wrong})
        if isinstance(value, list):
            assert "does not match" in refusal(good | {key: value[::-1]})


@pytest.mark.parametrize(("name", "member"), [("master", "point"), ("key", "k")])
def test_a_damaged_key_is_not_quoted(abe, name, member):
    text = Path(name).read_text()
    secret = json.loads(text)[member][0]
    for slip in (f'"{secret}g"', secret):
        Path(name).write_text(text.replace(f'"{secret}"', slip))
        for command in (KEYGEN if name == "master" else DECRYPT, f"encrypt --policy a {name} data"):
            assert secret[4:12] not in abe(command, "out", status=2)


def test_a_newer_ciphertext_is_refused(abe):
    data = bytearray(Path("sealed").read_bytes())
    data[len(ciphertext.MAGIC) + 1] = 2
    Path("sealed").write_bytes(data)
    assert "version: 2, and this release reads" in abe(f"{DECRYPT} out", status=2)


@pytest.mark.slow
def test_by_default_a_large_file_streams_through_this_cpu_in_bounded_memory(tmp_path, monkeypatch):
    require_cpu("x86-64")
    monkeypatch.chdir(tmp_path)

    def megabytes(words, **streams):
        process = subprocess.Popen([*COMMAND, *words.split()], **streams)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss >> 10

    Path("data").write_bytes(DATA)
    for warm_up in ("setup pub master", f"{KEYGEN} key", f"{ENCRYPT} sealed", f"{DECRYPT} out"):
        megabytes(warm_up)
    assert keys.read_public("pub").curve.name == "bls12-381" and contents()["out"] == DATA
    small = megabytes(f"{DECRYPT} out --force")
    os.truncate("data", 300 << 20)
    with Path("data").open("rb") as data:
        assert megabytes("encrypt --policy a pub - sealed --force", stdin=data) < small + 20
    assert megabytes(f"{DECRYPT} out --force") < small + 20
    assert filecmp.cmp("data", "out", shallow=False)
    for name in ("sealed", "out"):
        Path(name).unlink()
