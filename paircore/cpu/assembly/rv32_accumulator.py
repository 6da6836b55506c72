"""RV32IM routines on one long accumulator, which stays in registers from each to the next.

With no carry flag, a limb's product takes eight instructions, and a limb's sum six. Unrolled
kernels would stream through VexRiscv's 4 KB instruction cache at a third of their speed, so all
kernels call these routines. On 12 limbs they fill about two thirds of that cache.

A routine may overwrite any register, and the word at the stack pointer.
"""

from collections.abc import Iterator, Sequence

from paircore.cpu.assembly.rv32_schedule import scheduled
from paircore.cpu.assembly.writer import Writer
from paircore.cpu.prime import Prime

POINTER, FACTOR_POINTER, OUT_POINTER, FACTOR, TOP = "a0", "a1", "a2", "a3", "a4"
_LOW, _HIGH = "a5", "a6"
_CARRY, _ROWS = FACTOR_POINTER, OUT_POINTER  # but for `multiply`, which carries in TOP
_FREE = ("a7", *(f"t{n}" for n in range(7)), *(f"s{n}" for n in range(12)))

MAX_LIMBS = len(_FREE)


class Accumulator:
    """It has a prime's limbs, and a signed one above them in TOP. Operands are at POINTER."""

    def __init__(self, prime: Prime) -> None:
        self._prime = prime
        self._limbs, self._spare = _FREE[: prime.limbs], _FREE[prime.limbs :]

    def write(self, emit: Writer) -> None:
        """A routine whose name ends in `_signed` also takes its operand's top limb."""
        above = f"{4 * self._prime.limbs}({POINTER})"
        for name, first, body in (
            ("load", [f"lw {TOP}, {above}"], self._transfer("lw")),
            ("store", [f"sw {TOP}, {above}"], self._transfer("sw")),
            ("add", [f"lw {FACTOR}, {above}"], self._add()),
            ("subtract", [f"lw {FACTOR}, {above}"], self._subtract()),
        ):
            with emit.function(f"{name}_signed"):
                emit(*first)
                if name in ("add", "subtract"):
                    emit(f"{name[:3]} {TOP}, {TOP}, {FACTOR}")
                emit(f"{name}:", *scheduled([*body]), "ret")
        for name, body in (("double", self._double()), ("scale", self._scale())):
            with emit.function(name):
                emit(*scheduled([*body]), "ret")
        for name, write in (
            ("fold", self._fold),
            ("multiply", self._multiply),
            ("reduce", self._reduce),
        ):
            with emit.function(name):
                emit(*write(), "ret")

    def constants(self) -> dict[str, list[int]]:
        prime = self._prime
        return {
            ".Lprime": [prime.minus_inverse, *prime.split(prime.p)],
            ".Lminus_prime": prime.split(-prime.p),
        }

    def clear(self) -> list[str]:
        return [f"li {limb}, 0" for limb in (*self._limbs, TOP)]

    def _transfer(self, mnemonic: str) -> Iterator[str]:
        return (f"{mnemonic} {limb}, {4 * i}({POINTER})" for i, limb in enumerate(self._limbs))

    def _add(self) -> Iterator[str]:
        for i, limb in enumerate(self._limbs):
            x = (_LOW, _HIGH)[i % 2]
            yield f"lw {x}, {4 * i}({POINTER})"
            yield f"add {limb}, {limb}, {x}"
            yield f"sltu {x if i else _CARRY}, {limb}, {x}"
            if i:
                yield f"add {limb}, {limb}, {_CARRY}"
                yield f"sltu {_CARRY}, {limb}, {_CARRY}"
                yield f"or {_CARRY}, {_CARRY}, {x}"
        yield f"add {TOP}, {TOP}, {_CARRY}"

    def _subtract(self) -> Iterator[str]:
        for i, limb in enumerate(self._limbs):
            x = (_LOW, _HIGH)[i % 2]
            yield f"lw {x}, {4 * i}({POINTER})"
            if i:
                yield f"sltu {FACTOR}, {limb}, {_CARRY}"
                yield f"sub {limb}, {limb}, {_CARRY}"
            yield f"sltu {_CARRY}, {limb}, {x}"
            yield f"sub {limb}, {limb}, {x}"
            if i:
                yield f"or {_CARRY}, {_CARRY}, {FACTOR}"
        yield f"sub {TOP}, {TOP}, {_CARRY}"

    def _double(self) -> Iterator[str]:
        limbs = (*self._limbs, TOP)
        for i in reversed(range(len(limbs))):
            yield f"add {limbs[i]}, {limbs[i]}, {limbs[i]}"
            if i:
                yield f"sltz {_CARRY}, {limbs[i - 1]}"
                yield f"or {limbs[i]}, {limbs[i]}, {_CARRY}"

    def _scale(self) -> Iterator[str]:
        """By FACTOR, which is positive."""
        yield f"mul {TOP}, {TOP}, {FACTOR}"
        yield from _first_row(self._limbs, self._limbs, _CARRY)
        yield f"add {TOP}, {TOP}, {_CARRY}"

    def _fold(self) -> list[str]:
        """As pc_fold does. It leaves no top limb."""
        prime, limbs = self._prime, (*self._limbs, TOP)
        index, shift = divmod(prime.fold_drop, 32)
        lines = [f"srli {FACTOR}, {limbs[index]}, {shift}"]
        if shift:
            lines += [f"slli {_LOW}, {limbs[index + 1]}, {32 - shift}"]
            lines += [f"or {FACTOR}, {FACTOR}, {_LOW}"]
        lines += [f"li {_ROWS}, {prime.fold_reciprocal:#x}", f"mulhu {FACTOR}, {FACTOR}, {_ROWS}"]
        lines += [f"srli {FACTOR}, {FACTOR}, {prime.fold_shift - 32}"]
        lines += [f"lla {POINTER}, .Lminus_prime"]
        operand = [f"{4 * i}({POINTER})" for i in range(prime.limbs)]
        lines += _row(self._limbs[:-1], self._limbs[:-1], operand[:-1], _CARRY)
        last = self._limbs[-1]
        lines += [f"lw {_ROWS}, {operand[-1]}", f"mul {_ROWS}, {_ROWS}, {FACTOR}"]
        lines += [f"add {last}, {last}, {_CARRY}", f"add {last}, {last}, {_ROWS}"]
        return scheduled(lines)

    def _multiply(self) -> Iterator[str]:
        """The operand times the one at FACTOR_POINTER. The low half goes to OUT_POINTER."""
        limbs, n = self._limbs, self._prime.limbs
        loads, operand = self._held(n)
        shifted = (_LOW, *limbs[:-1])
        first = [f"lw {FACTOR}, 0({FACTOR_POINTER})", *loads]
        first += [f"addi {_LOW}, {FACTOR_POINTER}, {4 * (n - 1)}", f"sw {_LOW}, 0(sp)"]
        first += [*_first_row(shifted, operand, TOP), f"sw {_LOW}, 0({OUT_POINTER})"]
        yield from scheduled([*first, f"mv {limbs[-1]}, {TOP}"])

        row = [f"lw {FACTOR}, 4({FACTOR_POINTER})", f"addi {FACTOR_POINTER}, {FACTOR_POINTER}, 4"]
        row += [f"addi {OUT_POINTER}, {OUT_POINTER}, 4"]
        row += [*_row(limbs[:1], limbs[:1], operand[:1], TOP), f"sw {limbs[0]}, 0({OUT_POINTER})"]
        row += _row(limbs[:-1], limbs[1:], operand[1:], TOP, carried=True, into=limbs[-1])
        row.insert(-3, f"lw {_HIGH}, 0(sp)")
        yield from ("1:", *scheduled(row), f"bne {FACTOR_POINTER}, {_HIGH}, 1b")

    def _reduce(self) -> Iterator[str]:
        """As pc_reduce does. It clears TOP."""
        limbs, n = self._limbs, self._prime.limbs
        loads, (inverse, lowest, *others) = self._held(n + 1)
        yield from (f"lla {POINTER}, .Lprime", *loads, f"li {_ROWS}, {n}")
        row = [*_product("mul", FACTOR, inverse, limbs[0]), *_product("mulhu", _CARRY, lowest)]
        # The lowest limb becomes 0, so it carries unless it is 0 already.
        row += [f"snez {limbs[0]}, {limbs[0]}", f"add {_CARRY}, {_CARRY}, {limbs[0]}"]
        row += _row(limbs[:-1], limbs[1:], others, _CARRY, carried=True)
        row += [f"add {limbs[-1]}, {_CARRY}, {TOP}", f"li {TOP}, 0", f"addi {_ROWS}, {_ROWS}, -1"]
        yield from ("1:", *scheduled(row), f"bnez {_ROWS}, 1b")

    def _held(self, count: int) -> tuple[list[str], list[str]]:
        """Loads an operand's limbs into the spare registers, and says where each limb then is."""
        places = [f"{4 * i}({POINTER})" for i in range(count)]
        loads = [f"lw {spare}, {place}" for spare, place in zip(self._spare, places, strict=False)]
        return loads, [*self._spare[:count], *places[len(self._spare) :]]


