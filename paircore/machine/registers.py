"""The AXI top's registers by name. `make registers` writes the table from the SystemRDL file."""

import json
from dataclasses import dataclass
from pathlib import Path

_TABLE = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Register:
    offset: int
    fields: dict[str, list[int]]  # the lowest bit and the width

    def pack(self, **values: int) -> int:
        word = 0
        for name, value in values.items():
            low, width = self.fields[name]
            if not 0 <= value < 1 << width:
                raise ValueError(f"{value} does not fit the {width} bits of {name}")
            word |= value << low
        return word

    def unpack(self, word: int) -> dict[str, int]:
        return {name: (word >> low) % (1 << width) for name, (low, width) in self.fields.items()}


REGISTERS = {name: Register(**register) for name, register in _TABLE["registers"].items()}
CAUSES: dict[str, int] = _TABLE["causes"]


def job_fields(entry: int, options: int, items: int) -> dict[str, int]:
    """The job register holds the entry and the options in two parts each."""
    fields = {"items": items}
    for name, value in ("entry", entry), ("options", options):
        _, width = REGISTERS["job"].fields[name]
        fields[f"{name}_high"], fields[name] = divmod(value, 1 << width)
    return fields
