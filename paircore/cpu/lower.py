"""From a block's operations to calls of kernels, on values that are not yet placed."""

from dataclasses import dataclass

from paircore.compiler import ir
from paircore.compiler.linear import Form, merge_sums
from paircore.cpu.kernels import (
    MAX_GAIN,
    Built,
    Need,
    Number,
    Word,
    mapped,
    operand_limit,
    product_kernel,
    stored_word,
    sum_kernel,
)
from paircore.cpu.prime import Prime
from paircore.cpu.reductions import fewest_reductions
from paircore.cpu.steps import Kernel
from paircore.errors import InputError

MAX_OPERANDS = 5
_CALL_COST = 6  # like all costs here, in additions of one part
_SCALING_COST = 2


@dataclass(frozen=True)
class Temporary:
    value: int
    limbs: int


Slot = ir.Location | ir.Constant | Temporary


@dataclass(frozen=True)
class Effect:
    """A function of firmware/runtime.h. It takes the job, then stored words, then `numbers`."""

    name: str
    numbers: tuple[int, ...] = ()


@dataclass(frozen=True)
class Call:
    function: Kernel | Effect
    out: Temporary | None
    operands: tuple[Slot, ...]


@dataclass(frozen=True)
class _Held:
    slot: Slot
    word: Word


def lower(
    block: ir.Block, prime: Prime, beta: int
) -> tuple[list[Call], dict[ir.Location, Temporary]]:
    """Returns the calls, and what each place must hold after them."""
    operations = live_operations(block)
    needs = _needs(operations)
    forms = {i: form_of(op) for i, op in operations.items() if isinstance(op, ir.Linear)}
    products = [i for i, op in operations.items() if isinstance(op, ir.Product)]
    reduced, wide = fewest_reductions(products, forms, needs)
    needs = dict.fromkeys(reduced, Need.REDUCED) | needs
    # Under another key, a reduced sum has no users that it could be merged into.
    forms = {~i if i in reduced else i: form for i, form in forms.items()}
    merge_sums(forms, {*needs, *(~i for i in reduced)}, lambda form: _cost(form, wide))
    forms = {max(i, ~i): form for i, form in forms.items()}

    lowering = _Lowering(prime, beta, forms, needs)
    for index in _order(operations, forms):
        lowering.add(index, operations[index])
    return lowering.calls, lowering.stores


def live_operations(block: ir.Block) -> dict[int, ir.Operation]:
    wanted: set[int] = set()
    for index, operation in reversed(list(enumerate(block.operations))):
        pure = isinstance(operation, ir.Load | ir.Constant | ir.Linear | ir.Product | ir.Select)
        if index in wanted or not pure:
            wanted |= {index, *ir.operands(operation)}
    return {index: block.operations[index] for index in sorted(wanted)}


def _needs(operations: dict[int, ir.Operation]) -> dict[int, Need]:
    needs: dict[int, Need] = {}
    for operation in operations.values():
        if not isinstance(operation, ir.Linear):
            need = Need.OPERAND if isinstance(operation, ir.Product) else Need.STORED
            needs |= {value: max(need, needs.get(value, need)) for value in ir.operands(operation)}
    return needs


def form_of(linear: ir.Linear) -> Form:
    form: Form = {}
    for (a, b, c, d), value in linear.terms:
        w, x, y, z = form.get(value, (0, 0, 0, 0))
        form[value] = (a + w, b + x, c + y, d + z)
    return form


def _cost(form: Form, wide: set[int]) -> float:
    gain = max(sum(abs(m[at]) + abs(m[at + 1]) for m in form.values()) for at in (0, 2))
    if len(form) > MAX_OPERANDS or gain > MAX_GAIN:
        return float("inf")
    cost = _CALL_COST
    for half in (form.values(), [matrix for value, matrix in form.items() if value in wide]):
        for lane in (0, 2):
            factors = [abs(k) for matrix in half for k in matrix[lane : lane + 2] if k]
            cost += len(factors) + bool(factors) + _SCALING_COST * len(set(factors) - {1})
    return cost


