"""Configurations that together hold all of the RTL, and the tests that simulate each."""

import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from paircore.targets.choice import configure
from paircore.toolchain.sources import (
    AXI_TOP,
    CLUSTER_TOP,
    TOP,
    write_axi_rtl,
    write_cluster_rtl,
    write_rtl,
)
from verification.operators import Node, elaborate

_WRITERS = {TOP: write_rtl, AXI_TOP: write_axi_rtl, CLUSTER_TOP: write_cluster_rtl}
_FLIPS = "formal/test_wrapper_flips.py::test_no_flip_"


@dataclass(frozen=True)
class Specimen:
    options: tuple[str, ...]  # for `configure`
    tests: tuple[str, ...]  # patterns for pytest's ids, in which * is the only wildcard
    top: str = TOP
    parameters: tuple[str, ...] = ()
    proofs: tuple[str, ...] = ()  # of what no port shows, or only after a flip. None plants a fault

    @cached_property
    def sources(self) -> dict[str, str]:
        with tempfile.TemporaryDirectory() as folder:
            names = _WRITERS[self.top](configure(*self.options), Path(folder))
            return {name: Path(folder, name).read_text(encoding="ascii") for name in names}

    def elaborated(self) -> Node:
        return elaborate(self.sources, self.top, self.parameters)


def _core(options: tuple[str, ...], *more: str, proofs: tuple[str, ...] = ()) -> Specimen:
    """A mutant that survives runs every test named here, so most seeds are left out."""
    name = "-".join(options)
    tests = (
        f"tests/core/test_random_programs.py::test_random_programs_*[{name}-0]",
        f"tests/core/test_random_programs.py::test_random_programs_*[{name}-1]",
        f"tests/core/test_random_programs.py::test_an_abort_*[{name}-0]",
        f"tests/core/test_wipe.py::test_the_next_job_*[{name}-during-the-wipe]",
    )
    erasure = f"formal/test_erasure.py::test_no_flip_flop_*[{name}]"
    return Specimen(options, (*tests, *more), proofs=(erasure, *proofs))


def _axi(ram: int, *benches: str, proof: str) -> Specimen:
    """The benches shrink this machine's memories, which changes no line of the RTL."""
    tests = tuple(f"cocotb_tests/test_axi.py::*[{bench}]" for bench in benches)
    return Specimen(("bn258", "fast"), tests, AXI_TOP, (f"ProgramRam={ram}",), (_FLIPS + proof,))


def _cluster(cores: int) -> Specimen:
    tests = (f"tests/core/test_cluster.py::*[rtl-{cores}]",)
    proofs = (_FLIPS + "in_a_cluster_*[14-0]",)
    return Specimen(("bn258", "fast"), tests, CLUSTER_TOP, (f"Cores={cores}",), proofs)


SPECIMENS = (
    _core(
        ("bn258", "fast"),
        "tests/core/test_random_programs.py::test_a_faulty_*[bn258-fast]",
        "tests/core/test_random_programs.py::test_require_*[bn258-fast-0-*]",
        "tests/core/test_random_programs.py::test_require_*[bn258-fast-2^200-*]",
        "tests/core/test_random_programs.py::test_arithmetic_*[bn258-fast]",
        "tests/core/test_random_programs.py::test_exactly_*[bn258-fast]",
        "tests/core/test_wipe.py::*_waits_*[bn258-fast]",
        "cocotb_tests/test_benches.py::*[bn258-fast-bench_core]",
        "cocotb_tests/test_benches.py::*[bn258-fast-bench_inverter]",
        proofs=("formal/test_flips.py::test_no_flip_*[fast]",),
    ),
    _core(("bn258", "compact"), "cocotb_tests/test_benches.py::*[bn258-compact-bench_multiplier]"),
    _core(("bls12-381", "fast"), "cocotb_tests/test_benches.py::*[bls12-381-fast-bench_edges]"),
    # A divider for each column, and several divsteps in a cycle.
    _core(("bn254", "turbo"), "cocotb_tests/test_benches.py::*[bn254-turbo-bench_inverter]"),
    _core(("bls12-381", "fpga")),
    _core(("bn254b", "compact", "montgomery")),  # and a beta other than -1
    _core(("bn254n", "wide"), "cocotb_tests/test_benches.py::*[bn254n-wide-bench_core]"),
    _core(
        ("bls12-381", "hardened"),
        "tests/core/test_hardened.py::test_random_numbers_*",
        "tests/core/test_hardened.py::test_a_stuck_source_*",
        "tests/core/test_hardened.py::test_an_alert_locks_*",
        proofs=(
            "formal/test_detection.py::test_each_kind_*",
            "formal/test_detection.py::test_every_check_*[bls12-381-hmm]",
            "formal/test_hardened_proofs.py::test_the_alert_*",
            "formal/test_hardened_proofs.py::test_the_two_copies_*",
        ),
    ),
    _axi(0, "axi_registers-0-0", "axi_jobs-0-23", "axi_loading-0-0", proof="of_a_job_*[16-0]"),
    _axi(1, "axi_loading-1-0", proof="of_the_loader_*[0]"),
    Specimen(
        ("bn254", "hardened"),
        ("tests/firmware/test_hardened_driver.py::test_a_*",),
        AXI_TOP,
        ("ProgramRam=1",),
        (_FLIPS + "makes_the_two_wrappers_*[0]", _FLIPS + "in_a_hardened_wrapper_*[11-0]"),
    ),
    _cluster(4),
)
