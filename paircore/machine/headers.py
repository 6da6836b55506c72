"""The machine description as a SystemVerilog package and as a C header."""

from collections.abc import Iterator
from dataclasses import asdict
from enum import Enum

from paircore.machine import isa
from paircore.machine.bits import ceiling, signed_bits, widths
from paircore.machine.loading import IMAGE_MAGIC, Layout
from paircore.machine.machine import Machine
from paircore.machine.number_formats import Constants

_NOTICE = "Generated from paircore/machine; `paircore export` writes it again."
_ENUMS: dict[type[Enum], tuple[str, int]] = {
    isa.Opcode: ("op", isa.OPCODE_BITS),
    isa.Repeat: ("repeat", isa.MODE_BITS),
    isa.Bank: ("bank", isa.BANK_BITS),
    isa.Lanes: ("lanes", 2),
    isa.Fault: ("fault", isa.ERROR_BITS),
}
_MODES = (isa.SumMode, isa.ProductMode, isa.AdjustMode, isa.FlagMode, isa.RequireMode, isa.TakeMode)
_ISA_CONSTANTS = (
    *("IO_WORD_BITS", "ENTRY_BITS", "OPTION_BITS", "ITEM_BITS", "ERROR_BITS", "OPCODE_BITS"),
    *("MODE_BITS", "BANK_BITS", "TERM_BITS", "COUNT_BITS", "TARGET_BITS", "POINTERS"),
    *("ENTRY_STRIDE", "IMAGE_VERSION", "VALIDATE_BIT", "NO_VALIDATE_BIT"),
)
_INVERTER_CONSTANTS = ("divsteps", "gcd_cycles", "closing_cycles", "growth_bits")
_LAYOUT_CONSTANTS = (
    *("curve_id", "profile_id", "bundle_words", "slice_words", "constant_rows"),
    "program_check_bits",
)
_BITS_PER_CHECK = 16  # four levels of gates, on the way into a RAM and out of it


def small_constants(machine: Machine) -> Constants:
    """Those that fit an int."""
    arithmetic, profile, fold = machine.arithmetic, machine.profile, machine.arithmetic.fold
    constants: Constants = {name.lower(): getattr(isa, name) for name in _ISA_CONSTANTS}
    constants |= {f"mode_{flag.name}".lower(): int(flag) for mode in _MODES for flag in mode}
    constants |= {
        "registers": profile.registers,
        "address_bits": machine.encoding.address_bits,
        "program_words": profile.program_words,
        "constant_words": profile.constant_words,
        "call_depth": profile.call_depth,
        "read_ports": profile.read_ports,
        "shared_port": profile.shared_port,
        "deep_pipeline": profile.deep_pipeline,
        "slots": profile.slots,
        "banks": profile.banks,
        "whole_integers": profile.whole_integers,
        "hardened": profile.hardened,
        "noise_bits": tuple(bound.bit_length() for bound in arithmetic.stored_bounds),
        "beats": machine.beats,
        "multiplier_interval": arithmetic.interval,
        "multiplier_latency": arithmetic.latency,
        "prime_bits": machine.curve.p.bit_length(),
        "beta": machine.curve.beta,
        "coefs": arithmetic.coefficients,
        "limbs": arithmetic.limbs,
        "limb_bits": arithmetic.limb_bits,
        "integer_words": arithmetic.integer_words,
        "fold_drop": fold.drop,
        "fold_reciprocal": fold.reciprocal,
        "fold_shift": fold.shift,
        "quotient_bits": signed_bits(fold.quotient(arithmetic.loose_bounds[-1]) + 1),
        "coef_bits": arithmetic.coefficient_bits,
        "stored_bits": (*widths(arithmetic.stored_bounds)[:-1], arithmetic.coefficient_bits),
    }
    constants |= {name: getattr(machine.inverter, name, 0) for name in _INVERTER_CONSTANTS}
    layout = Layout(machine)
    constants |= {name: getattr(layout, name) for name in _LAYOUT_CONSTANTS}
    constants |= {"image_magic": IMAGE_MAGIC, "image_words": layout.words}
    for name in ("x", "y", "sum", "loose"):
        bits = widths(getattr(arithmetic, f"{name}_bounds"))
        constants |= {f"{name}_bits": bits, f"max_{name}_bits": max(bits)}
    constants |= _ram_constants(machine) | _unit_constants(machine)
    return constants | arithmetic.format_parameters() | arithmetic.parameters()


def _ram_constants(machine: Machine) -> Constants:
    """A row that holds a whole word gives each coefficient only the bits that it needs."""
    lower = widths(machine.arithmetic.stored_bounds)[:-1] if machine.beats == 1 else ()
    bits = (*lower, machine.arithmetic.coefficient_bits)
    checks = ceiling(2 * sum(bits), _BITS_PER_CHECK) * machine.profile.hardened
    return {"ram_bits": bits, "ram_row_bits": 2 * sum(bits), "row_check_bits": checks}


def _unit_constants(machine: Machine) -> Constants:
    writers = machine.writers
    constants: Constants = {f"unit_{unit.name}": i for i, unit in enumerate(machine.units)}
    for column in ("latency", "interval", "lead", "backlog"):
        constants[f"unit_{column}"] = tuple(getattr(unit, column) for unit in writers)
    return constants | {
        "units": len(machine.units),
        "writers": len(writers),
        "pending_writes": machine.pending_writes,
        "horizon": machine.horizon,
    }


