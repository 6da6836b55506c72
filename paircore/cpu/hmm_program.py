"""A traced program as C on firmware/hmm.h. It is eager: every product and sum is normalised."""

from collections.abc import Iterator, Sequence

from paircore.compiler import ir
from paircore.compiler.linear import Form, merge_sums
from paircore.cpu.c_program import block_source, noinline_source, pointer, routines_source
from paircore.cpu.hmm import COEFFICIENTS, MAX_GAIN, HmmFormat
from paircore.cpu.lower import MAX_OPERANDS, effect_of, form_of, live_operations
from paircore.cpu.plan import Address, Base, address_of

_WORD_LIMBS = 2 * COEFFICIENTS
_NORMALISING_COST = 5  # in additions of one element
_OUT = ("out", "out + PC_LIMBS")

_Function = tuple[int, tuple[str, ...]]  # the words that it reads or, in a block, keeps; its body


class HmmProgram:
    """Equal blocks share a function, as do equal kernels; each is known by its number."""

    def __init__(self, program: ir.Program) -> None:
        self.format = HmmFormat(program.curve.seed)
        self._beta = program.curve.beta
        self._constants = {ir.Constant((0, 0)): 0}
        self._kernels: dict[_Function, int] = {}
        self._blocks: dict[_Function, int] = {}
        self._routines = routines_source(program, _WORD_LIMBS, self._add)

    def c_source(self) -> Iterator[str]:
        yield from ('#include "hmm.h"', '#include "runtime.h"', "PC_GENERATED")
        yield "static const pc_limb pc_constants[] = {"
        yield from (f"    {self.format.literal(x)}," for c in self._constants for x in c.lanes)
        yield "};"
        for (operands, body), number in self._kernels.items():
            parameters = "".join(f", const pc_limb *x{i}" for i in range(operands))
            yield from noinline_source(f"kernel_{number}(pc_limb *restrict out{parameters})", body)
        for (words, body), number in self._blocks.items():
            yield from block_source(number, words * _WORD_LIMBS, body)
        yield from self._routines

    def _add(self, block: ir.Block, routine: ir.Routine) -> str:
        operations = _merged(live_operations(block))
        stores = [op for op in operations.values() if isinstance(op, ir.Store)]
        last_use = {value: index for index, op in operations.items() for value in ir.operands(op)}
        last_use |= {store.value: len(block.operations) for store in stores}
        at: dict[int, str] = {}
        slots: dict[int, int] = {}  # the temporary of each living value
        lines, words = [], 1

        def temporary(index: int) -> str:
            nonlocal words
            slots[index] = min(set(range(words + 1)) - set(slots.values()))
            words = max(words, slots[index] + 1)
            at[index] = pointer(Address(Base.TEMPORARIES, slots[index] * _WORD_LIMBS))
            return at[index]

        for index, operation in operations.items():
            operands = [at[value] for value in ir.operands(operation)]
            match operation:
                case ir.Load(place):
                    at[index] = home = pointer(address_of(place, routine, _WORD_LIMBS))
                    if any(store.value == index for store in stores):  # another may overwrite it
                        lines.append(self._call(_sum([ir.IDENTITY]), temporary(index), home))
                case ir.Constant():
                    number = self._constants.setdefault(operation, len(self._constants))
                    at[index] = pointer(Address(Base.CONSTANTS, number * _WORD_LIMBS))
                case ir.Linear(terms):
                    kernel = _sum([matrix for matrix, _ in terms])
                    lines.append(self._call(kernel, temporary(index), *operands))
                case ir.Product(shape, a, b):
                    kernel = 2, tuple(_product(shape, self._beta, square=a == b))
                    lines.append(self._call(kernel, temporary(index), *operands))
                case ir.Barrier():
                    lines.append(self._call(_sum([ir.IDENTITY]), temporary(index), *operands))
                case ir.Store():
                    pass
                case _:
                    effect = effect_of(operation)
                    if isinstance(operation, ir.Receive | ir.Select):
                        operands.insert(0, temporary(index))
                    arguments = ", ".join(["job", *operands, *map(str, effect.numbers)])
                    lines.append(f"{effect.name}({arguments});")
            for value in [value for value in slots if last_use.get(value, index) <= index]:
                del slots[value]
        for store in stores:
            home = pointer(address_of(store.place, routine, _WORD_LIMBS))
            lines.append(self._call(_sum([ir.IDENTITY]), home, at[store.value]))
        return f"block_{self._blocks.setdefault((words, tuple(lines)), len(self._blocks))}"

    def _call(self, kernel: _Function, *arguments: str) -> str:
        number = self._kernels.setdefault(kernel, len(self._kernels))
        return f"kernel_{number}({', '.join(arguments)});"


