"""Figures that no `paircore` command prints. `python -m figures call NAME ARGUMENTS` runs one."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

from figures.baselines import plain, ungated
from figures.checks import check_values
from figures.secret_jobs import secrets, verify_cycles
from paircore.machine import Machine
from paircore.targets.choice import configure
from paircore.targets.core import wipe_cycles
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.tools import SOURCE_ROOT

BOARD = SOURCE_ROOT / "boards/ulx3s"


def wipe(curve: str, profile: str) -> dict[str, int | float]:
    return {"cycles": wipe_cycles(pairing_rom(configure(curve, profile)))}


def verify(group: str) -> dict[str, int | float]:
    return {"cycles": verify_cycles(group)}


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
    call.__name__: call for call in (wipe, verify, secrets, board, plain, ungated)
}