def _order(operations: dict[int, ir.Operation], forms: dict[int, Form]) -> list[int]:
    """What is only stored comes last, when the old value of its place has been read."""
    read = {value for form in forms.values() for value in form}
    for operation in operations.values():
        if not isinstance(operation, ir.Linear | ir.Store):
            read.update(ir.operands(operation))

    def is_late(index: int) -> bool:
        movable = isinstance(operations[index], ir.Linear | ir.Product | ir.Store)
        return movable and index not in read

    kept = (i for i, op in operations.items() if i in forms or not isinstance(op, ir.Linear))
    return sorted(kept, key=is_late)


class _Lowering:
    def __init__(
        self, prime: Prime, beta: int, forms: dict[int, Form], needs: dict[int, Need]
    ) -> None:
        self._prime, self._beta, self._forms, self._needs = prime, beta, forms, needs
        self._held: dict[int, _Held] = {}
        self.calls: list[Call] = []
        self.stores: dict[ir.Location, Temporary] = {}

    def add(self, index: int, operation: ir.Operation) -> None:
        prime, need = self._prime, self._needs.get(index, Need.ANY)
        match operation:
            case ir.Load(place):
                self._held[index] = _Held(place, stored_word(prime))
            case ir.Constant(lanes):
                both = zip(stored_word(prime), lanes, strict=True)
                lower, upper = (number if lane else Number() for number, lane in both)
                self._held[index] = _Held(operation, (lower, upper))
            case ir.Linear():
                self._sum(index, self._forms[index], need)
            case ir.Product(shape, a, b):
                operands = [self._held[value] for value in dict.fromkeys((a, b))]
                words = [operand.word for operand in operands]
                self._call(index, product_kernel(prime, self._beta, shape, words, need), operands)
            case ir.Barrier(value):
                self._call(index, copying(self._prime), [self._held[value]])
            case ir.Store(place, value):
                self._store(index, place, value)
            case _:
                self._effect(index, operation)

    def _sum(self, index: int, form: Form, need: Need) -> None:
        # In a fixed order, more sums share a kernel.
        terms = sorted(((m, self._held[value]) for value, m in form.items()), key=lambda t: t[0])
        words = [(matrix, held.word) for matrix, held in terms]
        limit = operand_limit(self._prime) * self._prime.radix
        view = mapped(words)
        in_place = all(not lane.high or (lane.plain and lane.most <= limit) for lane in view)
        if len(terms) == 1 and need < Need.STORED and in_place:
            self._held[index] = _Held(terms[0][1].slot, view)
        else:
            self._call(index, sum_kernel(self._prime, words, need), [held for _, held in terms])

    def _call(self, index: int, built: Built, operands: list[_Held]) -> Temporary:
        out = Temporary(index, built.limbs)
        self.calls.append(Call(built.kernel, out, tuple(held.slot for held in operands)))
        self._held[index] = _Held(out, built.word)
        return out

    def _store(self, index: int, place: ir.Location, value: int) -> None:
        held = self._held[value]
        if isinstance(held.slot, Temporary):
            self.stores[place] = held.slot
        elif held.slot != place:
            self.stores[place] = self._call(index, copying(self._prime), [held])

    def _effect(self, index: int, operation: ir.Operation) -> None:
        out = None
        if isinstance(operation, ir.Receive | ir.Select):
            out = Temporary(index, 2 * self._prime.limbs)
            self._held[index] = _Held(out, stored_word(self._prime))
        operands = tuple(self._held[value].slot for value in ir.operands(operation))
        self.calls.append(Call(effect_of(operation), out, operands))


_EFFECTS = {
    ir.Receive: "pc_receive",
    ir.Send: "pc_send",
    ir.ReceiveFlag: "pc_receive_flag",
    ir.TestZero: "pc_test_zero",
    ir.TestOdd: "pc_test_odd",
    ir.Select: "pc_select",
    ir.Require: "pc_require",
}


def effect_of(operation: ir.Operation) -> Effect:
    if isinstance(operation, ir.Random):
        raise InputError("random() needs an entropy port, and a CPU's build has none")
    numbers = (operation.zero, operation.fault) if isinstance(operation, ir.Require) else ()
    return Effect(_EFFECTS[type(operation)], tuple(map(int, numbers)))


def copying(prime: Prime) -> Built:
    return sum_kernel(prime, [(ir.IDENTITY, stored_word(prime))], Need.STORED)
