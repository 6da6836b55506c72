"""The mutants that are run, under names that outlast edits elsewhere in their files."""

import hashlib
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from paircore.toolchain.sources import TOP
from verification.mutants import DROPPED, Mutant
from verification.operators import mutants_of
from verification.specimens import SPECIMENS, Specimen

SEED, RATE = 1, 0.12
_DIGITS = 7  # of a name
_GENERATED = ("pc_config_pkg.sv", "pc_registers_pkg.sv", "pc_registers.sv")
_EQUIVALENT = Path(__file__).with_name("equivalent.toml")


@dataclass(frozen=True)
class Label:
    file: str
    line: str  # the text of the line where the change starts
    change: str

    @property
    def name(self) -> str:
        text = f"{SEED} {self.file} {self.line} {self.change}"
        return hashlib.sha256(text.encode()).hexdigest()[:_DIGITS]


@dataclass(frozen=True)
class Case:
    label: Label
    mutant: Mutant
    specimens: tuple[Specimen, ...]  # whose tests it faces

    @property
    def number(self) -> int:
        return int(self.label.name, 16)


def population() -> list[Case]:
    homes: defaultdict[Mutant, list[Specimen]] = defaultdict(list)
    for specimen in SPECIMENS:
        own = {
            name: text for name, text in specimen.sources.items() if not name.endswith(_GENERATED)
        }
        for mutant in mutants_of(specimen.elaborated(), own):
            homes[mutant].append(specimen)

    cases, seen = [], Counter[Label]()
    for mutant, specimens in sorted(homes.items()):
        label = _label(mutant, specimens[0].sources[mutant.file])
        seen[label] += 1
        if seen[label] > 1:
            label = Label(label.file, label.line, f"{label.change} (no. {seen[label]})")
        # The bus benches are slow, so they are kept for what the bare core lacks.
        bare = [specimen for specimen in specimens if specimen.top == TOP]
        cases.append(Case(label, mutant, tuple(bare or specimens)))
    return cases


def sample(cases: list[Case]) -> list[Case]:
    """Those with the lowest hashes, and each file's lowest: a blind draw that edits hardly move."""
    lowest = {case.label.file: case for case in sorted(cases, key=lambda case: -case.number)}
    return [c for c in cases if c.number < RATE * 16**_DIGITS or c is lowest[c.label.file]]


def equivalents() -> set[Label]:
    entries = tomllib.loads(_EQUIVALENT.read_text())["mutant"]
    return {Label(e["file"], e["line"], e["change"]) for e in entries if e["reason"]}


def _label(mutant: Mutant, source: str) -> Label:
    line = source[source.rfind("\n", 0, mutant.start) + 1 : source.find("\n", mutant.start)]
    after = "nothing" if mutant.replacement == DROPPED else mutant.replacement
    change = f"{source[mutant.start : mutant.end]} -> {after}"
    return Label(mutant.file, " ".join(line.split()), " ".join(change.split()))
