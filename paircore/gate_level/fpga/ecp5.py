"""The cells of a Lattice ECP5, before and after nextpnr packs them."""

from paircore.gate_level.fpga.block_ram import BYTE, Access, block_ram
from paircore.gate_level.fpga.cell import Cell, Model
from paircore.gate_level.fpga.circuit import AND, NOT, XOR
from paircore.synthesis.netlist import ONE, ZERO

_FACTOR_BITS, _PORT_BITS, _ADDRESS_BITS = 18, 18, 14
_ROWS, _ROW_BITS, _WORD_PITCH = 64, 320, 20  # of a block RAM's first contents
_DSP_REGISTERS = ("INPUTA", "INPUTB", "INPUTC", "PIPELINE", "OUTPUT")


def _names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{n}" for n in range(count)]


def _control(cell: Cell, pin: str, default: str = "") -> int:
    """A pin, behind the setting that ties or inverts it. One that is left open is high."""
    choice, net = cell.setting(f"{pin}MUX", default or pin), cell.pin(pin, ONE)
    if choice not in (pin, "INV", "0", "1"):
        cell.refuse(f"with {pin}MUX = {choice}")
    return (
        cell.circuit.table(NOT, net) if choice == "INV" else {"0": ZERO, "1": ONE}.get(choice, net)
    )


def _controls(cell: Cell, prefix: str, count: int) -> list[int]:
    return [_control(cell, pin) for pin in _names(prefix, count)]


def _clock(cell: Cell, pin: str) -> None:
    cell.require(**{f"{pin}MUX": pin})
    cell.clock(pin)


def _table_inputs(cell: Cell, half: str = "") -> list[int]:
    return [cell.pin(pin + half, ONE) for pin in "ABCD"]


def _link(cell: Cell, table: int, inputs: list[int], carry: int, inject: str) -> tuple[int, int]:
    """The sum and the carry of half a slice. The table's first four rows may make a carry."""
    circuit, adds = cell.circuit, cell.setting(inject, "YES") == "NO"
    passes = circuit.look_up(table, *inputs)
    makes = circuit.table(table, *inputs[:2]) if adds else ZERO
    return circuit.table(XOR, passes, carry if adds else ZERO), circuit.mux(passes, makes, carry)


def _lut(cell: Cell) -> None:
    cell.drive("Z", cell.circuit.look_up(cell.number("INIT"), *_table_inputs(cell)))


def _carry_slice(cell: Cell) -> None:
    carry = cell.pin("CIN")
    for half in "01":
        table, inputs = cell.number(f"INIT{half}"), _table_inputs(cell, half)
        total, carry = _link(cell, table, inputs, carry, f"INJECT1_{half}")
        cell.drive(f"S{half}", total)
    cell.drive("COUT", carry)


def _half_slice(cell: Cell) -> None:
    table, inputs = cell.number("INITVAL"), _table_inputs(cell)
    if cell.setting("MODE") == "CCU2":
        cell.drive_each(("F", "FCO"), _link(cell, table, inputs, cell.pin("FCI"), "CCU2_INJECT1"))
    else:
        cell.require(MODE="LOGIC")
        cell.drive("F", cell.circuit.look_up(table, *inputs))
    if cell.is_read("OFX"):
        cell.refuse("with a wide multiplexer")


def _flip_flop(cell: Cell) -> None:
    cell.require(LSRMODE="LSR")
    _clock(cell, "CLK")
    data, value = cell.pin("DI" if cell.number("SD", 1) else "M"), cell.setting("REGSET") == "SET"
    cell.require(LSRMUX="LSR")
    reset = cell.pin("LSR")
    held = cell.circuit.register(data, _control(cell, "CE", "1"), reset, value, initial=value)
    at_once = reset if cell.setting("SRMODE") == "ASYNC" else ZERO
    cell.drive("Q", cell.circuit.mux(at_once, held, ONE if value else ZERO))


def _multiplier(cell: Cell) -> None:
    cell.require(**{f"REG_{name}_CLK": "NONE" for name in _DSP_REGISTERS})
    cell.require(MULT_BYPASS="DISABLED", SOURCEB_MODE="B_SHIFT")
    factors = []
    for name in "AB":
        if cell.pin(f"SOURCE{name}", ONE) != ZERO:
            cell.refuse("with a factor from its neighbour")
        bits = _controls(cell, name, _FACTOR_BITS)
        factors.append([*bits, cell.circuit.table(AND, bits[-1], _control(cell, f"SIGNED{name}"))])
    cell.drive_each(_names("P", 2 * _FACTOR_BITS), cell.circuit.multiply(*factors))


def _ram(cell: Cell) -> None:
    """Each port reads or writes. At 36 bits, a port takes the other's data pins as well."""
    cell.require(REGMODE_A="NOREG", REGMODE_B="NOREG", CSDECODE_A="0b000", CSDECODE_B="0b000")
    paired = cell.number("DATA_WIDTH_A", _PORT_BITS) > _PORT_BITS
    reads, writes, outputs = [], [], []
    for port in "AB":
        width = cell.number(f"DATA_WIDTH_{port}", _PORT_BITS)
        pins = "AB" if width > _PORT_BITS else "A" if paired else port
        enable, address = _control(cell, f"CE{port}"), _controls(cell, f"AD{port}", _ADDRESS_BITS)
        results = [pin for x in pins for pin in _names(f"DO{x}", _PORT_BITS)]
        is_read = cell.is_read(*results) and not (paired and port == "A")
        write = cell.circuit.table(AND, enable, _control(cell, f"WE{port}"))
        if is_read and write != ZERO:
            cell.refuse("with a port that both reads and writes")
        if is_read:
            reads.append(Access(width, enable, address))
            outputs.append(results)
        elif write != ZERO:
            data = [net for x in pins for net in _controls(cell, f"DI{x}", _PORT_BITS)]
            writes.append(Access(width, write, address, data, address if width > BYTE else [ONE]))
        else:
            continue
        _clock(cell, f"CLK{port}")
        if {_control(cell, f"RST{port}"), *_controls(cell, f"CS{port}", 3)} != {ZERO}:
            cell.refuse("with a reset or a chip select")
    rows = (cell.bits(f"INITVAL_{row:02X}", _ROW_BITS) for row in range(_ROWS))
    contents = [bit for row in rows for n, bit in enumerate(row) if n % _WORD_PITCH < _PORT_BITS]
    for results, data in zip(outputs, block_ram(cell, contents, reads, writes), strict=True):
        cell.drive_each(results, data)


def _pad(cell: Cell) -> None:
    if cell.setting("DIR") == "OUTPUT" and cell.pin("T") == ZERO:
        cell.drive("B", cell.pin("I"))
    else:
        cell.require(DIR="INPUT")
        cell.drive("O", cell.pin("B"))


def _clock_buffer(cell: Cell) -> None:
    cell.drive("CLKO", cell.circuit.table(AND, cell.pin("CLKI"), cell.pin("CE", ONE)))


MODELS: dict[str, Model] = {
    "LUT4": _lut,
    "CCU2C": _carry_slice,
    "TRELLIS_COMB": _half_slice,
    "TRELLIS_FF": _flip_flop,
    "MULT18X18D": _multiplier,
    "DP16KD": _ram,
    "TRELLIS_IO": _pad,
    "DCCA": _clock_buffer,
}
