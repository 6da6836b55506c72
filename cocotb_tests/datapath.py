"""Feeds the adder and the multiplier as fast as the machine description allows."""

from dataclasses import dataclass
from itertools import count

from pins import MACHINE, SLICE_BITS, SLICES, cycle, pack, reset, signed_fields, slice_of, word_of

from paircore.compiler.image import Word
from paircore.machine.bits import Bounds, scaled
from paircore.machine.isa import TERM_BITS, Opcode, ProductMode, SumMode, Term
from tests.support.operands import Residues, is_within, product_of, residues, sum_of

ARITHMETIC, PORTS = MACHINE.arithmetic, MACHINE.profile.read_ports
ADDER, MULTIPLIER = MACHINE.unit_of[Opcode.ADD], MACHINE.unit_of[Opcode.MUL]
_NO_UNIT = {"to_adder": 0, "to_multiplier": 0}


@dataclass(frozen=True)
class _Result:
    value: Residues
    loose_bounds: Bounds | None = None  # of a product


class Timetable:
    """The operands that are read in each step, and the result that is written."""

    def __init__(self) -> None:
        self._reads: dict[int, tuple[dict[str, int], list[Word]]] = {}
        self._writes: dict[int, _Result] = {}
        self._now = self._multiplier_free = 0

    def add(self, parts: list[tuple[Term, Word]]) -> None:
        for start in range(0, len(parts), 2):
            mode = SumMode.CHAIN * (start > 0) | SumMode.HOLD * (start + 2 < len(parts))
            step = self._read(parts[start : start + 2], to_adder=1, opcode=Opcode.ADD, mode=mode)
        value = sum_of(MACHINE, [(term, residues(MACHINE, word)) for term, word in parts])
        self._writes[step + ADDER.latency] = _Result(value)

    def multiply(self, opcode: Opcode, mode: int, a: Word, b: Word) -> None:
        words = [a] if mode & ProductMode.SAME else [a, b]
        self._now = max(self._now, self._multiplier_free - MULTIPLIER.lead)
        step = self._read([(Term(), w) for w in words], to_multiplier=1, opcode=opcode, mode=mode)
        start = max(step, self._multiplier_free)
        self._multiplier_free = start + MULTIPLIER.occupancy(opcode)
        value = product_of(MACHINE, opcode, mode, *(residues(MACHINE, words[i]) for i in (0, -1)))
        one = ARITHMETIC.product_bounds(ARITHMETIC.x_bounds, ARITHMETIC.y_bounds)
        result = _Result(value, scaled(one, 2 if opcode is Opcode.MUL else 1))
        self._writes[start + MULTIPLIER.delay(opcode)] = result

    def pause(self, steps: int) -> None:
        self._now += steps

    def _read(self, parts: list[tuple[Term, Word]], **tag: int) -> int:
        taken = self._writes if MACHINE.profile.shared_port else {}
        for start in range(0, len(parts), PORTS):
            step = next(step for step in count(self._now) if step not in taken)
            terms, words = zip(*parts[start : start + PORTS], strict=True)
            pins = {"first": start == 0, "last": start + PORTS >= len(parts)}
            pins["terms"] = pack(map(Term.encode, terms), TERM_BITS)
            self._reads[step], self._now = (_NO_UNIT | tag | pins, words), step + 1
        return step

    async def check(self, dut) -> None:
        """Each result is right modulo p, within its bounds, and on time."""
        await reset(dut)
        arriving = _NO_UNIT  # operands are a cycle behind their read
        slices = []
        for step in range(max(self._writes) + 2):
            result = self._writes.get(step + MACHINE.profile.deep_pipeline)  # in the normaliser
            is_product = bool(result and result.loose_bounds)
            for index in SLICES:
                await cycle(dut, slice=index, from_multiplier=is_product, **arriving)
                tag, words = self._reads.get(step, (_NO_UNIT, []))
                operands = pack((slice_of(word, index) for word in words), SLICE_BITS)
                arriving = tag | {"operand_slice": index, "operands": operands}
                slices.append(int(dut.stored.value))
                if is_product:
                    check_word(_loose(dut.product), result.value, result.loose_bounds, step)
        for step, result in self._writes.items():
            stored = slices[1 + step * len(SLICES) :][: len(SLICES)]  # each follows its write
            check_word(word_of(stored), result.value, ARITHMETIC.stored_bounds, step)


def _loose(signal) -> Word:
    size = ARITHMETIC.coefficients
    fields = signed_fields(int(signal.value), len(signal) // (2 * size), 2 * size)
    return tuple(fields[:size]), tuple(fields[size:])


def check_word(word: Word, value: Residues, bounds: Bounds, step: int) -> None:
    assert residues(MACHINE, word) == value, f"step {step}"
    assert is_within(word, bounds), f"step {step}"
