"""The cells of the Xilinx 7 series, as Yosys uses them."""

from collections.abc import Sequence
from functools import partial

from paircore.gate_level.fpga.block_ram import BYTE, Access, block_ram
from paircore.gate_level.fpga.cell import Cell, Model
from paircore.gate_level.fpga.circuit import AND, NOT, OR, XOR, Bus
from paircore.synthesis.netlist import ONE, ZERO

_ROW_BITS = 256  # of a block RAM's first contents
_P_BITS, _CASCADE_SHIFT = 48, 17
_PRODUCT = 0b0101  # in the low bits of OPMODE
_USES_D = 0b00100  # as INMODE


def _lut(inputs: int, cell: Cell) -> None:
    pins = (cell.pin(f"I{n}") for n in range(inputs))
    cell.drive("O", cell.circuit.look_up(cell.number("INIT"), *pins))


def _carry(cell: Cell) -> None:
    circuit = cell.circuit
    carries, totals = [circuit.table(OR, cell.pin("CI"), cell.pin("CYINIT"))], []
    for passes, makes in zip(cell.bus("S", 4), cell.bus("DI", 4), strict=True):
        totals.append(circuit.table(XOR, passes, carries[-1]))
        carries.append(circuit.mux(passes, makes, carries[-1]))
    cell.drive("O", *totals)
    cell.drive("CO", *carries[1:])


def _flip_flop(pin: str, value: int, at_once: bool, cell: Cell) -> None:
    cell.clock("C")
    reset, initial = cell.pin(pin), cell.number("INIT", value)
    held = cell.circuit.register(cell.pin("D"), cell.pin("CE"), reset, value, initial)
    cell.drive("Q", cell.circuit.mux(reset if at_once else ZERO, held, ONE if value else ZERO))


def _shift_register(address_bits: int, cell: Cell) -> None:
    cell.clock("CLK")
    stages = [cell.pin("D")]
    for bit in cell.bits("INIT", 1 << address_bits):
        stages.append(cell.circuit.register(stages[-1], cell.pin("CE"), initial=bit))
    address = cell.bus("A", 5) if address_bits == 5 else [cell.pin(f"A{n}") for n in range(4)]
    cell.drive("Q", cell.circuit.choose(address, stages[1:]))
    cell.drive("Q31", stages[-1])


def _table_ram(address_bits: int, width: int, cell: Cell) -> None:
    """Four memories, which are all written at the address of the last."""
    cell.clock("WCLK")
    circuit, enables = cell.circuit, [cell.pin("WE")]
    for bit in cell.bus("ADDRD", address_bits):
        enables = [
            circuit.table(AND, x, y) for y in (circuit.table(NOT, bit), bit) for x in enables
        ]
    for name in (name for name in "ABCD" if cell.is_read(f"DO{name}")):
        first, results = cell.bits(f"INIT_{name}", width << address_bits), []
        for n, data in enumerate(cell.bus(f"DI{name}", width)):
            rows = zip(enables, first[n::width], strict=True)
            bits = [circuit.register(data, enable, initial=bit) for enable, bit in rows]
            results.append(circuit.choose(cell.bus(f"ADDR{name}", address_bits), bits))
        cell.drive(f"DO{name}", *results)


def _dsp(cell: Cell) -> None:
    """(A + D) * B + Z, with any of its registers, where constants choose the operation."""
    cell.require(USE_MULT="MULTIPLY", USE_SIMD="ONE48", AUTORESET_PATDET="NO_RESET")
    circuit, (z, xy) = cell.circuit, divmod(cell.constant("OPMODE", 7), 16)
    uses_d = cell.setting("USE_DPORT") == "TRUE"
    controls = ("ALUMODE", 4), ("CARRYIN", 1), ("CARRYINSEL", 3)
    if (
        xy != _PRODUCT
        or cell.constant("INMODE", 5) != _USES_D * uses_d
        or any(cell.constant(*control) for control in controls)
        or any(
            cell.number(f"{name}REG", 1)
            for name in ("OPMODE", "INMODE", "ALUMODE", "CARRYIN", "CARRYINSEL")
        )
    ):
        cell.refuse("with this operation")

    def staged(name: str, bits: Bus, reset: str = "") -> Bus:
        depth = cell.number(f"{name}REG", 1)
        enables = [f"CE{name}1", f"CE{name}2"] if name in ("A", "B") else [f"CE{name}"]
        for enable in enables[len(enables) - depth :]:
            cell.clock("CLK")
            bits = [
                circuit.register(x, cell.pin(enable), cell.pin(f"RST{reset or name}")) for x in bits
            ]
        return bits

    def factor(name: str, width: int) -> Bus:
        cascaded = cell.setting(f"{name}_INPUT") == "CASCADE"
        bits = staged(name, cell.bus(name + "CIN" * cascaded, width))
        if cell.is_read(f"{name}COUT"):
            cell.require(**{f"{name}CASCREG": cell.setting(f"{name}REG", "1")})
            cell.drive(f"{name}COUT", *bits)
        return bits

    a, b = factor("A", 30)[:25], factor("B", 18)
    if uses_d:
        a = staged("AD", circuit.add(a, staged("D", cell.bus("D", 25))), reset="D")
    product = _extended(staged("M", circuit.multiply(a, b)))
    own = [next(circuit.unused) for _ in range(_P_BITS)]
    cascade = cell.bus("PCIN", _P_BITS)
    addends = {0: [ZERO], 1: cascade, 2: own, 5: cascade[_CASCADE_SHIFT:], 6: own[_CASCADE_SHIFT:]}
    addend = staged("C", cell.bus("C", _P_BITS)) if z == 3 else addends.get(z)
    if addend is None:
        cell.refuse("with this operation")
    circuit.connect(own, staged("P", circuit.add(product, _extended(addend))))
    cell.drive("P", *own)
    cell.drive("PCOUT", *own)


