"""What a call leaves in the stack, the registers and static storage is the same for any secret."""

import shutil
import subprocess
from array import array
from dataclasses import replace
from itertools import chain, pairwise, product
from random import Random
from typing import NamedTuple

import pytest

from paircore import export
from paircore.exports.driver import COMBS_HEADER, DRIVER, combs_header
from paircore.jobs.multiples import comb_layout, multiply_layout
from paircore.jobs.tables import fields_in
from paircore.jobs.task import to_words
from paircore.machine.isa import Fault
from paircore.microcode.groups import G1, G2, GT
from paircore.microcode.options import Option
from paircore.microcode.programs.hashing import hash_program
from paircore.microcode.programs.multiples import comb_program, multiply_program
from paircore.microcode.programs.pairings import pairing_program
from paircore.microcode.programs.parallel import weil_program
from paircore.protocols.builds import loaded_library
from paircore.targets.choice import choose_target
from paircore.targets.spread import sharing
from paircore.toolchain.library import ASSEMBLY, LIBRARY, UNIT, write_sources
from tests.support.cpus import DRIVERS, FIRMWARE, build_program, compiler, require_cpu, run_program
from tests.support.mock_device import mock_sources

CURVE = "bn254n"
PAIRING, CHECK = 1000, 1001  # as residue_library.c numbers them
TRUSTING = 1 << Option.NO_VALIDATE
PAINT = b"\xa5"
FASTEST = [("x86-64", "asm"), ("x86", "asm"), ("armv7", "neon"), ("aarch64", "asm")]
FASTEST += [("rv32", "asm")]
OTHERS = [("armv7", "asm"), ("cortex-m4", "asm"), ("cortex-m33", "portable")]
OTHERS += [("x86-64", "hmm"), ("aarch64", "hmm")]
OTHERS += [(on, "portable") for on, _ in FASTEST]


class Residue(NamedTuple):
    status: bytes
    stack: bytes
    registers: bytes
    statics: bytes


def slow(cases):
    return [pytest.param(*case, marks=pytest.mark.slow) for case in cases]


def target(on, kernel, curve=CURVE):
    require_cpu(on)
    return choose_target("bn258" if kernel == "hmm" else curve, on, kernel=kernel)


def harness(cpu, subject="residue_library.c"):
    return DRIVERS / (
        "residue_bare.c" if cpu.architecture.is_bare else "residue.c"
    ), DRIVERS / subject


def residues(architecture, program, first, second):
    """A run before the two takes whatever happens only once."""
    records = (array("I", [len(words), *words]).tobytes() for words in (first, first, second))
    given = program.with_name("records")
    given.write_bytes(b"".join(records))
    with given.open("rb") as stdin:
        output = subprocess.check_output([*architecture.launcher(), program], stdin=stdin)
    parts = []
    while output:
        end = 4 + int.from_bytes(output[:4], "little")
        parts.append(output[4:end])
        output = output[end:]
    return Residue(*parts[4:8]), Residue(*parts[8:])


def numbers(cpu, count):
    """Limits for the random words of that many numbers below p."""
    return [*[1 << 32] * (cpu.integer_words - 1), 1] * count


def finite_pair(cpu):
    return [*numbers(cpu, 2), 1, *numbers(cpu, 4), 1]


def leaks(architecture, program, header, limits, status=Fault.NONE):
    """Where two runs differ, on random words below those limits."""
    random = Random(len(limits))
    first, second = ([*header, *map(random.randrange, limits)] for _ in range(2))
    return differences(architecture, program, first, second, status)


def differences(architecture, program, first, second, status=Fault.NONE):
    one, other = residues(architecture, program, first, second)
    assert int.from_bytes(one.status, "little") == status
    return [name for name, a, b in zip(Residue._fields, one, other, strict=True) if a != b]


def linked(cpu, source, folder, *flags):
    built = cpu.built(source)
    return build_program(
        cpu.architecture, folder, "-O2", f"-I{built}", *flags, *harness(cpu), built / LIBRARY
    )


def rebuilt(cpu, folder, name, *flags):
    """As a user would, with none of our flags."""
    sources = [each for each in (UNIT, ASSEMBLY) if (folder / each).exists()]
    if (cpu.architecture.name, name) == ("armv7", "clang") and "-flto" in flags:
        flags += ("-fuse-ld=gold",)  # the default linker crashes on clang 14's ARM bitcode
    if cpu.architecture.is_bare and name == "clang":
        flags += (f"-fuse-ld={cpu.architecture.tool('ld').command[0]}",)
        flags = tuple(flag for flag in flags if flag != "-flto")  # it has no plugin
    if (cpu.architecture.name, name) == ("rv32", "clang"):
        flags += ("-Wl,-melf32lriscv", "-mno-relax")
    if cpu.architecture.is_bare and "-fstack-protector-all" in flags:
        pytest.skip("the stack protector needs a C library")
    command = [*compiler(cpu.architecture, name), *flags, *cpu.architecture.link_flags, "-I."]
    subprocess.run([*command, *harness(cpu), *sources, "-o", "program"], cwd=folder, check=True)
    return folder / "program"


