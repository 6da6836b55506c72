"""One chip runs every command: the suite profile, on a single ROM."""

import subprocess

import pytest

import paircore
from paircore.compiler import trace as t
from paircore.compiler.image import Image
from paircore.compiler.interpret import Interpreter
from paircore.compiler.join import joined
from paircore.compiler.room import holding
from paircore.curves import curve_named
from paircore.targets import core
from paircore.targets.choice import configure
from paircore.toolchain.roms import program_rom
from tests.support.cpus import build_program, require_cpu
from tests.support.multiples import cases
from tests.support.precompiles import balanced
from tests.support.proofs import forged
from tests.support.signatures import key, sign, tag

CURVE = "bls12-381"


@pytest.fixture
def roms(monkeypatch):
    """Every ROM that a job has run on."""
    used, original = set(), core.simulate

    def watched(rom, *arguments, **more):
        used.add(rom)
        return original(rom, *arguments, **more)

    monkeypatch.setattr(core, "simulate", watched)
    return used


@pytest.mark.parametrize("on", ["model", pytest.param("rtl", marks=pytest.mark.slow)])
def test_every_command_runs_on_the_one_rom(on, roms, tmp_path):
    chip, known = {"on": on, "profile": "suite"}, curve_named(CURVE).gt
    assert paircore.pair(curve=CURVE, **chip).gt == known
    paircore.precompute(None, tmp_path / "lines", curve=CURVE, **chip)
    assert paircore.pair(lines=tmp_path / "lines", each=True, **chip).gts == (known,)
    assert paircore.check(balanced("eip2537"), format="eip2537", **chip)
    assert paircore.groth16(*forged("bls12381", [3]), **chip)
    given, expected = cases(CURVE)[-1]
    for method in ({}, {"public": True}):
        assert paircore.mul(given, **method, **chip).elements == expected
    for keys in ("g1", "g2"):  # which also hashes to the other group
        signed = key(keys, 5), sign(keys, [(5, b"abc")]), b"abc"
        assert paircore.bls_verify(*signed, dst=tag(keys), **chip)

    public, master, user, text, sealed, opened = (tmp_path / name for name in "pmutso")
    text.write_text("for a and c")
    paircore.abe_setup(public, master, **chip)
    paircore.abe_keygen(public, master, user, attributes=["a", "c"], **chip)
    paircore.abe_encrypt(public, text, sealed, policy="2 of (a, b, c)", **chip)
    paircore.abe_decrypt(public, user, sealed, opened, **chip)
    assert opened.read_text() == text.read_text()
    assert roms == {program_rom(configure(CURVE, "suite"), "suite")}


def test_a_suite_that_outgrew_its_profile_would_fail_these_tests():
    machine = configure(CURVE, "suite")
    too_long = Image((0,) * (machine.profile.program_words + 1), (), (), ())
    with pytest.raises(UserWarning, match="outgrows the profile suite"):
        holding(machine, too_long)


def scaling(entry, factor):
    @t.subroutine
    def scale(x):
        x[0] = factor * x[0]

    @t.subroutine
    def outer(x):
        scale(x)

    def main():
        x = t.local("x")
        x[0] = t.receive()
        outer(x)
        t.send(x[0])

    return t.trace(curve_named(CURVE), {entry: main})


def test_namesakes_stay_apart_and_equal_routines_merge():
    factors = {"a": 2, "b": 3, "c": 2, "unused": 5}
    whole = joined([scaling(*each) for each in factors.items()], ["a", "b", "c"])
    assert [Interpreter(whole, [1]).run(entry) for entry in "abc"] == [[2], [3], [2]]
    assert len(whole.routines) == 3 + 2 * 2


def test_an_entry_keeps_its_name_from_an_earlier_programs_subroutine():
    later = t.trace(curve_named(CURVE), {"scale": lambda: t.send(7 * t.receive())})
    whole = joined([scaling("a", 2), later], ["a", "scale"])
    assert [Interpreter(whole, [1]).run(entry) for entry in whole.entries] == [[2], [7]]


@pytest.mark.slow
def test_a_pairing_that_the_rom_lacks_is_refused():
    with pytest.raises(paircore.InputError, match="has no r-ate; use another profile"):
        paircore.pair(pairing="r-ate", profile="suite", on="model")


@pytest.mark.slow
def test_a_cpu_library_can_hold_the_suite(tmp_path):
    architecture = require_cpu("x86-64")
    paircore.export(tmp_path, curve=CURVE, profile="suite", on="x86-64")
    assert "PAIRCORE_ENTRY_COMB_PLUS" in (tmp_path / "paircore.h").read_text()
    example = build_program(architecture, tmp_path, "example.c", "libpaircore.a")
    assert subprocess.run([*architecture.launcher(), example]).returncode == 0
