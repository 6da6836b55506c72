"""A compiled program: the two ROMs, and the notes that explain them."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec

from paircore.machine import Machine
from paircore.machine.isa import IMAGE_VERSION
from paircore.machine.loading import Layout

Word = tuple[tuple[int, ...], tuple[int, ...]]
"""Two lanes of coefficients."""


@dataclass(frozen=True)
class Note:
    """What the compiler meant by an instruction; the checker holds it to that.

    A name that starts with % is a result of the same block. Any other is a constant, a limb, or
    a variable's word as it was when the block began.
    """

    routine: str
    reads: tuple[str, ...] = ()
    result: str = ""
    remark: str = ""
    begins: bool = False  # a block, which need not follow a call


@dataclass(frozen=True)
class Image:
    words: tuple[int, ...]
    constants: tuple[Word, ...]
    entries: tuple[str, ...]
    notes: tuple[Note, ...]
    public: tuple[str, ...] = ()  # the routines that may branch on a value

    def save(self, folder: Path, machine: Machine) -> None:
        """image.json holds everything; the two hex files are what the ROMs read."""
        document = {"version": IMAGE_VERSION, **asdict(self)}
        (folder / "image.json").write_text(json.dumps(document), encoding="utf-8")
        program, constants = self._memories(machine)
        for name, rows, width in (
            ("program.hex", program, Layout(machine).bundle_bits),
            ("constants.hex", constants, machine.word_bits),
        ):
            lines = (f"{row:0{(width + 3) // 4}x}\n" for row in rows)
            (folder / name).write_text("".join(lines), encoding="ascii")

    def loadable(self, machine: Machine) -> bytes:
        """What a host sends to the program RAM."""
        return Layout(machine).pack(*self._memories(machine))

    def _memories(self, machine: Machine) -> tuple[list[int], list[int]]:
        profile, arithmetic = machine.profile, machine.arithmetic
        bits = arithmetic.coefficient_bits
        constants = [
            sum(
                word[lane][i] % (1 << bits) << (2 * i + lane) * bits
                for i in range(arithmetic.coefficients)
                for lane in range(2)
            )
            for word in self.constants
        ]
        bundles, width = [0] * (profile.program_words // profile.slots), machine.encoding.bits
        for address, word in enumerate(self.words):
            bundles[address // profile.slots] |= word << address % profile.slots * width
        rows = list(map(Layout(machine).checked, bundles, range(len(bundles))))
        return rows, [*constants, *[0] * (profile.constant_words - len(constants))]

    @staticmethod
    def load(folder: Path) -> Image:
        return msgspec.json.decode((folder / "image.json").read_bytes(), type=Image)
