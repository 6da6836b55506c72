"""The register map has one source, and keeps what it has promised."""

import subprocess
import sys
from pathlib import Path

from paircore.machine import isa
from paircore.machine.registers import CAUSES, REGISTERS

ROOT = Path(__file__).resolve().parents[2]
RELEASED = {
    "id": (0x00, "magic 0 32"),
    "version": (0x04, "map 0 16, image 16 16"),
    "curve": (0x08, "id 0 32"),
    "profile": (0x0C, "id 0 32"),
    "build": (0x10, "prime_bits 0 16, number_words 16 8, program_ram 24 1"),
    "image": (0x14, "words 0 32"),
    "job": (0x20, "entry 0 4, options 4 4, stream_in 8 1, stream_out 9 1, items 16 16"),
    "command": (0x24, "start 0 1, load 1 1, abort 2 1, detach 3 1"),
    "status": (
        0x28,
        "busy 0 1, done 1 1, refused 2 1, wants_input 3 1, has_output 4 1, draining 5 1, "
        "wiping 6 1, has_program 7 1",
    ),
    "irq_enable": (0x2C, "done 1 1, refused 2 1, wants_input 3 1, has_output 4 1"),
    "error": (0x30, "fault 0 4, cause 4 4"),
    "cycles": (0x34, "count 0 32"),
    "data_in": (0x40, "word 0 32"),
    "data_out": (0x44, "word 0 32"),
}
RELEASED_CAUSES = (
    *("none", "short_input", "long_input", "bad_access", "no_program", "no_program_ram"),
    *("not_an_image", "wrong_version", "wrong_curve", "wrong_profile", "damaged_image"),
)


def test_the_generated_files_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/generate_registers.py", tmp_path], check=True)
    written = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if path.is_file()]
    assert len(written) == 5
    for name in written:
        assert (ROOT / name).read_text() == (tmp_path / name).read_text(), "run `make registers`"


def test_no_released_register_field_or_cause_has_moved():
    for name, (offset, fields) in RELEASED.items():
        assert REGISTERS[name].offset == offset
        for field, *place in map(str.split, fields.split(", ")):
            assert REGISTERS[name].fields[field] == list(map(int, place))
    assert [CAUSES[name] for name in RELEASED_CAUSES] == list(range(len(RELEASED_CAUSES)))


def test_the_fields_are_as_wide_as_the_cores_ports():
    fields = REGISTERS["job"].fields | REGISTERS["error"].fields
    widths = [
        sum(width for field, (_, width) in fields.items() if field.removesuffix("_high") == name)
        for name in ("entry", "options", "items", "fault")
    ]
    assert widths == [isa.ENTRY_BITS, isa.OPTION_BITS, isa.ITEM_BITS, isa.ERROR_BITS]
