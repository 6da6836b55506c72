"""The build cache: keyed by content, mended when damaged, and safe under rivals and kills."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import paircore
from paircore.errors import ToolError
from paircore.toolchain.cache import cached
from paircore.toolchain.plain_paths import is_plain

# Reports that its build has begun, and finishes it when its input closes.
RIVAL = """
import sys
from paircore.toolchain.cache import cached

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
    assert folders(root)
    built = entry(next_key)
    assert (folders(root), contents(built)) == ({built}, ["ours"])


def test_an_unusable_place_is_refused_with_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("PAIRCORE_CACHE", str(tmp_path / "a-file/cache"))
    with pytest.raises(ToolError, match="set PAIRCORE_CACHE"):
        entry("a")


@pytest.mark.parametrize("name", ["a b", "Zoë's (old) [2]", "$x#;:&*"])
def test_a_build_gets_a_plain_path_wherever_the_cache_is(tmp_path, monkeypatch, name):
    monkeypatch.setenv("PAIRCORE_CACHE", str(tmp_path / name))
    seen = []
    built = cached("demo", [], lambda folder: (seen.append(folder), build(folder)))
    assert (built.parent, contents(built)) == (tmp_path / name, ["ours"])
    assert cached("demo", [], seen.append) == built
    assert [(is_plain(folder), folder.parent.exists()) for folder in seen] == [(True, False)]


def fill(folder):
    (folder / "sub").mkdir()
    (folder / "sub/rom").write_text("0123")
    (folder / "program").write_text("abcd")
    (folder / "program").chmod(0o755)


def state(folder):
    paths = sorted(folder.rglob("*"))
    return [(path, path.lstat().st_mode, path.is_file() and path.read_text()) for path in paths]


def flip(path):
    """Keeps the size and the times, as a fault of the disk does."""
    before, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def seal(folder):
    return folder.with_suffix(".sha256")


def swap_for_another_entry(folder):
    other = entry("other")
    shutil.rmtree(folder)
    other.rename(folder)
    seal(other).rename(seal(folder))


DAMAGE = {
    "flipped": lambda folder: flip(folder / "sub/rom"),
    "cut": lambda folder: os.truncate(folder / "sub/rom", 2),
    "missing": lambda folder: (folder / "sub/rom").unlink(),
    "added": lambda folder: (folder / "sub/.extra").touch(),
    "added pipe": lambda folder: os.mkfifo(folder / "pipe"),
    "renamed": lambda folder: (folder / "sub/rom").rename(folder / "rom"),
    "not executable": lambda folder: (folder / "program").chmod(0o644),
    "gone": shutil.rmtree,
    "a file": lambda folder: (shutil.rmtree(folder), folder.touch()),
    "swapped": swap_for_another_entry,
    "digest flipped": lambda folder: flip(seal(folder)),
    "digest empty": lambda folder: os.truncate(seal(folder), 0),
    "digest missing": lambda folder: seal(folder).unlink(),
    "digest a folder": lambda folder: (seal(folder).unlink(), seal(folder).mkdir()),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_built_again_once_however_many_want_it(damage):
    folder = cached("demo", [], fill)
    sound, builds = state(folder), []
    DAMAGE[damage](folder)

    def use(_):
        return state(cached("demo", [], lambda draft: builds.append(fill(draft))))

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(use, range(3))) == [sound] * 3
    assert len(builds) == 1


def test_a_process_that_has_used_its_builds_notices_damage_to_them(root):
    def pairing():
        return paircore.pair(curve="bn254n", profile="compact", on="model").gt

    right = pairing()
    (constants,) = root.glob("image-*/constants.hex")
    constants.write_text(constants.read_text().replace("1", "3"))
    os.truncate(*root.glob("model-*/simulator"), 100)
    assert pairing() == right
