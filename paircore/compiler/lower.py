"""From a block's operations to the core's actions."""

from typing import assert_never

from paircore.compiler import ir
from paircore.compiler.actions import Action, Argument, Limb, MayAlias, in_dependency_order
from paircore.compiler.inversion import Inverse
from paircore.compiler.linear import Form, issue_slots, merge_sums, small_factors, terms_of
from paircore.errors import InputError
from paircore.machine import Machine
from paircore.machine.isa import AdjustMode, Fault, FlagMode, Opcode, ProductMode, RequireMode, Term

_ZERO = ir.Constant((0, 0))


def lower(
    block: ir.Block, machine: Machine, may_alias: MayAlias, *, literal: bool = False
) -> list[Action]:
    """Actions in a valid order, close to that of the source.

    A `literal` lowering keeps the source's own order and sums: slower, but in fewer registers.
    """
    lowering = _Lowering(block, machine, literal=literal)
    for index, operation in enumerate(block.operations):
        lowering.add(index, operation)
    actions = lowering.finish()
    _place_results(actions, lowering.stores, may_alias)
    return in_dependency_order(actions)


class _Lowering:
    """Values keep their numbers from the block; sums stay open as forms until `finish`."""

    def __init__(self, block: ir.Block, machine: Machine, *, literal: bool) -> None:
        self._operations = block.operations
        self._machine, self._literal = machine, literal
        self._field = machine.curve.field
        unscale = pow(machine.arithmetic.montgomery_factor, -1, self._field.p)
        self._unscale = ir.Constant((unscale, 0))
        self._values: dict[int, Argument] = {}
        self._forms: dict[int, Form] = {}
        self._needed: set[int] = set()
        self._effects: list[Action] = []  # in order: they share the IO buffer and the flag
        self._in_source_order: list[Action] = []
        self._next_value = len(block.operations)
        self.stores: list[tuple[ir.Location, Argument]] = []

    def add(self, index: int, operation: ir.Operation) -> None:
        match operation:
            case Inverse(place, starts, ends):
                if starts:
                    self._to_integer(Action(Opcode.MULFP, [self._unscale, place]))
                    self._effect(Action(Opcode.INVERT))
                if ends:
                    self._from_limbs(index)
            case ir.Load(place):
                self._values[index] = place
            case ir.Constant():
                self._values[index] = operation
            case ir.Store(place, value):
                self.stores.append((place, self._read(value)))
            case ir.Linear(terms):
                form: Form = {}
                for matrix, value in terms:
                    repeated = value in form
                    form[self._sum({value: ir.IDENTITY}) if repeated else value] = matrix
                self._sum(small_factors(form, self._sum), index)
            case ir.Product():
                self._number(self._product(operation), index)
            case ir.Select(if_set, if_clear):
                sources = [self._read(if_set), self._read(if_clear)]
                self._values[index] = self._effect(Action(Opcode.SELECT, sources, [Term(1)] * 2))
            case ir.Receive():
                self._effect(Action(Opcode.RECEIVE))
                self._from_limbs(index)
            case ir.Random():
                if not self._machine.profile.hardened:
                    raise InputError("random() needs an entropy port; use --profile hardened")
                self._effect(Action(Opcode.RANDOM))
                self._from_limbs(index)
            case ir.Barrier(value):
                self._values[index] = self._read(value)
            case ir.ReceiveFlag():
                self._effect(Action(Opcode.GETFLAG))
            case ir.Send(value):
                plain = self._fp_product(Opcode.MULFP, self._unscale, value)
                if self._machine.profile.hardened:
                    self._require_same(plain, value)
                self._to_integer(plain)
                self._effect(Action(Opcode.SEND))
            case ir.TestZero(value):
                self._to_integer(self._read(value))
                self._effect(Action(Opcode.TEST))
            case ir.TestOdd(value):
                self._to_integer(self._fp_product(Opcode.MULFP, self._unscale, value))
                self._effect(Action(Opcode.TEST, mode=FlagMode.ODD))
            case ir.Require(value, zero, fault):
                self._to_integer(self._read(value))
                mode = 0 if zero else RequireMode.NONZERO
                self._effect(Action(Opcode.REQUIRE, mode=mode, count=fault))
            case _:
                assert_never(operation)

    def finish(self) -> list[Action]:
        ports = self._machine.profile.read_ports
        if not self._literal:
            merge_sums(self._forms, self._needed, lambda form: issue_slots(form, ports))
        for value, form in self._forms.items():
            action = self._values[value]
            assert isinstance(action, Action)
            pairs = [(self._values[v], term) for v, m in form.items() for term in terms_of(m)]
            action.sources = [source for source, _ in pairs] or [_ZERO]
            action.terms = [term for _, term in pairs] or [Term()]
        results = [source for _, source in self.stores if isinstance(source, Action)]
        live = set(in_dependency_order(self._effects + results))
        in_source_order = [action for action in self._in_source_order if action in live]
        if self._literal:
            return in_dependency_order(in_source_order)
        multiplications = [action for action in in_source_order if action.opcode is not Opcode.ADD]
        return in_dependency_order(self._effects + multiplications + results)

    def _read(self, value: int) -> Argument:
        self._needed.add(value)
        return self._values[value]

    def _number(self, action: Action, index: int | None = None) -> int:
        if index is None:
            index, self._next_value = self._next_value, self._next_value + 1
        self._values[index] = action
        self._in_source_order.append(action)
        return index

    def _sum(self, form: Form, index: int | None = None) -> int:
        index = self._number(Action(Opcode.ADD), index)
        self._forms[index] = form
        return index

    def _effect(self, action: Action) -> Action:
        action.after = self._effects[-1:]
        self._effects.append(action)
        self._in_source_order.append(action)
        return action

    def _lane_of(self, value: int) -> tuple[int, ir.Matrix]:
        """The multiplier picks lanes itself, so extracting one needs no instruction."""
        match self._operations[value]:
            case ir.Linear(((matrix, word),)) if matrix in (ir.LOWER_LANE, ir.UPPER_LANE):
                return word, matrix
        return value, ir.LOWER_LANE

    def _fp_product(self, opcode: Opcode, a: Argument, b: int) -> Action:
        word, lane = self._lane_of(b)
        mode = ProductMode.UPPER if lane == ir.UPPER_LANE else 0
        if self._read(word) == a:
            return Action(opcode, [a], mode=mode | ProductMode.SAME)
        return Action(opcode, [a, self._read(word)], mode=mode)

    def _product(self, product: ir.Product) -> Action:
        a, b = product.a, product.b
        if product.shape is ir.Shape.SCALE:
            return self._fp_product(Opcode.SCALE, self._read(a), b)
        if product.shape is ir.Shape.FP:
            word, lane = self._lane_of(a)
            return self._fp_product(Opcode.MULFP, self._read(word if lane[0] else a), b)
        if a != b:
            return Action(Opcode.MUL, [self._read(a), self._read(b)])
        opcode = Opcode.SQUARE if self._field.beta == -1 else Opcode.MUL
        return Action(opcode, [self._read(a)], mode=ProductMode.SAME)

    def _from_limbs(self, index: int) -> None:
        """Each limb times its weight, which also carries the Montgomery factor."""
        arithmetic = self._machine.arithmetic
        form: Form = {}
        for i in range(arithmetic.limbs):
            if self._literal and len(form) > 1:  # two registers, however many limbs there are
                form = {self._sum(form): ir.IDENTITY}
            weight = (arithmetic.montgomery_factor << i * arithmetic.limb_bits) % self._field.p
            part = self._effect(Action(Opcode.MULFP, [ir.Constant((weight, 0)), Limb(i)]))
            form[self._number(part)] = ir.IDENTITY
        self._sum(form, index)

    def _require_same(self, plain: Action, value: int) -> None:
        """Scales a number back, since no check of the program's own covers its last product."""
        scale = ir.Constant((self._machine.arithmetic.montgomery_factor % self._field.p, 0))
        self._number(plain)
        back = self._number(Action(Opcode.MULFP, [scale, plain]))
        self._to_integer(self._read(self._sum({back: ir.IDENTITY, value: (-1, 0, 0, 0)})))
        self._effect(Action(Opcode.REQUIRE, count=Fault.ALERT))

    def _to_integer(self, source: Argument) -> None:
        """Leaves the lower lane's representative in [0, p) in the IO buffer."""
        arithmetic = self._machine.arithmetic
        for coefficient in reversed(range(arithmetic.coefficients)):
            self._effect(Action(Opcode.HORNER, [source], count=coefficient))
        for _ in range(arithmetic.value(arithmetic.stored_bounds) // self._field.p):
            self._effect(Action(Opcode.ADJUST, mode=AdjustMode.BOTH_WAYS))
        self._effect(Action(Opcode.ADJUST))


def _place_results(
    actions: list[Action], stores: list[tuple[ir.Location, Argument]], may_alias: MayAlias
) -> None:
    """Sends each result straight to its place, once all who want the old word have read it."""
    writers = []
    for place, source in stores:
        if source == place:
            continue
        if not isinstance(source, Action) or source.place:
            source = Action(Opcode.ADD, [source], [Term(1)])
            actions.append(source)
        source.place = place
        writers.append(source)
    for writer in writers:
        assert writer.place
        readers = [
            action
            for action in actions
            if action is not writer
            and any(
                isinstance(s, ir.Location) and may_alias(s, writer.place) for s in action.sources
            )
        ]
        if writer in in_dependency_order(readers):
            actions.append(
                Action(Opcode.ADD, [writer], [Term(1)], place=writer.place, after=readers)
            )
            writer.place = None
        else:
            writer.after = writer.after + readers