def _fetched(limb: str, register: str) -> tuple[list[str], str]:
    """A limb is in a register, or else comes from memory through this one."""
    return ([f"lw {register}, {limb}"], register) if "(" in limb else ([], limb)


def _product(half: str, out: str, limb: str, factor: str = FACTOR) -> list[str]:
    loads, x = _fetched(limb, out)
    return [*loads, f"{half} {out}, {x}, {factor}"]


def _first_row(outs: Sequence[str], operand: Sequence[str], carry: str) -> Iterator[str]:
    """outs = operand * FACTOR, with the limb above them in `carry`."""
    for i, (out, limb) in enumerate(zip(outs, operand, strict=True)):
        loads, x = _fetched(limb, out)
        yield from (*loads, f"mulhu {_HIGH if i else carry}, {x}, {FACTOR}")
        yield f"mul {out}, {x}, {FACTOR}"
        if i:
            yield from (f"add {out}, {out}, {carry}", f"sltu {carry}, {out}, {carry}")
            yield f"add {carry}, {carry}, {_HIGH}"


def _row(
    outs: Sequence[str],
    sums: Sequence[str],
    operand: Sequence[str],
    carry: str,
    *,
    carried: bool = False,
    into: str | None = None,
) -> list[str]:
    """outs = sums + operand * FACTOR, plus `carry` if `carried`. The last carry goes `into`."""
    lines = []
    for i, (out, total, limb) in enumerate(zip(outs, sums, operand, strict=True)):
        has_carry = carried or i > 0
        loads, x = _fetched(limb, _HIGH)
        lines += [*loads, f"mul {_LOW}, {x}, {FACTOR}"]
        lines += [f"mulhu {_HIGH if has_carry else carry}, {x}, {FACTOR}"]
        if has_carry:
            lines += [f"add {total}, {total}, {carry}", f"sltu {carry}, {total}, {carry}"]
            lines += [f"add {carry}, {carry}, {_HIGH}"]
        lines += [f"add {out}, {total}, {_LOW}", f"sltu {_LOW}, {out}, {_LOW}"]
        lines += [f"add {into if into and i == len(outs) - 1 else carry}, {carry}, {_LOW}"]
    return lines