def _merged(operations: dict[int, ir.Operation]) -> dict[int, ir.Operation]:
    """With fewer, longer sums. Their terms are in a fixed order, so that more share a kernel."""
    forms = {i: form_of(op) for i, op in operations.items() if isinstance(op, ir.Linear)}
    others = {i: op for i, op in operations.items() if i not in forms}
    merge_sums(forms, {value for op in others.values() for value in ir.operands(op)}, _cost)
    sums = {
        index: ir.Linear(tuple(sorted((matrix, value) for value, matrix in form.items())))
        for index, form in forms.items()
    }
    return {index: sums.get(index) or others[index] for index in sorted({*sums, *others})}


def _cost(form: Form) -> float:
    lanes = [[abs(k) for m in form.values() for k in m[at : at + 2] if k] for at in (0, 2)]
    if len(form) > MAX_OPERANDS or max(map(sum, lanes)) > MAX_GAIN:
        return float("inf")
    return sum(len(lane) + _NORMALISING_COST * (sum(lane) > 1) for lane in lanes)


def _lanes(operand: int) -> tuple[str, str]:
    return f"x{operand}", f"x{operand} + PC_LIMBS"


def _sum(matrices: Sequence[ir.Matrix]) -> _Function:
    body = []
    for out, at in zip(_OUT, (0, 2), strict=True):
        rows = (zip(m[at : at + 2], _lanes(i), strict=True) for i, m in enumerate(matrices))
        body += _combination(out, *(term for row in rows for term in row))
    return len(matrices), tuple(body)


def _combination(out: str, *all_terms: tuple[int, str]) -> list[str]:
    terms = [(factor, x) for factor, x in all_terms if factor]
    gain = sum(abs(factor) for factor, _ in terms)
    assert gain <= MAX_GAIN
    if gain <= 1:
        sign, x = terms[0] if terms else (0, Base.CONSTANTS.value)
        return [f"pc_hmm_copy({out}, {sign}, {x});"]
    additions = (f"pc_hmm_add(&sum, {factor}, {x});" for factor, x in terms)
    steps = (
        "pc_hmm_sum sum;",
        "pc_hmm_clear(&sum);",
        *additions,
        f"pc_hmm_normalise({out}, &sum);",
    )
    return ["{", *(f"    {step}" for step in steps), "}"]


def _product(shape: ir.Shape, beta: int, *, square: bool) -> Iterator[str]:
    (a0, a1), (b0, b1), (re, im) = _lanes(0), _lanes(1), _OUT

    def times(out: str, x: str, y: str) -> str:
        return f"pc_hmm_product({out}, {x}, {y});"

    if shape is not ir.Shape.FP2:
        yield times(re, a0, b0)
        yield from [times(im, a1, b0)] if shape is ir.Shape.SCALE else _combination(im)
        return
    yield "pc_limb u[PC_LIMBS], v[PC_LIMBS], w[PC_LIMBS];"
    yield from _combination("u", (1, a0), (1, a1))
    yield from _combination("v", (1, b0), (beta if square else 1, b1))
    yield times("w", "u", "v")
    if square:
        yield times("u", a0, a1)
        yield from _combination(re, (1, "w"), (-1 - beta, "u"))
        yield from _combination(im, (2, "u"))
    else:
        yield from (times("u", a0, b0), times("v", a1, b1))
        yield from _combination(re, (1, "u"), (beta, "v"))
        yield from _combination(im, (1, "w"), (-1, "u"), (-1, "v"))