def _extended(bits: Bus) -> Bus:
    return [*bits, *[bits[-1]] * (_P_BITS - len(bits))]


def _with_parity(data: Sequence[int], parity: Sequence[int]) -> list[int]:
    return [x for n, bit in enumerate(parity) for x in (*data[8 * n : 8 * n + 8], bit)]


def _ram(halves: int, cell: Cell) -> None:
    """Of so many times 18 kbit. Each port reads or writes, and at the greatest width, it takes the
    other's data pins as well."""
    cell.require(DOA_REG="0", DOB_REG="0", RAM_EXTENSION_A="NONE", RAM_EXTENSION_B="NONE")
    cell.require(EN_ECC_READ="FALSE", EN_ECC_WRITE="FALSE")
    size, reads, writes, outputs = 2 * halves, [], [], []  # bytes on the pins of one port
    for port, role, reset in (("A", "ARD", "RSTRAMARSTRAM"), ("B", "BWR", "RSTRAMB")):
        read_width, write_width = (cell.number(f"{x}_WIDTH_{port}") for x in ("READ", "WRITE"))
        pins = "AB" if max(read_width, write_width) > BYTE * size else port
        enable, address = cell.pin(f"EN{role}EN"), cell.bus(f"ADDR{role}ADDR", 13 + halves)
        if read_width and write_width:
            cell.refuse("with a port that both reads and writes")
        if read_width or write_width:
            cell.clock(f"CLK{role}CLK")
        if read_width:
            if cell.pin(reset) != ZERO:
                cell.refuse("with a reset")
            reads.append(Access(read_width, enable, address))
            outputs.append(pins)
        if write_width:
            buses = ((cell.bus(f"DI{x}DI", 8 * size), cell.bus(f"DIP{x}DIP", size)) for x in pins)
            data = [bit for bus in buses for bit in _with_parity(*bus)]
            enables = cell.bus("WEA" if port == "A" else "WEBWE", 2 * size)
            writes.append(Access(write_width, enable, address, data, enables))
    data, parity = (
        [bit for row in range(rows * halves) for bit in cell.bits(f"{name}_{row:02X}", _ROW_BITS)]
        for name, rows in (("INIT", 64), ("INITP", 8))
    )
    results = block_ram(cell, _with_parity(data, parity), reads, writes)
    for pins, word in zip(outputs, results, strict=True):
        for n, x in enumerate(pins):
            bits = word[BYTE * size * n :][: BYTE * size]
            cell.drive(f"DO{x}DO", *(bit for at, bit in enumerate(bits) if at % BYTE < BYTE - 1))
            cell.drive(f"DOP{x}DOP", *bits[BYTE - 1 :: BYTE])


MODELS: dict[str, Model] = {
    **{f"LUT{inputs}": partial(_lut, inputs) for inputs in range(1, 7)},
    "INV": lambda cell: cell.drive("O", cell.circuit.table(NOT, cell.pin("I"))),
    "BUFG": lambda cell: cell.drive("O", cell.pin("I")),
    "CARRY4": _carry,
    "FDRE": partial(_flip_flop, "R", 0, False),
    "FDSE": partial(_flip_flop, "S", 1, False),
    "FDCE": partial(_flip_flop, "CLR", 0, True),
    "FDPE": partial(_flip_flop, "PRE", 1, True),
    "SRL16E": partial(_shift_register, 4),
    "SRLC32E": partial(_shift_register, 5),
    "RAM32M": partial(_table_ram, 5, 2),
    "RAM64M": partial(_table_ram, 6, 1),
    "DSP48E1": _dsp,
    "RAMB18E1": partial(_ram, 1),
    "RAMB36E1": partial(_ram, 2),
}
