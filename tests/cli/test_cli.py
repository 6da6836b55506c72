"""The command line as users meet it: a process, its two streams and its exit status."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from paircore.formats.output import require_writable
from paircore.targets.choice import configure
from paircore.targets.waves import wave_outputs
from paircore.toolchain.roms import pairing_rom
from tests.support.command import COMMAND

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/bn258.json").read_text())
CASES = {case["name"]: case for case in VECTORS["cases"]}
GOOD = json.dumps(CASES["random"])
(PAIR,) = CASES["random"]["pairs"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, stdin="", **variables):
    return subprocess.run(
        [*COMMAND, *arguments],
        input=stdin,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )


def output(*arguments, **more):
    done = run(*arguments, **more)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def complaint(status, *arguments, **more):
    done = run(*arguments, **more)
    assert (done.returncode, done.stdout) == (status, "")
    (line,) = done.stderr.splitlines()
    assert line.startswith("paircore: ")
    return line


def paired(*arguments, **more):
    return json.loads(output("pair", "--json", *arguments, **more))


def gives(result, case):
    return [int(n, 16) for n in result["gt"]] == [int(n, 16) for n in CASES[case]["gt"]]


def with_p(p):
    return json.dumps({"pairs": [PAIR, PAIR | {"p": p}]})


def test_pair_with_no_file_pairs_the_generators_in_fixed_width_hex():
    result = paired()
    assert gives(result, "generators")
    assert all(re.fullmatch("0x[0-9a-f]+", number) for number in result["gt"])
    assert len({*map(len, result["gt"])}) == 1
    assert result["cycles"] == sum(result["subroutines"].values()) > 0


def test_people_are_shown_the_same_figures_as_programs():
    result, text = paired("--on", "model"), output("pair", "--on", "model")
    assert re.findall("0x[0-9a-f]+", text) == result["gt"]
    assert f"{result['cycles']:,}" in text


def test_a_file_and_standard_input_give_the_same_result():
    Path("my pairs.json").write_text(GOOD)
    result = paired("my pairs.json", "--on", "model")
    assert gives(result, "random")
    assert result == paired("-", "--on", "model", stdin=GOOD)


def test_the_pairing_is_chosen_by_the_option_or_by_the_input():
    assert gives(paired("-", "--on", "model", stdin=json.dumps(CASES["ate"])), "ate")
    pairs = json.dumps({"pairs": CASES["r-ate"]["pairs"]})
    assert gives(paired("-", "--on", "model", "--pairing", "r-ate", stdin=pairs), "r-ate")


def test_no_validate_saves_cycles_and_changes_nothing_else():
    checked, trusted = paired("--on", "model"), paired("--on", "model", "--no-validate")
    assert trusted["gt"] == checked["gt"]
    assert trusted["cycles"] < checked["cycles"]


BAD_INPUTS = {
    "empty": ("", "empty"),
    "truncated": (GOOD[:100], "JSON"),
    "no pairs": ("{}", "pairs: missing"),
    "no q": ('{"pairs": [{"p": null}]}', r"pairs\[0\]\.q: missing"),
    "float": (with_p([1.5, 2]), r"pairs\[1\]\.p\[0\]: "),
    "negative": (with_p([1, -2]), r"pairs\[1\]\.p\[1\]: .*negative"),
    "huge": (with_p([1 << 400, 2]), r"pairs\[1\]\.p\[0\]: out of range"),
    "off the curve": (with_p([0, 0]), r"pairs\[1\]\.p: not on the curve bn258; .*infinity"),
    "unknown curve": ('{"curve": "p256", "pairs": []}', "curve: unknown curve 'p256'"),
    "unknown pairing": ('{"pairing": "eta", "pairs": []}', "pairing: .*'eta'"),
    "too many": (json.dumps({"pairs": [{"p": None, "q": None}] * 4097}), "too many pairs"),
}


@pytest.mark.parametrize(("text", "cause"), BAD_INPUTS.values(), ids=BAD_INPUTS)
def test_bad_input_is_refused_in_one_line_that_names_file_place_and_cause(text, cause):
    Path("in.json").write_text(text)
    assert re.search(rf"in\.json.*{cause}", complaint(2, "pair", "in.json", "--on", "model"))


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("pair absent.json", "absent.json"),
        ("pair --curve p256", "p256"),
        ("pair --profile warp", "compact, fast, fpga, hardened, suite, turbo"),
        ("pair --on abacus", "abacus"),
        ("pair --pairing eta", "eta"),
        ("pair - --pairing ate", "but --pairing is 'ate'"),
        ("pair --waves out.vcd", ".fst"),
        ("pair --waves absent/out.fst", "absent/out.fst"),
        ("pair --waves out.fst --on model", "--on rtl"),
        ("listing --frobnicate", "--frobnicate"),
        ("frobnicate", "frobnicate"),
    ],
)
def test_a_bad_option_is_refused_in_one_line(arguments, named):
    assert named in complaint(2, *arguments.split(), stdin=GOOD)


def test_a_build_that_cannot_run_is_exit_3_with_a_remedy():
    Path("file").touch()
    assert "set PAIRCORE_CACHE" in complaint(3, "pair", PAIRCORE_CACHE="file/cache")


def test_a_profile_file_changes_the_machine_but_not_the_result():
    Path("narrow.toml").write_text("digit_bits = 32\nregisters = 128\n")
    narrow = paired("--on", "model", "--profile", "narrow.toml")
    assert gives(narrow, "generators")
    assert narrow["cycles"] > paired("--on", "model")["cycles"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("digit_bits = ", "not a TOML profile"),
        ("digits = 16", "unknown key 'digits'"),
        ("digit_bits = 16.0", "digit_bits must be an integer from"),
        ("registers = 100", "registers must be a power of two"),
        ("unrolled = 1", "unrolled must be true or false"),
        ("read_ports = 2", "shared_port needs read_ports = 1"),
        ("call_depth = 2", "levels of call stack (call_depth); this configuration has 2"),
    ],
)
def test_a_bad_profile_file_is_refused_in_one_line(text, cause):
    Path("bad.toml").write_text(text)
    assert cause in complaint(2, "pair", "--on", "model", "--profile", "bad.toml")


def test_the_listing_shows_every_address_under_its_routine():
    text, image = output("listing"), pairing_rom(configure()).image
    addresses = re.findall(r"^ *(\d+) ", text, re.MULTILINE)
    assert list(map(int, addresses)) == list(range(len(image.words)))
    assert all(f"\n{note.routine}:" in text for note in image.notes)
    assert json.loads(output("listing", "--json"))["listing"] == text[:-1].splitlines()


def test_the_demo_sets_the_core_beside_all_of_the_papers_table():
    text = output("demo", "--on", "model")
    assert "matches the known answer" in text
    rows = json.loads(output("demo", "--json"))["table4"]
    published = {row["published"]: row["cycles"] for row in rows if row["published"]}
    assert set(published) == {23, 574, 984, 422, 260, 1541, 1239, 281_558, 861_724, 592_976}
    for theirs, ours in published.items():
        assert 0 < ours < theirs
        assert re.search(rf" {ours:,.0f} +{theirs:,} ", text)


def test_waves_come_with_a_layout_that_names_the_subroutines():
    result = paired("--waves", "my run.fst")
    assert gives(result, "generators")
    waves = Path("my run.fst").read_bytes()
    assert waves.startswith(b"\0" + (329).to_bytes(8, "big"))  # an FST's header block
    assert int.from_bytes(waves[17:25], "big") >= 2 * result["cycles"]  # its end time
    layout = Path("my run.gtkw").read_text()
    assert f'[dumpfile] "{Path("my run.fst").absolute()}"' in layout
    filters = re.findall(r"^\^\d (.*)$", layout, re.MULTILINE)
    names = {name for path in filters for name in Path(path).read_text().split()}
    assert names >= set(result["subroutines"])
    require_writable(*wave_outputs("my run.fst"))  # a rerun knows them for its own


def test_a_closed_pipe_is_not_a_false_check():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "curve", "list"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