def hash_leaks(cpu, program):
    """Hashing to G2 takes every sort of kernel, an inversion and selections."""
    return leaks(cpu.architecture, program, [0, 1 << G2.option, 1], numbers(cpu, 4))


@pytest.mark.parametrize(("on", "kernel"), [*FASTEST, *OTHERS[:2], *slow(OTHERS[2:])])
def test_a_pairing_leaves_nothing_however_it_ends(on, kernel, tmp_path):
    cpu = target(on, kernel)
    program = linked(cpu, pairing_program, tmp_path, "-DWITH_PAIRINGS")
    pair = finite_pair(cpu)
    for header, limits, status in [
        ([PAIRING, TRUSTING, 2], 2 * pair, Fault.NONE),
        ([PAIRING, 0, 1], pair, Fault.NOT_ON_CURVE),
        ([CHECK, 0, 1], pair, Fault.NOT_ON_CURVE),
        ([0, TRUSTING, 1], pair[:-1], Fault.ABORTED),
        ([99, 0, 1], pair, Fault.ABORTED),
    ]:
        assert leaks(cpu.architecture, program, header, limits, status) == []


@pytest.mark.parametrize(("on", "kernel"), FASTEST)
def test_a_check_leaves_no_verdict(on, kernel, tmp_path):
    cpu = target(on, kernel)
    program = linked(cpu, pairing_program, tmp_path, "-DWITH_PAIRINGS")

    curve, size = cpu.design.curve, cpu.integer_words
    p, q = to_words(curve.g1, size), to_words(chain(*curve.g2), size)
    false, true = ([CHECK, 0, 1, *p, 0, *q, infinity] for infinity in (0, 1))
    assert differences(cpu.architecture, program, false, true) == []


@pytest.mark.slow
@pytest.mark.parametrize(("on", "kernel"), FASTEST)
@pytest.mark.parametrize(
    ("source", "declared"), [(multiply_program, multiply_layout), (comb_program, comb_layout)]
)
def test_a_multiplication_leaves_no_scalar(on, kernel, source, declared, tmp_path):
    cpu = target(on, kernel)
    program = linked(cpu, source, tmp_path)
    for group in (G1, G2, GT):
        layout = declared(cpu.design, group)
        header = [cpu.entries(source).index(layout.entry), 1 << group.option | TRUSTING, 1]
        fields = (numbers(cpu, x.numbers) + [2] * x.flags for x in fields_in(layout.inputs))
        assert leaks(cpu.architecture, program, header, list(chain(*fields))) == []


USERS = [("x86-64", "portable", "clang", "-O0"), ("armv7", "neon", "gcc", "-Os -flto")]
LEVELS = ("-O0", "-Og", "-O1 -fno-inline", "-Os", "-O3 -flto", "-O2 -fstack-protector-all")
ALL_USERS = [(*cpu, *how) for cpu in FASTEST + OTHERS for how in product(("gcc", "clang"), LEVELS)]


@pytest.mark.parametrize(("on", "kernel", "name", "flags"), [*USERS, *slow(ALL_USERS)])
def test_a_users_own_build_leaves_nothing(on, kernel, name, flags, tmp_path):
    cpu = target(on, kernel)
    write_sources(hash_program(cpu.design), cpu.architecture, kernel, tmp_path)
    assert hash_leaks(cpu, rebuilt(cpu, tmp_path, name, *flags.split())) == []


@pytest.mark.parametrize(
    ("step", "place"),
    [("pc_wipe_down_to(lowest - beneath);", "stack"), ("pc_clear_registers();", "registers")],
)
def test_without_a_step_of_the_wipe_something_is_left(step, place, tmp_path):
    cpu = target("x86-64", "portable")
    write_sources(hash_program(cpu.design), cpu.architecture, "portable", tmp_path)
    header = tmp_path / "paircore_wipe.h"
    header.write_text(header.read_text().replace(step, ""))
    assert place in hash_leaks(cpu, rebuilt(cpu, tmp_path, "gcc", "-O1"))


