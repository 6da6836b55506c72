"""The table of countermeasures, from which the security page is made."""

from pathlib import Path
from typing import Literal

import msgspec


class Countermeasure(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    name: str
    profiles: Literal["all", "hardened"]
    does: str
    source: tuple[str, ...]  # files
    tests: tuple[str, ...]  # as file::test


def read_countermeasures() -> list[Countermeasure]:
    table = Path(__file__).with_suffix(".toml").read_bytes()
    return msgspec.toml.decode(table, type=dict[str, list[Countermeasure]])["countermeasure"]
