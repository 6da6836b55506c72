"""The input of `paircore run`. docs/formats.md describes the file."""

from collections.abc import Mapping
from dataclasses import dataclass

from paircore.formats.numbers import NumberReader
from paircore.formats.place import Place, describe, require_list
from paircore.formats.slips import refuse_slips
from paircore.machine.isa import ITEM_BITS, OPTION_BITS

_SETTINGS = ("entry", "items", "options", "curve")


@dataclass(frozen=True)
class JobInput:
    place: Place  # of the whole input
    inputs: tuple[int, ...]  # true and false stay booleans
    entry: str | None
    items: int
    options: int
    curve: str | None


def parse_job(document: object, source: str) -> JobInput:
    top, reader = Place(source), NumberReader()
    members = document if isinstance(document, Mapping) else {"inputs": document}
    refuse_slips(members, top, ("inputs", *_SETTINGS))
    if "inputs" not in members and not members.keys() <= {*_SETTINGS}:
        raise top["inputs"].refusal('missing; expected {"inputs": [numbers and flags]}')
    inputs = require_list(members.get("inputs", []), top["inputs"], "a list of numbers and flags")

    def count(key: str, bits: int) -> int:
        number = 0 if members.get(key) is None else NumberReader().read(members[key], top[key])
        if number >> bits:
            raise top[key].refusal(f"must be from 0 to {(1 << bits) - 1:,}")
        return number

    def name(key: str) -> str | None:
        if not isinstance(value := members.get(key), str | None):
            raise top[key].refusal(f"{describe(value)}; expected a name in quotes")
        return value and value.strip()

    numbers = tuple(
        value if isinstance(value, bool) else reader.read(value, top["inputs"][i])
        for i, value in enumerate(inputs)
    )
    items, options = count("items", ITEM_BITS), count("options", OPTION_BITS)
    return JobInput(top, numbers, name("entry"), items, options, name("curve"))
