"""The ULX3S example: its real host script, through a pseudo-terminal, on the Verilated board."""

import json
import os
import re
import subprocess
import sys
import tty
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path

import link
import pytest
from bitstream import TOP, write_rtl
from command import CURVE, PROFILE, board_core

from paircore.errors import InputError
from paircore.machine.registers import REGISTERS
from paircore.targets.choice import configure
from paircore.toolchain.cache import cached
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.tools import SOURCE_ROOT, find_tool
from tests.support.synthesis import require
from tests.support.vectors import vectors
from tests.support.verilated import verilated

BOARD = SOURCE_ROOT / "boards/ulx3s"
MACHINE = configure(profile="compact")  # the quickest to simulate
DEFAULT = configure(CURVE, PROFILE)
KNOWN = vectors(MACHINE.curve.name)
PATIENCE = 120  # seconds; a simulation is slow, and nothing waits this long unless it fails
BIT = 25  # clocks
START = link.write("command", REGISTERS["command"].pack(start=1))


@cache
def simulator(machine):
    top = verilated(partial(write_rtl, machine), TOP)
    source = Path(__file__).parents[1] / "c/simulated_board.cpp"

    def build(folder):
        find_tool("c++").run("-O1", source, *top, "-o", "board", cwd=folder)

    return cached("board", [*map(str, top), source], build) / "board"


@contextmanager
def terminal():
    """The far end of a new pseudo-terminal, and the port that a host opens."""
    far, near = os.openpty()
    try:
        tty.setraw(near)
        yield far, os.ttyname(near)
    finally:
        os.close(near)
        os.close(far)


@contextmanager
def board(*noises, bit=BIT, machine=MACHINE):
    command = [simulator(machine), *map(str, (bit, *(part for noise in noises for part in noise)))]
    with terminal() as (far, port):
        roms = pairing_rom(machine).folder
        process = subprocess.Popen(command, stdin=far, stdout=far, cwd=roms)
        try:
            yield port
        finally:
            process.kill()
            process.wait()


def script(name, *arguments, stdin=None):
    command = [sys.executable, BOARD / name, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


def host(port, *arguments, document=None):
    file = ["-"] * (document is not None)
    core = "--curve", MACHINE.curve.name, "--profile", MACHINE.profile.name
    options = "--timeout", PATIENCE, *core, *arguments
    return script("host.py", port, *file, *options, stdin=json.dumps(document))


def integers(texts):
    return tuple(int(text, 16) for text in texts)


def assert_paired(run, machine=MACHINE):
    assert run.returncode == 0, run.stderr
    assert integers(json.loads(run.stdout)["gt"]) == machine.curve.gt


def test_the_host_script_gets_the_known_pairing_after_a_host_died_mid_frame():
    with board() as port:
        half_a_job = [link.write("job", REGISTERS["job"].pack(items=1)), START]
        frames = b"".join(map(link.encode, [*half_a_job, *[link.write("data_in", 1)] * 5]))
        Path(port).write_bytes(frames[:-3])
        run = host(port)
    assert_paired(run)
    assert run.stderr == ""


def test_noise_or_a_reset_makes_the_job_run_again():
    # Each falls among the operands of a new attempt.
    noises = ("rx", 110_000, 3 * BIT), ("tx", 290_000, 11 * BIT), ("button", 460_000, 10)
    with board(*noises) as port:
        run = host(port)
    assert_paired(run)
    assert run.stderr.count("trying again") == 3, run.stderr


def test_a_files_pairs_are_each_computed_and_a_bad_one_is_named():
    cases = [c for c in KNOWN["cases"] if (c["pairing"], len(c["pairs"])) == ("optimal-ate", 1)][:2]
    good = [case["pairs"][0] for case in cases]
    with board() as port:
        refused = host(port, document={"pairs": [good[0], *KNOWN["refused"][0]["pairs"]]})
        run = host(port, "--each", document={"pairs": good})
    assert refused.returncode == 2
    assert "pairs[1].p: not on the curve bn258" in refused.stderr
    assert list(map(integers, json.loads(run.stdout)["gts"])) == [integers(c["gt"]) for c in cases]


@pytest.mark.parametrize(("option", "value"), [("curve", "bn254"), ("profile", "fast")])
def test_a_board_built_for_something_else_is_refused(option, value):
    with board() as port:
        run = host(port, f"--{option}", value)
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith(f"host: the board was built for another {option}")


def test_a_silent_or_missing_port_is_one_line(tmp_path):
    with terminal() as (_, port):
        silent = host(port, "--timeout", 0.05)
    missing = host(tmp_path / "port")
    assert (silent.returncode, missing.returncode) == (3, 3)
    assert silent.stderr.endswith("host: the board does not answer\n")
    assert re.fullmatch("host: .*could not open port.*\n", missing.stderr)


@pytest.mark.parametrize("bit", [0.97 * BIT, 1.03 * BIT])
def test_the_link_bears_three_percent_between_the_clocks(bit):
    with board(bit=bit) as port, closing(link.Link(port, PATIENCE)) as line:
        line.synchronise()
        replies = line.exchange([link.read("id")] * 64)
    assert set(replies) == {link.Message(link.DONE, 0, 0x50414952)}


def test_no_damaged_frame_reaches_the_bus():
    frame = link.encode(link.write("job", 0x12340000))
    flipped = [(int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame)) for bit in range(64)]
    cut = [frame[:i] + frame[i + 1 :] for i in range(len(frame))]
    with board() as port, closing(link.Link(port, PATIENCE)) as line:
        line.synchronise()
        for damaged in (*flipped, *cut):
            Path(port).write_bytes(damaged)
            assert line.exchange([link.read("job")])[0].word == 0
        Path(port).write_bytes(frame)
        line.synchronise()
        assert line.exchange([link.read("job")])[0].word == 0x12340000


