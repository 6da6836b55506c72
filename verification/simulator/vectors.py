"""Numbers of any width, one in each lane, as LLVM instructions on vectors of 64-bit words."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from verification.simulator.layout import WORD_BITS

LANES = 8
VECTOR, MASK = f"<{LANES} x i64>", f"<{LANES} x i1>"
_ONES = (1 << WORD_BITS) - 1
_HALF = WORD_BITS // 2

Word = str | int  # an instruction's name, or a constant


class Number(NamedTuple):
    words: tuple[Word, ...]  # lowest first; bits past the width are zero
    width: int


class Instruction(NamedTuple):
    text: str
    operands: tuple[Word, ...]


def spelt(word: Word) -> str:
    return word if isinstance(word, str) else f"<{', '.join([f'i64 {word}'] * LANES)}>"


def constant(number: int, width: int) -> Number:
    return Number(tuple(number >> low & _ONES for low in range(0, width, WORD_BITS)), width)


class Vectors:
    """Equal instructions are made once."""

    def __init__(self) -> None:
        self.instructions: dict[str, Instruction] = {}
        self._names: dict[str, str] = {}

    def make(self, text: str, *operands: Word) -> str:
        """`text` has a {} for each operand."""
        text = text.format(*map(spelt, operands))
        name = self._names.setdefault(text, f"%v{len(self._names)}")
        self.instructions.setdefault(name, Instruction(text, operands))
        return name

    def word(self, operation: str, a: Word, b: Word) -> Word:
        if operation in ("and", "mul") and 0 in (a, b):
            return 0
        if b == (_ONES if operation == "and" else 0):
            return a
        if a == 0 and operation != "sub":
            return b if operation in ("or", "xor", "add") else 0
        return self.make(f"{operation} {VECTOR} {{}}, {{}}", a, b)

    def mask(self, a: Word, test: str = "ne", b: Word = 0) -> str:
        return self.make(f"icmp {test} {VECTOR} {{}}, {{}}", a, b)

    def test(self, a: Word, test: str, b: Word) -> Word:
        return self.make(f"zext {MASK} {{}} to {VECTOR}", self.mask(a, test, b))

    def pick(self, condition: Word, a: Word, b: Word) -> Word:
        text = f"select {MASK} {{}}, {VECTOR} {{}}, {VECTOR} {{}}"
        return a if a == b else self.make(text, self.mask(condition), a, b)

    def cut(self, words: Sequence[Word], width: int) -> Number:
        """The lowest bits of the words, which zeros follow."""
        masks = constant((1 << width) - 1, width).words
        padded = zip([*words, *[0] * len(masks)], masks, strict=False)
        return Number(tuple(self.word("and", word, mask) for word, mask in padded), width)

    def bits(self, a: Number, low: int, width: int) -> Number:
        skipped, shift = divmod(low, WORD_BITS)
        words = a.words[skipped:]
        if shift:
            words = tuple(
                self.word(
                    "or", self.word("lshr", w, shift), self.word("shl", up, WORD_BITS - shift)
                )
                for w, up in zip(words, (*words[1:], 0), strict=True)
            )
        return a if (low, width) == (0, a.width) else self.cut(words, width)

    def joined(self, parts: Iterable[tuple[int, Number]], width: int) -> Number:
        """From parts that do not overlap, each with its lowest bit's place."""
        words = list(constant(0, width).words)
        for low, part in parts:
            first, shift = divmod(low, WORD_BITS)
            for index, word in enumerate(part.words, first):
                words[index] = self.word("or", words[index], self.word("shl", word, shift))
                if shift and (index + 1) * WORD_BITS < low + part.width:
                    spilt = self.word("lshr", word, WORD_BITS - shift)
                    words[index + 1] = self.word("or", words[index + 1], spilt)
        return Number(tuple(words), width)

    def sign_extended(self, a: Number, width: int) -> Number:
        if width == a.width:
            return a
        spare = -a.width % WORD_BITS
        top = self.word("ashr", self.word("shl", a.words[-1], spare), spare)
        signs = [self.word("ashr", top, WORD_BITS - 1)] * (width // WORD_BITS)
        return self.cut([*a.words[:-1], top, *signs], width)

    def bitwise(self, operation: str, a: Number, b: Number) -> Number:
        pairs = zip(a.words, b.words, strict=True)
        return Number(tuple(self.word(operation, x, y) for x, y in pairs), a.width)

    def inverted(self, a: Number) -> Number:
        return self.bitwise("xor", a, constant((1 << a.width) - 1, a.width))

    def select(self, condition: Number, a: Number, b: Number) -> Number:
        pairs = zip(a.words, b.words, strict=True)
        return Number(tuple(self.pick(condition.words[0], x, y) for x, y in pairs), a.width)

    def any(self, a: Number) -> Number:
        return a if a.width == 1 else Number((self.test(self._folded("or", a), "ne", 0),), 1)

    def parity(self, a: Number) -> Number:
        count = f"call {VECTOR} @llvm.ctpop.v{LANES}i64({VECTOR} {{}})"
        return self.cut([self.make(count, self._folded("xor", a))], 1)

    def less(self, a: Number, b: Number) -> Number:
        """As unsigned numbers."""
        return Number((self._chain("sub", a.words, b.words)[-1],), 1)

    def sum(self, operation: str, a: Number, b: Number) -> Number:
        """`add` or `sub`, modulo 2^width."""
        return self.cut(self._chain(operation, a.words, b.words), a.width)

    def product(self, a: Number, b: Number) -> Number:
        """Modulo 2^width."""
        total: Sequence[Word] = [0] * len(a.words)
        for index, factor in enumerate(b.words):
            lows = [0] * index + [self.word("mul", word, factor) for word in a.words]
            highs = [0] * (index + 1) + [self._high(word, factor) for word in a.words]
            total = self._chain("add", self._chain("add", total, lows), highs)
        return self.cut(total, a.width)

    def _folded(self, operation: str, a: Number) -> Word:
        return reduce(lambda x, y: self.word(operation, x, y), a.words)

    def _chain(self, operation: str, a: Sequence[Word], b: Sequence[Word]) -> list[Word]:
        """The words of a sum or a difference, and then its carry or borrow."""
        words: list[Word] = []
        carry: Word = 0
        for word, other in zip(a, b, strict=False):
            terms, carry = (term for term in (other, carry) if term != 0), 0
            for term in terms:
                before, word = word, self.word(operation, word, term)
                wrapped = self.test(word if operation == "add" else before, "ult", term)
                carry = self.word("or", carry, wrapped)
            words.append(word)
        return [*words, carry]

    def _high(self, a: Word, b: Word) -> Word:
        """The upper word of a product, from the four products of its halves."""

        def halves(word: Word) -> tuple[Word, Word]:
            return self.word("and", word, (1 << _HALF) - 1), self.word("lshr", word, _HALF)

        def plus(x: Word, y: Word, addend: Word) -> tuple[Word, Word]:
            return halves(self.word("add", self.word("mul", x, y), addend))

        (a0, a1), (b0, b1) = halves(a), halves(b)
        middle, first = plus(a1, b0, plus(a0, b0, 0)[1])
        carries = self.word("add", first, plus(a0, b1, middle)[1])
        return self.word("add", self.word("mul", a1, b1), carries)
