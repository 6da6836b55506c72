"""From the filters to the curves, systems and operations that they leave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice
from pathlib import Path

from paircore.benchmarks.clusters import BATCH
from paircore.benchmarks.papers import AUTHORS, PUBLISHED
from paircore.benchmarks.peers import blst_aarch64
from paircore.benchmarks.peers.libraries import PEERS
from paircore.benchmarks.published import ARANHA_COUNTS, BEUCHAT_CURVE, FAN_CURVE
from paircore.benchmarks.systems import (
    CoreSystem,
    CpuSystem,
    EmulatedPeerSystem,
    PeerSystem,
    System,
)
from paircore.benchmarks.workload import HALVES, Workload
from paircore.benchmarks.workloads import WORKLOADS
from paircore.curves import Curve, built_in_curves, curve_named
from paircore.errors import InputError
from paircore.formats.place import quote, require_choice
from paircore.jobs.pairings import GT_POWERS
from paircore.machine import DEFAULT_PROFILE, MULTIPLIERS, load_profile, profile_names
from paircore.microcode.programs.pairings import PAIRINGS
from paircore.targets.choice import BACK_ENDS, KERNELS, chosen_curve
from paircore.targets.core import SIMULATORS
from paircore.toolchain.cpus import ARCHITECTURES, Architecture
from paircore.toolchain.library import kernels_for

_ARM_CURVE, _ARM = "bn254n", "armv7"  # of Acar et al. and Sanchez et al.
_GROUPS = ("g[12t]-*", "abe-*")
_PARALLEL = ("pairing*", "beta-weil*")
TOUR = {
    FAN_CURVE: ("pairing", *PAIRINGS[1:]),
    _ARM_CURVE: ("pairing", *HALVES, "product-*", "affine-*", "fixed-*", "fp*", *_GROUPS),
    BEUCHAT_CURVE: ("pairing", *HALVES, "fp2-multiply", "fp2-square"),
    "bn254": ("pairing", "eip197", "groth16", "g1-glv", "g2-gs"),
    "bls12-381": (
        "pairing",
        "eip2537",
        "groth16",
        "bls-*",
        "kzg-verify",
        "g1-msm",
        "g1-glv",
        "g2-gs",
    ),
    "bls12-377": ("pairing", "eip2539", "groth16"),
    **dict.fromkeys(ARANHA_COUNTS, _PARALLEL),
    "bls12-638": (*_PARALLEL, f"{BATCH}*"),
}
"""The table when no curve is named."""

# Two have `fast`'s datapath, one is not for a chip, and one takes over a minute to build.
_ON_REQUEST = ("suite", "hardened", "fpga", "wide")


def plain_systems(cores: Sequence[str] = ()) -> list[str]:
    return [*(cores or profile_names()), *ARCHITECTURES, *PEERS, blst_aarch64.PEER.name, PUBLISHED]


@dataclass(frozen=True)
class Choice:
    system: System
    workloads: list[Workload]
    is_named: bool  # then its failure is an error, and not a note


@dataclass(frozen=True)
class Selection:
    """An empty filter lets everything through."""

    curve_names: Sequence[str | Path]
    operations: Sequence[str]
    systems: Sequence[str]  # in lower case
    on: Sequence[str]
    profiles: Sequence[str | Path]
    kernels: Sequence[str]
    multiplier: str | None
    gt_power: str | None

    def __post_init__(self) -> None:
        for pattern in self.operations:
            if not any(fnmatchcase(name, pattern) for name in WORKLOADS):
                require_choice("operation", pattern, list(WORKLOADS))
        for what, given, choices in (
            ("back end", self.on, BACK_ENDS),
            ("kernel", self.kernels, KERNELS),
            ("multiplier", [self.multiplier], tuple(MULTIPLIERS)),
            ("GT power", [self.gt_power], GT_POWERS),
        ):
            for each in filter(None, given):
                require_choice(what, each, choices)
        if set(SIMULATORS) <= set(self.on):
            raise InputError("rtl and model count the same cycles; choose one")
        plain = plain_systems([name for name, _ in self._cores])
        others = [*(f"{cpu} {kernel}" for cpu in ARCHITECTURES for kernel in KERNELS), *AUTHORS]
        for name in self.systems:
            if name not in map(str.lower, plain + others):
                raise InputError(f"unknown system {quote(name)}; choose from {', '.join(plain)}")

    @cached_property
    def _cores(self) -> list[tuple[str, str | Path]]:
        sizes = [n for n in profile_names() if n in self.systems or n not in _ON_REQUEST]
        return [(load_profile(each).name, each) for each in self.profiles or sizes]

    def curves(self) -> list[Curve]:
        if self.curve_names:
            return list(dict.fromkeys(map(chosen_curve, self.curve_names)))
        return list(map(curve_named, TOUR))

    def workloads(self, curve: Curve) -> list[Workload]:
        filters = [self.operations or ["*"], ["*"] if self.curve_names else TOUR[curve.name]]
        return [
            workload
            for name, workload in WORKLOADS.items()
            if workload.runs_on(curve)
            and all(any(fnmatchcase(name, each) for each in patterns) for patterns in filters)
        ]

    def admits(self, *names: str) -> bool:
        return not self.systems or any(name.lower() in self.systems for name in names)

    def choices(self, curve: Curve) -> Iterator[Choice]:
        yield from self._cores_on(curve)
        for name in self._cpu_names():
            yield from self._builds_on(curve, ARCHITECTURES[name])
        on_host = any(ARCHITECTURES[name].is_host for name in self._cpu_names())
        for peer in PEERS.values():
            is_named = peer.name in self.systems
            wanted = is_named or (on_host and not self.systems)
            if wanted and curve.name in peer.curves and curve in built_in_curves():
                yield Choice(PeerSystem(peer, curve, is_named), self.workloads(curve), is_named)
        yield from self._emulated_peer_on(curve)

    def _emulated_peer_on(self, curve: Curve) -> Iterator[Choice]:
        """Unless it is named, it runs what our first build for its CPU does."""
        peer, architecture = blst_aarch64.PEER, blst_aarch64.ARCHITECTURE
        if architecture.is_emulated and curve.name in peer.curves and curve in built_in_curves():
            is_named = peer.name in self.systems
            system = EmulatedPeerSystem(peer, curve, is_named)
            if is_named:
                yield Choice(system, self.workloads(curve), is_named)
            elif not self.systems and architecture.name in self._cpu_names():
                for ours in islice(self._builds_on(curve, architecture), 1):
                    yield Choice(system, ours.workloads, is_named)

    def _share(self, curve: Curve, few: Sequence[str], homes: Sequence[str]) -> list[Workload]:
        """What a minor system runs, since each program takes long to build.

        That is a `few` operations unless some are named, on its `homes` unless a curve is named.
        """
        if not self.curve_names and curve.name not in homes:
            return []
        return [each for each in self.workloads(curve) if self.operations or each.name in few]

    def _cores_on(self, curve: Curve) -> Iterator[Choice]:
        on = next((name for name in self.on if name in SIMULATORS), None)
        if not (on or self.profiles) and (self.on or self.kernels):
            return
        is_chosen, power = bool(self.profiles or self.systems), self.gt_power or "exact"
        for name, profile in self._cores:
            if is_chosen or name == DEFAULT_PROFILE:
                workloads = self.workloads(curve)
            else:
                workloads = self._share(curve, TOUR[FAN_CURVE], [FAN_CURVE])
            if workloads and self.admits(name):
                core = CoreSystem(name, curve, on or "model", profile, self.multiplier, power)
                yield Choice(core, workloads, is_chosen or bool(on))

    def _cpu_names(self) -> list[str]:
        if self.on or (self.profiles and not self.kernels):
            return [name for name in ARCHITECTURES if name in self.on]
        return list(ARCHITECTURES)

    def _builds_on(self, curve: Curve, architecture: Architecture) -> Iterator[Choice]:
        on, is_named = architecture.name, bool(self.on or self.systems)
        is_major = is_named or architecture.is_host or (curve.name, on) == (_ARM_CURVE, _ARM)
        homes = [_ARM_CURVE, FAN_CURVE] if is_major else [_ARM_CURVE]  # FAN_CURVE has HMM
        kernels = list(filter(architecture.can_run, kernels_for(architecture, curve)))
        for kernel in kernels:
            is_default = kernel == kernels[0]
            if self.kernels or self.systems or (is_default and is_major):
                workloads = self.workloads(curve)
            else:
                workloads = self._share(curve, ["pairing"], homes)
            name = on if is_default else f"{on} {kernel}"
            # Beside --kernel, a CPU's bare name stands for all its builds.
            names = (name, f"{on} {kernel}", on if self.kernels else name)
            if workloads and kernel in (self.kernels or kernels) and self.admits(*names):
                cpu = CpuSystem(name, curve, on, kernel, self.gt_power or "peer")
                yield Choice(cpu, workloads, is_named)
