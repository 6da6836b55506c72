"""The code in docs/jobs.md and docs/scalars.md works as it is printed."""

import re
import subprocess
from random import Random

import pytest

import paircore
from paircore.microcode.digits import signed_digits
from paircore.microcode.groups import GROUPS, recoding
from paircore.targets.choice import choose_target
from paircore.toolchain.cpus import ARCHITECTURES
from paircore.toolchain.tools import SOURCE_ROOT
from tests.support.cpus import build_program

HOST = next(each for each in ARCHITECTURES.values() if each.is_host)


def code(name, language):
    page = (SOURCE_ROOT / "docs" / name).read_text("utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", page, re.S))


def printed(name):
    exec(code("scalars.md", "python"), names := {})
    return names[name]


def scalars(curve):
    return [0, 1, 2, curve.r - 1, *(Random(seed).randrange(curve.r) for seed in range(8))]


def test_the_c_example_runs_its_job(tmp_path):
    paircore.export(tmp_path, curve="bn254n", on=HOST.name)
    (tmp_path / "job.c").write_text(code("jobs.md", "c"))
    assert subprocess.run([build_program(HOST, tmp_path, "job.c", "libpaircore.a")]).returncode == 0


@pytest.mark.parametrize("on", ["model", "x86-64"])
@pytest.mark.parametrize("curve", ["bn254", "bls12-381"])
def test_the_printed_recoder_gives_a_secret_scalar_s_flags(curve, on):
    design, flags = choose_target(curve, on).design, printed("secret_flags")
    for comb in recoding.all_combs(design):
        shape = comb.images, comb.ranks, comb.spacing, comb.doublings, comb.steps
        for k in scalars(design.curve):
            assert [*flags(comb.lattice.odd_parts(k), *shape)] == comb.flags(k)


def test_the_printed_blinding_is_what_a_hardened_core_adds():
    design, blinding = choose_target("bls12-381", "model").design, printed("blinding")
    for comb in recoding.all_combs(design):
        flags, lattice = Random(0).choices((0, 1), k=64), comb.lattice
        shape = comb.images, comb.ranks, comb.spacing, comb.doublings, comb.steps
        value = blinding(flags, lattice.eigenvalue, len(lattice.basis), *shape)
        assert value % lattice.r == comb.blinding(flags)


@pytest.mark.parametrize("group", GROUPS.values(), ids=str)
def test_the_printed_recoder_gives_a_public_scalar_s_flags(group):
    curve, flags = choose_target("bn254", "model").design.curve, printed("public_flags")
    width, places = recoding.naf_width(group), recoding.naf_places(curve, group)
    for k in scalars(curve):
        digits = [
            [digit if part > 0 else -digit for digit in signed_digits(abs(part), width)]
            for part in group.lattice(curve).shortest_parts(k)
        ]
        padded = [[0] * (places - len(row)) + row for row in digits]
        assert [*flags(padded, width, places)] == recoding.naf_flags(curve, group, k)