def _dispatch_table(machine: Machine) -> dict[isa.Opcode, dict[str, int]]:
    """Only writers have rounds here: the IO buffer says for itself when it is free."""
    return {
        opcode: {
            "units": 1 << machine.units.index(unit),
            "rounds": unit.rounds[opcode] if unit.latency else 0,
            "has_terms": opcode in isa.SUMS,
            **asdict(isa.PORTS[opcode]),
        }
        for opcode, unit in machine.unit_of.items()
    }


def _dispatch_function(machine: Machine) -> Iterator[str]:
    table = _dispatch_table(machine)
    widths = {
        column: max(row[column] for row in table.values()).bit_length()
        for column in table[isa.Opcode.HALT]
    }
    yield "// `units` has the bit of the opcode's unit, or none if the opcode is illegal."
    yield "typedef struct packed {"
    yield from (f"  logic [{bits - 1}:0] {column};" for column, bits in widths.items())
    yield "} dispatch_t;"
    yield "function automatic dispatch_t dispatch_of(logic [OpcodeBits-1:0] opcode);"
    yield "  dispatch_t row = '0;"
    # Yosys would turn a case statement into a memory, whose contents no induction knows.
    for opcode, row in table.items():
        values = ", ".join(f"{bits}'d{row[column]:d}" for column, bits in widths.items())
        chosen = f"{{$bits(row){{opcode == {_camel(f'op_{opcode.name}')}}}}}"
        yield f"  row |= {chosen} & {{{values}}};"
    yield from ("  return row;", "endfunction")


def _wide_constants(machine: Machine) -> Constants:
    arithmetic = machine.arithmetic
    shared: Constants = {"prime": machine.curve.p, "modulus_digits": arithmetic.modulus_digits}
    return shared | arithmetic.wide_parameters()


def _camel(name: str) -> str:
    return "".join(part.capitalize() for part in name.split("_"))


def systemverilog_package(machine: Machine) -> str:
    def lines() -> Iterator[str]:
        for name, value in small_constants(machine).items():
            if isinstance(value, tuple):
                listed = ", ".join(map(str, value))
                yield f"localparam int {_camel(name)}[{len(value)}] = '{{{listed}}};"
            else:
                kind = "bit" if isinstance(value, bool) else "int"
                yield f"localparam {kind} {_camel(name)} = {value:d};"
        for name, value in _wide_constants(machine).items():
            numbers = value if isinstance(value, tuple) else (value,)
            bits = max(signed_bits(abs(number)) for number in numbers)
            listed = ", ".join(f"{bits}'sh{number % (1 << bits):x}" for number in numbers)
            shape = f"[{len(numbers)}] = '{{{listed}}}" if numbers is value else f" = {listed}"
            yield f"localparam logic signed [{bits - 1}:0] {_camel(name)}{shape};"
        for enum, (prefix, bits) in _ENUMS.items():
            members = (f"    {_camel(f'{prefix}_{m.name}')} = {bits}'d{m.value}" for m in enum)
            yield f"typedef enum logic [{bits - 1}:0] {{\n" + ",\n".join(members)
            yield f"}} {enum.__name__.lower()}_e;"
        yield "typedef struct packed {"
        for field, bits in reversed(machine.encoding.fields.items()):
            yield f"  logic [{bits - 1}:0] {field};"
        yield "} instruction_t;"
        yield from _dispatch_function(machine)

    body = "".join(f"  {line}\n" for line in lines())
    return (
        f"// {_NOTICE}\n"
        "// The C model shares these constants, and the RTL has no use for a few of them.\n"
        f"/* verilator lint_off UNUSEDPARAM */\npackage pc_config_pkg;\n{body}endpackage\n"
        "/* verilator lint_on UNUSEDPARAM */\n"
    )


def c_header(machine: Machine) -> str:
    arithmetic = machine.arithmetic
    widest = signed_bits(arithmetic.widest_product) + 8
    limbs = ceiling(widest, 32)

    def wide(number: int) -> str:
        return "{{" + ", ".join(f"0x{number >> 32 * i & 0xFFFFFFFF:x}" for i in range(limbs)) + "}}"

    def listed(items: Iterator[str]) -> str:
        return "{" + ", ".join(items) + "}"

    defines = {"wide_limbs": str(limbs)}
    for name, value in small_constants(machine).items():
        defines[name] = listed(map(str, value)) if isinstance(value, tuple) else f"({value:d})"
    for name, value in _wide_constants(machine).items():
        defines[name] = listed(map(wide, value)) if isinstance(value, tuple) else wide(value)
    words = (machine.curve.p >> 32 * i & 0xFFFFFFFF for i in range(arithmetic.integer_words))
    defines["prime"] = listed(map(hex, words))  # it is wider than a product of coefficients
    defines["dispatch"] = listed(
        f"[{opcode:d}] = " + listed(f".{column} = {value:d}" for column, value in row.items())
        for opcode, row in _dispatch_table(machine).items()
    )
    shift = 0
    for field, bits in machine.encoding.fields.items():
        defines[f"{field}_shift"] = str(shift)
        shift += bits
    defines["instruction_bits"] = str(shift)
    lines = [f"/* {_NOTICE} */", "#pragma once"]
    lines += (f"#define PC_{name.upper()} {value}" for name, value in defines.items())
    for enum, (prefix, _) in _ENUMS.items():
        members = ", ".join(f"PC_{prefix.upper()}_{m.name} = {m.value}" for m in enum)
        lines.append(f"enum pc_{enum.__name__.lower()} {{ {members} }};")
    return "\n".join(lines) + "\n"
