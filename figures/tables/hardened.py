"""The hardened core: its countermeasures, its own jobs, and what it costs."""

from functools import cache

from figures.view import Cell, View, table
from paircore.jobs.catalog import all_layouts
from paircore.jobs.tables import jobs_text
from paircore.microcode.programs.catalog import suite_program
from paircore.microcode.programs.signing import signing_program
from paircore.targets.choice import choose_target
from verification.countermeasures import read_countermeasures

CURVE = "bls12-381"
PROFILES = ("suite", "hardened")
_CYCLES = {
    "verify g2": "Verifying a signature in G2",
    "verify g1": "Verifying a signature in G1",
    "pairing": "A pairing",
    "multiply g1": "A secret multiple in G1",
    "multiply g2": "A secret multiple in G2",
    "multiply gt": "A secret power in GT",
    "comb g1": "A secret multiple in G1, from a table",
    "comb g2": "A secret multiple in G2, from a table",
    "comb gt": "A secret power in GT, from a table",
    "sign g2": "Signing in G2, with any check",
}


def countermeasures() -> str:
    def listed(names: tuple[str, ...]) -> str:
        return ", ".join(f"`{name}`" for name in names)

    rows = (
        (f"**{each.name}.** {each.does}", each.profiles, listed(each.source), listed(each.tests))
        for each in read_countermeasures()
    )
    return table(("countermeasure", "profiles", "where", "checked by"), rows)


@cache
def jobs() -> str:
    design = choose_target("bn254", "model", "hardened").design
    own = signing_program(design).entries
    layouts = [layout for layout in all_layouts(design) if layout.entry in own]
    return jobs_text(layouts, suite_program(design).entries)


def costs(view: View) -> str:
    def row(label: str, family: str, key: str) -> list[Cell]:
        names = [family.format(profile) for profile in PROFILES]
        plain, hardened = (view[name][key] for name in names)
        return [label + view.mark(*names), plain, hardened, f"{hardened / plain:.2f}"]

    silicon = f"asic/{CURVE}/{{}}/hmm"
    rows = [row("Area, kGE", silicon, "kge"), row("Clock, MHz", silicon, "mhz")]
    rows += (row(f"{label}, cycles", "cycles/secrets/{}", key) for key, label in _CYCLES.items())
    rows.append(row("The wipe, cycles", "cycles/secrets/{}", "wipe"))
    return table(("", *(f"`{profile}`" for profile in PROFILES), "ratio"), rows)
