"""The build cache: keyed by content, and safe under rivals, interruptions and kills."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from paircore.errors import ToolError
from paircore.toolchain.cache import cached

# Reports that its build has begun, and finishes it when its input closes.
RIVAL = """
import sys
from paircore.backends.cache import cached

def build(folder):
    (folder / "rival").touch()
    print("building", flush=True)
    sys.stdin.read()

cached("demo", ["shared"], build)
"""


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRCORE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@contextmanager
def rival_in_mid_build():
    command = [sys.executable, "-c", RIVAL]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as rival:
        assert rival.stdout.readline() == b"building\n"
        yield rival


def build(folder):
    (folder / "ours").touch()


def entry(*inputs):
    return cached("demo", inputs, build)


def contents(folder):
    return [path.name for path in folder.iterdir()]


def folders(root):
    return {path for path in root.iterdir() if path.is_dir()}


def test_equal_inputs_build_once(root):
    first = entry("a", b"b")
    assert cached("demo", ["a", b"b"], lambda _: pytest.fail("built again")) == first
    assert (first.parent, contents(first)) == (root, ["ours"])


def test_kind_order_and_boundaries_are_in_the_key():
    entries = [entry("ab", "c"), entry("a", "bc"), entry("c", "ab"), entry("abc")]
    assert len({*entries, cached("other", ["abc"], build)}) == 5


def test_a_folder_counts_by_names_and_content_but_not_by_place(tmp_path):
    def tree(place, files):
        for name, text in files.items():
            path = tmp_path / place / "rtl" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return entry(tmp_path / place / "rtl")

    original = tree("original", {"sub/a.sv": "1"})
    assert tree("copied", {"sub/a.sv": "1", "sub/__pycache__/a.pyc": "2"}) == original
    assert tree("edited", {"sub/a.sv": "2"}) != original
    assert tree("renamed", {"sub/b.sv": "1"}) != original
    assert tree("moved", {"a.sv": "1"}) != original


@pytest.mark.parametrize("failure", [KeyboardInterrupt, ToolError])
def test_an_unfinished_build_leaves_nothing(root, failure):
    def fail(folder):
        (folder / "half").touch()
        raise failure

    with pytest.raises(failure):
        cached("demo", ["a"], fail)
    assert not folders(root)
    assert contents(entry("a")) == ["ours"]


def test_a_second_run_waits_for_the_first_and_takes_its_result():
    with ThreadPoolExecutor() as pool, rival_in_mid_build():
        waiting = pool.submit(entry, "shared")
        with pytest.raises(TimeoutError):
            waiting.result(timeout=0.5)
    assert contents(waiting.result()) == ["rival"]


def test_another_key_neither_waits_for_a_running_build_nor_harms_it():
    with rival_in_mid_build():
        entry("other")
    assert contents(entry("shared")) == ["rival"]


@pytest.mark.parametrize("next_key", ["shared", "other"])
def test_the_next_build_removes_what_a_killed_one_left(root, next_key):
    with rival_in_mid_build() as rival:
        rival.kill()
    assert len(folders(root)) == 1
    built = entry(next_key)
    assert (folders(root), contents(built)) == ({built}, ["ours"])


@pytest.mark.parametrize("place", ["with space", "a-file/cache"])
def test_an_unusable_place_is_refused_with_the_remedy(tmp_path, monkeypatch, place):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("PAIRCORE_CACHE", str(tmp_path / place))
    with pytest.raises(ToolError, match="set PAIRCORE_CACHE"):
        entry("a")