@pytest.mark.parametrize(("on", "kernel"), FASTEST)
def test_the_wipe_goes_no_deeper_than_the_job_calls_for(on, kernel, tmp_path):
    cpu = target(on, kernel)
    program = linked(cpu, pairing_program, tmp_path)
    unknown_entry = [99, 0, 0]
    left, _ = residues(cpu.architecture, program, unknown_entry, unknown_entry)
    assert len(left.stack.lstrip(PAINT)) < 3072


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("on", [on for on, _ in FASTEST])
def test_the_driver_leaves_no_scalar_and_no_word(on, level, tmp_path):
    cpu = target(on, "portable")
    driver = shutil.copytree(DRIVER, tmp_path / "driver")
    (driver / COMBS_HEADER).write_text(combs_header(cpu.design))
    sources = (*harness(cpu, "residue_driver.c"), *driver.glob("*.c"))

    def found():
        program = build_program(cpu.architecture, tmp_path, level, f"-I{driver}", *sources)
        return [leaks(cpu.architecture, program, [mode], [1 << 32] * 8) for mode in range(3)]

    assert found() == [[]] * 3
    header = driver / "paircore_wipe.h"
    header.write_text(header.read_text().replace("pc_wipe_down_to(lowest - b", "(void)(b"))
    assert all("stack" in places for places in found())


HOSTS = [(on, level) for on, _ in FASTEST for level in ("-O0", "-O2")]


@pytest.mark.parametrize(("on", "level"), [*HOSTS[:2], *slow(HOSTS[2:])])
def test_the_recoder_leaves_no_share_and_no_random_word(on, level, tmp_path):
    cpu = target(on, "portable")
    driver = shutil.copytree(DRIVER, tmp_path / "driver")
    (driver / COMBS_HEADER).write_text(combs_header(replace(cpu.design, hardened=True), 8))
    sources = (*harness(cpu, "residue_shares.c"), driver / "pcaxi_scalar.c")

    def found():
        program = build_program(cpu.architecture, tmp_path, level, f"-I{driver}", *sources)
        return leaks(cpu.architecture, program, [], [1 << 32] * 40)

    assert found() == []
    header = driver / "paircore_wipe.h"
    header.write_text(header.read_text().replace("pc_wipe_down_to(lowest - b", "(void)(b"))
    assert "stack" in found()


def signer_leaks(architecture, program):
    """For each function on a key below r, and for signing with one above."""
    rest, out_of_range = [1 << 32] * 7, loaded_library()[1].PCLIB_OUT_OF_RANGE
    found = [leaks(architecture, program, [mode], [1 << 6, *rest]) for mode in range(5)]
    return [*found, leaks(architecture, program, [2, 0xFF], rest, out_of_range)]


@pytest.mark.parametrize("profile", ["suite", "hardened"])
@pytest.mark.parametrize(("on", "level"), [HOSTS[2], *slow(HOSTS[:2] + HOSTS[3:])])
def test_the_protocols_leave_no_secret_key(on, level, profile, tmp_path):
    architecture, device = require_cpu(on), mock_sources(tmp_path, profile=profile)
    sources = level, *harness(target(on, "portable"), "signer.c"), *device
    assert signer_leaks(architecture, build_program(architecture, tmp_path, *sources)) == [[]] * 6
    header = (DRIVER / "paircore_wipe.h").read_text()
    (tmp_path / "paircore_wipe.h").write_text(
        header.replace("pc_wipe_down_to(lowest - b", "(void)(b")
    )
    unwiped = build_program(architecture, tmp_path, *sources)
    assert all("stack" in places for places in signer_leaks(architecture, unwiped))


@pytest.mark.slow
def test_the_protocols_leave_no_secret_key_on_a_real_device(tmp_path):
    architecture = require_cpu("x86-64")
    export(tmp_path, curve="bls12-381", on="x86-64", profile="suite")
    signer = *harness(target("x86-64", "asm"), "signer.c"), DRIVERS / "cpu_device.c"
    sources = "-O2", "-Iprotocols", *signer, *tmp_path.glob("protocols/*.c"), LIBRARY
    assert signer_leaks(architecture, build_program(architecture, tmp_path, *sources)) == [[]] * 6


@pytest.mark.parametrize("dealt", [False, True])
def test_threads_leave_no_input_and_no_result_in_any_memory(dealt, tmp_path):
    cpu = target("x86-64", "portable")
    cpu = cpu if dealt else sharing(cpu, 2)
    source, items = (hash_program, 2) if dealt else (weil_program, 1)
    built, random = cpu.built(source), Random(0)
    sources = (DRIVERS / "residue_threads.c", FIRMWARE / "host/threads.c", built / LIBRARY)
    program = build_program(cpu.architecture, tmp_path, "-O2", f"-I{built}", *sources, "-pthread")
    limits = numbers(cpu, 4) if dealt else finite_pair(cpu)
    words = list(map(random.randrange, limits))
    header = [0, 1 << G1.option if dealt else TRUSTING, items]
    job = array("I", [*header, *words]).tobytes()
    sent, *rest = array("I", run_program(cpu.architecture, [program, *["dealt"] * dealt], job))
    secrets = {two for two in pairwise([*words, *rest[:sent]]) if min(two) > 1 << 16}
    assert sent and not secrets.intersection(pairwise(rest[sent:]))
