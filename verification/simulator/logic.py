"""The value of any nets, from the flip-flops, memories and ports. An undefined bit is 0."""

from collections.abc import Iterator

from paircore.errors import ToolError
from verification.simulator.layout import Layout, Place
from verification.simulator.netlist import FLIP_FLOP, INPUT, MEMORY, Cell, Netlist, Nets
from verification.simulator.vectors import LANES, MASK, VECTOR, Number, Vectors, Word, constant

_BITWISE = ("$and", "$or", "$xor")
_POINTERS = f"<{LANES} x ptr>"


class Logic(Vectors):
    """Flip-flops are read from `%old`, ports from `%new`, and memories from each lane's `%states`.

    A bitwise cell is computed only in the slices that its readers take, so that a wide bus falls
    apart into its fields.
    """

    def __init__(self, netlist: Netlist, layout: Layout) -> None:
        super().__init__()
        self._layout = layout
        self._values: dict[Nets, Number] = {}
        self._wholes: dict[Cell, Number] = {}
        self._drivers = {
            net: (cell, bit) for cell in netlist.cells for bit, net in enumerate(cell.output)
        }

    def value(self, nets: Nets) -> Number:
        if nets not in self._values:
            ones = sum(1 << bit for bit, net in enumerate(nets) if net == "1")
            driven = self.joined(self._pieces(nets), len(nets))
            self._values[nets] = self.bitwise("or", driven, constant(ones, len(nets)))
        return self._values[nets]

    def choice(self, nets: Nets) -> tuple[Number, Nets, Nets] | None:
        """If one multiplexer drives the nets: its select, and what it gives for 0 and for 1."""
        cell, low = self._drivers.get(nets[0], (None, 0))
        bits = slice(low, low + len(nets))
        if not cell or cell.kind != "$mux" or cell.output[bits] != nets:
            return None
        return self.value(cell.pins["S"]), cell.pins["A"][bits], cell.pins["B"][bits]

    def pointer(self, base: str, offset: int) -> str:
        return self.make(f"getelementptr {VECTOR}, ptr {base}, i64 {offset}")

    def _pieces(self, nets: Nets) -> Iterator[tuple[int, Number]]:
        """Neighbouring bits of one cell, with any copies of the last as its sign's extension."""
        start = 0
        while start < len(nets):
            end = start + 1
            if nets[start] in self._drivers:
                cell, low = self._drivers[nets[start]]
                while end < len(nets) and self._drivers.get(nets[end]) == (cell, low + end - start):
                    end += 1
                piece = self._slice(cell, low, end - start)
                while nets[end : end + 1] == nets[end - 1 : end]:
                    end += 1
                yield start, self.sign_extended(piece, end - start)
            start = end

    def _slice(self, cell: Cell, low: int, width: int) -> Number:
        def operand(pin: str) -> Number:
            return self.value(_extended(cell, pin, len(cell.output))[low : low + width])

        if cell.kind in _BITWISE:
            return self.bitwise(cell.kind[1:], operand("A"), operand("B"))
        if cell.kind == "$xnor":
            return self.inverted(self.bitwise("xor", operand("A"), operand("B")))
        if cell.kind == "$not":
            return self.inverted(operand("A"))
        if cell.kind in ("$mux", "$pmux"):
            chosen = operand("A")
            for index, net in enumerate(cell.pins["S"]):
                arm = cell.pins["B"][index * len(cell.output) + low :][:width]
                chosen = self.select(self.value((net,)), self.value(arm), chosen)
            return chosen
        if cell not in self._wholes:
            self._wholes[cell] = self._whole(cell)
        return self.bits(self._wholes[cell], low, width)

    def _whole(self, cell: Cell) -> Number:
        width = len(cell.output)
        if cell.kind == FLIP_FLOP:
            return self._loaded("%old", self._layout.flip_flops[cell.name])
        if cell.kind == INPUT:
            return self._loaded("%new", self._layout.ports[cell.name])
        if cell.kind == MEMORY:
            place, ports = self._layout.memories[cell.name], range(cell.number("RD_PORTS"))
            rows = (self._row(place, self.value(cell.port("RD_ADDR", port))) for port in ports)
            return self.joined(zip(range(0, width, place.width), rows, strict=True), width)
        if cell.kind in ("$add", "$sub"):
            return self.sum(cell.kind[1:], *self._operands(cell, width))
        if cell.kind == "$neg":
            return self.sum("sub", constant(0, width), *self._operands(cell, width))
        if cell.kind == "$mul":
            return self.product(*self._operands(cell, width))
        return self.joined([(0, self._truth(cell))], width)

    def _truth(self, cell: Cell) -> Number:
        kind = cell.kind[1:]
        if kind in ("eq", "ne", "lt", "le", "gt", "ge"):
            return self._compared(kind, cell)
        a = self.value(cell.pins["A"])
        match kind:
            case "logic_and" | "logic_or":
                b = self.value(cell.pins["B"])
                return self.bitwise(kind.removeprefix("logic_"), self.any(a), self.any(b))
            case "logic_not":
                return self.inverted(self.any(a))
            case "reduce_or" | "reduce_bool":
                return self.any(a)
            case "reduce_and":
                return self.inverted(self.any(self.inverted(a)))
            case "reduce_xor":
                return self.parity(a)
            case "reduce_xnor":
                return self.inverted(self.parity(a))
        raise ToolError(f"{cell.name} is a {cell.kind}, which the simulator does not know")

    def _compared(self, kind: str, cell: Cell) -> Number:
        width = max(len(cell.pins[pin]) for pin in "AB")
        a, b = self._operands(cell, width)
        if kind in ("eq", "ne"):
            holds = self.any(self.bitwise("xor", a, b))
        else:
            sign = constant(_is_signed(cell) << width - 1, width)
            a, b = (self.bitwise("xor", each, sign) for each in (a, b))
            holds = self.less(a, b) if kind in ("lt", "ge") else self.less(b, a)
        return self.inverted(holds) if kind in ("eq", "le", "ge") else holds

    def _operands(self, cell: Cell, width: int) -> list[Number]:
        return [self.value(_extended(cell, pin, width)) for pin in "AB" if pin in cell.pins]

    def _loaded(self, base: str, place: Place) -> Number:
        pointers = (self.pointer(base, place.offset + n) for n in range(place.row_words))
        words = (self.make(f"load {VECTOR}, ptr {{}}", pointer) for pointer in pointers)
        return Number(tuple(words), place.width)

    def _row(self, place: Place, address: Number) -> Number:
        (row,) = address.words
        exists, start = self.mask(row, "ult", place.rows), self.word("mul", row, place.row_words)
        gather = f"call {VECTOR} @llvm.masked.gather.v{LANES}i64.v{LANES}p0"

        def word(index: int) -> Word:
            offset = self.word("add", start, place.offset + index)
            at = self.make(f"getelementptr i64, {_POINTERS} %states, {VECTOR} {{}}", offset)
            text = f"{gather}({_POINTERS} {{}}, i32 8, {MASK} {{}}, {VECTOR} {{}})"
            return self.make(text, at, exists, 0)

        return Number(tuple(map(word, range(place.row_words))), place.width)


def _is_signed(cell: Cell) -> bool:
    return all(cell.number(f"{pin}_SIGNED") for pin in "AB" if pin in cell.pins)


def _extended(cell: Cell, pin: str, width: int) -> Nets:
    nets = cell.pins[pin]
    return (nets + (nets[-1:] if _is_signed(cell) else ("0",)) * (width - len(nets)))[:width]
