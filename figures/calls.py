"""Figures that no `paircore` command prints. `python -m figures call NAME ARGUMENTS` runs one."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

from figures.baselines import plain, ungated
from figures.checks import check_values
from paircore import bls_verify
from paircore.curves import curve_named
from paircore.machine import Machine
from paircore.targets.choice import configure
from paircore.targets.core import wipe_cycles
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.tools import SOURCE_ROOT

BOARD = SOURCE_ROOT / "boards/ulx3s"


def wipe(curve: str, profile: str) -> dict[str, int | float]:
    return {"cycles": wipe_cycles(pairing_rom(configure(curve, profile)))}


def verify(group: str) -> dict[str, int | float]:
    """A BLS signature in this group. Any valid points take the same time, so generators serve."""
    curve = curve_named("bls12-381")
    (x, _), ((x0, x1), _), compressed = curve.g1, curve.g2, 1 << 383
    g1, g2 = (x | compressed).to_bytes(48), (x1 | compressed).to_bytes(48) + x0.to_bytes(48)
    key, signature = {"g1": (g2, g1), "g2": (g1, g2)}[group]
    cycles = bls_verify(key, signature, b"abc", dst="x", curve=curve.name, on="model").cycles
    assert cycles is not None
    return {"cycles": cycles}


def board_flow() -> ModuleType:
    """The board's scripts import each other by their bare names."""
    if str(BOARD) not in sys.path:
        sys.path.append(str(BOARD))
    return import_module("bitstream")


def board_machine() -> Machine:
    return configure("bls12-381", "fpga")


def board() -> dict[str, int | float]:
    report, check = board_flow().place_and_route(board_machine())
    values = {key: value for key, value in vars(report).items() if isinstance(value, int | float)}
    return values | check_values(vars(check))


CALLS: dict[str, Callable[..., dict[str, int | float]]] = {
    call.__name__: call for call in (wipe, verify, board, plain, ungated)
}
