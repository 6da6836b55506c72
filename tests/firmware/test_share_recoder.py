"""The C driver's recoding of two shares: the flags that a hardened core takes, in constant time."""

import shutil
import subprocess
from array import array
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from paircore.curves import curve_named
from paircore.exports.driver import COMBS_HEADER, DRIVER, combs_header
from paircore.formats.place import Place
from paircore.jobs import multiples
from paircore.jobs.session import Job, Session
from paircore.jobs.signatures import random_layout
from paircore.jobs.task import to_words
from paircore.microcode.design import Design
from paircore.microcode.groups import GT
from paircore.microcode.groups.recoding import all_combs
from paircore.targets.choice import choose_target
from paircore.toolchain.cpus import ARCHITECTURES
from tests.support.configurations import slow
from tests.support.cpus import DRIVERS, build_program, require_cpu, run_program
from tests.support.vectors import CURVES

HOST = next(name for name, each in ARCHITECTURES.items() if each.is_host)
RANDOM_WORDS = 64  # PCAXI_MAX_RANDOM_WORDS
QUICK = ("bls12-381", "bn256d", "bn258", "bn638")  # r ends inside a word, fills one, begins one


class Recoder:
    def __init__(self, design, words, folder, *flags, cpu=HOST):
        self.design, self.words, self.architecture = design, words, require_cpu(cpu)
        self.combs = all_combs(design)
        self.size = self.combs[0].lattice.words
        (folder / COMBS_HEADER).write_text(combs_header(design, words))
        sources = DRIVERS / "share_recoder.c", DRIVER / "pcaxi_scalar.c"
        self.program = build_program(self.architecture, folder, f"-I{DRIVER}", *flags, *sources)

    def record(self, first, second, numbers):
        random = [*to_words(numbers, self.words), *[0] * RANDOM_WORDS][:RANDOM_WORDS]
        return array("I", [*to_words([first, second], self.size), *random]).tobytes()

    def flags(self, *cases):
        """For each case, and then for each comb."""
        given = b"".join(self.record(*case) for case in cases)
        rest = iter(array("I", run_program(self.architecture, [self.program], given)))
        sizes = [len(comb.shared_flags(0, Random())) for comb in self.combs]
        return [[[*islice(rest, size)] for size in sizes] for _ in cases]


def hardened(curve, words=64):
    return Design(curve_named(curve), words, hardened=True)


def expected(comb, bits, first, second, numbers):
    """Only the low `bits` of each number count. They give the mask, and then the blinding."""
    stream = [number >> at & 1 for number in numbers for at in range(bits)]
    length = 32 * comb.lattice.words + 128
    mask, blinding = sum(bit << at for at, bit in enumerate(stream[:length])), iter(stream[length:])
    rng = SimpleNamespace(
        randrange=lambda r: (first + mask) % r, getrandbits=lambda _: next(blinding)
    )
    return comb.shared_flags(first + second, rng)


@pytest.mark.parametrize(
    ("curve", "registers", "cpu"),
    [
        *((x, 64, HOST) if x in QUICK else slow(x, 64, HOST) for x in (*CURVES, "bn638")),
        ("bls12-381", 128, "armv7"),
    ],
)
def test_it_gives_the_shared_flags_that_python_does(curve, registers, cpu, tmp_path):
    design, rng = hardened(curve, registers), Random(curve)
    r, bits = design.curve.r, design.curve.p.bit_length() - 1
    words = bits // 32 + 1 + len(curve) % 2  # a multiplier may need a word more
    recoder = Recoder(design, words, tmp_path, "-O2", cpu=cpu)
    most, count = (1 << 32 * recoder.size) - 1, RANDOM_WORDS // words
    shares = [(0, 0), (1, r - 1), (r - 1, 0), (r, r + 1), (most, most)]
    shares += [(rng.randrange(r), rng.randrange(r)) for _ in range(4)]
    noise = [[rng.getrandbits(32 * words) for _ in range(count)] for _ in range(2)]
    cases = [(*two, numbers) for two in shares for numbers in ([0] * count, [-1] * count, *noise)]
    assert recoder.flags(*cases) == [
        [expected(comb, bits, *case) for comb in recoder.combs] for case in cases
    ]


def test_the_core_multiplies_by_the_sum_of_the_shares(tmp_path):
    """With every comb, and with random numbers just as the core sends them."""
    core, place, rng = choose_target("bls12-381", "model", "hardened"), Place(""), Random(0)
    design, session = core.design, Session(core, validate=False)
    plain = Session(choose_target("bls12-381", "model", "suite"), validate=False)
    recoder = Recoder(design, core.integer_words, tmp_path, "-fsanitize=address,undefined")
    numbers = [number for (number,) in session.run(Job(random_layout(design), [{}] * 2))]
    shares = [rng.randrange(design.curve.r) for _ in range(2)]
    for comb, flags in zip(recoder.combs, *recoder.flags((*shares, numbers)), strict=True):
        group, base = comb.group, getattr(design.curve, comb.group.name)
        term = multiples.Term(sum(shares), base, place)
        if comb.name == "fixed":
            row = {"comb_scalar": (0, place), "no_base": ([0], place)}
            table = {"table": (multiples.comb_table(plain, group, base, place), place)}
            job, after = Job(multiples.comb_layout(design, group), [row], table), group is not GT
        else:
            job, after = Job(multiples.multiply_layout(design, group), [term.row]), 0
        task = session.task(job)
        words = [*task.words[: -len(flags) - after], *flags, *[0] * after]
        (product,) = plain.run(Job(multiples.multiply_layout(plain.design, group), [term.row]))
        assert core.run(replace(task, words=words)).numbers == [*product], comb


@pytest.mark.parametrize("level", ["-O2", slow("-Os")])
def test_no_branch_or_address_depends_on_a_share_or_a_random_word(level, tmp_path):
    if not (valgrind := shutil.which("valgrind")):
        pytest.skip("needs valgrind")
    headers = "-isystem", Path(valgrind).parents[1] / "include/valgrind"
    recoder = Recoder(hardened("bls12-381"), 12, tmp_path, level, "-DMEMCHECK", *headers)
    given = recoder.record(3, 5, [7, 11])

    def status(*planted):
        command = [valgrind, "--quiet", "--error-exitcode=9", recoder.program, *planted]
        return subprocess.run(command, input=given, capture_output=True).returncode

    assert (status(), status("planted")) == (0, 9)
