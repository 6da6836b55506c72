"""The words that the program RAM's loader takes: a header, every row of both memories, a CRC."""

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from paircore.machine.bits import ceiling
from paircore.machine.isa import IMAGE_VERSION, IO_WORD_BITS
from paircore.machine.machine import Machine

IMAGE_MAGIC = int.from_bytes(b"PCIM", "little")
WORD_BYTES = IO_WORD_BITS // 8
_PROGRAM_CHECK_BITS = 4  # so any flips within four neighbouring bits of a row show


def _fingerprint(*facts: object) -> int:
    """31 bits, so that it is an int in SystemVerilog and in C."""
    return int.from_bytes(hashlib.sha256(repr(facts).encode()).digest()[:4], "big") >> 1


@dataclass(frozen=True)
class Layout:
    """Rows and words are lowest first. Names do not count towards the two identifiers."""

    machine: Machine

    @property
    def curve_id(self) -> int:
        curve = self.machine.curve
        return _fingerprint(curve.p, curve.b, curve.beta, tuple(curve.xi))

    @property
    def profile_id(self) -> int:
        settings = self.machine.profile.stored | {"name": self.machine.multiplier}
        return _fingerprint(*sorted(settings.items()))

    @property
    def header(self) -> tuple[int, ...]:
        return IMAGE_MAGIC, IMAGE_VERSION, self.curve_id, self.profile_id

    @property
    def program_check_bits(self) -> int:
        return _PROGRAM_CHECK_BITS * self.machine.profile.hardened

    @property
    def bundle_bits(self) -> int:
        """A row of the program's memory, with any check bits at its top."""
        return self.machine.profile.slots * self.machine.encoding.bits + self.program_check_bits

    def checked(self, bundle: int, address: int) -> int:
        """The bundle's row. The address counts too, so that a right row from a wrong one fails."""
        bits, rest, check = self.program_check_bits, bundle ^ address, 0
        while bits and rest:
            rest, lowest = divmod(rest, 1 << bits)
            check ^= lowest
        return check << self.bundle_bits - bits | bundle

    @property
    def bundle_words(self) -> int:
        return ceiling(self.bundle_bits, IO_WORD_BITS)

    @property
    def slice_words(self) -> int:
        return ceiling(self._slice_bits, IO_WORD_BITS)

    @property
    def constant_rows(self) -> int:
        return self.machine.profile.constant_words * self._rows_in_word

    @property
    def words(self) -> int:
        profile = self.machine.profile
        program = profile.program_words // profile.slots * self.bundle_words
        return len(self.header) + program + self.constant_rows * self.slice_words + 1

    def pack(self, program: Sequence[int], constants: Sequence[int]) -> bytes:
        """From the contents of both memories, whole. The bytes of a word are lowest first."""
        bits = self._slice_bits
        slices = [
            (c >> i * bits) % (1 << bits) for c in constants for i in range(self._rows_in_word)
        ]
        parts = (self.header, 1), (program, self.bundle_words), (slices, self.slice_words)
        data = b"".join(
            row.to_bytes(words * WORD_BYTES, "little") for rows, words in parts for row in rows
        )
        return data + zlib.crc32(data).to_bytes(WORD_BYTES, "little")

    @property
    def _slice_bits(self) -> int:
        return self.machine.word_bits // self.machine.beats

    @property
    def _rows_in_word(self) -> int:
        return 1 << (self.machine.beats - 1).bit_length()
