"""One cell of a netlist in Yosys's JSON, as its model sees it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NoReturn

from paircore.errors import InputError
from paircore.gate_level.fpga.circuit import Circuit
from paircore.synthesis.netlist import ONE, ZERO

_CONSTANTS = {"0": ZERO, "1": ONE}
_BINARY = re.compile("[01x]+")  # a string that looks like this has a space after it


class Shared:
    """What the cells of a netlist know together."""

    def __init__(self, circuit: Circuit, read: Collection[int]) -> None:
        self.circuit, self.read = circuit, read
        self.constants: dict[int | str, int] = dict(_CONSTANTS.items())
        self.clocks: dict[int, str] = {}  # each net that clocks a cell, and one such cell


class Cell:
    def __init__(self, name: str, entry: Mapping[str, Any], shared: Shared) -> None:
        self.name, self.kind, self.circuit = name, entry["type"], shared.circuit
        self._parameters, self._pins = entry["parameters"], entry["connections"]
        self._shared = shared

    def refuse(self, what: str) -> NoReturn:
        raise InputError(f"cannot simulate {self.name}: we have no model of {self.kind} {what}")

    def setting(self, name: str, default: str = "") -> str:
        """A number comes in decimal."""
        text: str = self._parameters.get(name, f"{default} ")
        return str(int(text.replace("x", "0"), 2)) if _BINARY.fullmatch(text) else text.strip()

    def number(self, name: str, default: int = 0) -> int:
        return int(self.setting(name, str(default)), 0)

    def bits(self, name: str, width: int) -> list[int]:
        number = self.number(name)
        return [number >> n & 1 for n in range(width)]

    def require(self, **settings: str) -> None:
        """Each has this value, or is left out. So it must be the cell's default."""
        for name, wanted in settings.items():
            if self.setting(name, wanted) != wanted:
                self.refuse(f"with {name} = {self.setting(name)}")

    def require_zero(self, pattern: str) -> None:
        self.require(**{name: "0" for name in self._parameters if re.fullmatch(pattern, name)})

    def bus(self, name: str, width: int, default: int = ZERO) -> list[int]:
        """An input. A bit that is open or undefined takes the default."""
        constants = self._shared.constants
        given = (default if x == "x" else constants.get(x, x) for x in self._pins.get(name, ()))
        return [*given, *[default] * width][:width]

    def pin(self, name: str, default: int = ZERO) -> int:
        return self.bus(name, 1, default)[0]

    def constant(self, name: str, width: int = 1) -> int:
        bits = self.bus(name, width)
        if not set(bits) <= {ZERO, ONE}:
            self.refuse(f"with a varying {name}")
        return sum(bit << n for n, bit in enumerate(bits))

    def clock(self, name: str) -> None:
        self._shared.clocks[self.pin(name)] = self.name

    def is_read(self, *outputs: str) -> bool:
        return any(net in self._shared.read for x in outputs for net in self._pins.get(x, ()))

    def drive(self, output: str, *sources: int) -> None:
        for net, source in zip(self._pins.get(output, ()), sources, strict=False):
            if net != "x":
                self.circuit.connect([net], [source])
                if source in (ZERO, ONE):
                    self._shared.constants[net] = source

    def drive_each(self, outputs: Iterable[str], sources: Sequence[int]) -> None:
        for output, source in zip(outputs, sources, strict=False):
            self.drive(output, source)


Model = Callable[[Cell], None]