def test_words_sent_ahead_are_skipped_and_stay_in_order():
    put, get = link.write("data_in", 0), link.read("data_out")
    job = link.write("job", REGISTERS["job"].pack(items=1))
    requests = put, get, job, START, put, link.read("status"), put, link.write("id", 0)
    with board() as port, closing(link.Link(port, PATIENCE)) as line:
        line.synchronise()
        kinds = [reply.kind for reply in line.exchange(requests)]
    skipped, done = link.SKIPPED, link.DONE
    assert kinds == [skipped, skipped, done, done, skipped, done, done, link.REFUSED]


def test_the_top_has_no_warning_and_a_pin_for_each_port(tmp_path):
    flags = "--lint-only", "-Wall", "--top-module", TOP
    assert "%Warning" not in find_tool("verilator").run(*flags, *write_rtl(DEFAULT, tmp_path))
    ports = re.findall(r"^  (?:in|out)put +logic (\w+)", (BOARD / f"{TOP}.sv").read_text(), re.M)
    assert re.findall(r'LOCATE COMP "(\w+)"', (BOARD / "ulx3s.lpf").read_text()) == ports


def test_the_board_refuses_a_hardened_core():
    with pytest.raises(InputError, match="no entropy source"):
        board_core("bn254", "hardened", None)


def test_the_board_has_larger_memories_than_a_profile_that_the_program_outgrows(tmp_path):
    (tmp_path / "tight.toml").write_text("program_words = 256\n")
    with pytest.warns(UserWarning, match="outgrows"):
        machine = board_core("bn258", str(tmp_path / "tight.toml"), None)
    assert pairing_rom(machine).machine.profile.program_words > 256


@pytest.mark.slow
def test_the_scripts_defaults_pair_on_the_default_board():
    with board(machine=DEFAULT) as port:
        assert_paired(script("host.py", port, "--timeout", PATIENCE), DEFAULT)


@pytest.mark.slow
def test_the_board_is_placed_and_routed_with_its_pins(tmp_path):
    require("yosys", "nextpnr-ecp5")
    run = script("bitstream.py", tmp_path / "board.bit")
    print(run.stdout)
    assert run.returncode == 0, run.stderr
    assert float(re.search(r"([\d.]+) MHz", run.stdout)[1]) >= 25
    assert b"LFE5U-85F-6CABGA381" in (tmp_path / "board.bit").read_bytes()[:100]
