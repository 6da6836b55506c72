"""What `make faults` and `make leakage` found."""

from collections.abc import Iterable, Mapping

from figures.assessments import FAULTS, LEAKAGE
from figures.view import Cell, View, table
from verification.bls_jobs import HARDENED, PLAIN
from verification.faults.bench import Outcome
from verification.faults.campaign import SCENARIOS
from verification.faults.sites import SHARES

_COUNTS = ("faults", *Outcome)


def count(
    values: Mapping[str, float], scenario: str, what: str, strata: Iterable[str] = SHARES
) -> float:
    """The record leaves out zeros."""
    return sum(values.get(f"{scenario} {stratum} {what}", 0) for stratum in strata)


def _scenarios(view: View, names: Iterable[str]) -> str:
    values = view[FAULTS]
    rows: list[list[Cell]] = [
        [f"`{name}`", values[f"{name} cycles"], *(count(values, name, what) for what in _COUNTS)]
        for name in names
    ]
    return table((f"scenario{view.mark(FAULTS)}", "cycles", *_COUNTS), rows)


def whole_jobs(view: View) -> str:
    return _scenarios(view, (name for name in SCENARIOS if name.endswith("/all")))


def aimed(view: View) -> str:
    return _scenarios(view, (name for name in SCENARIOS if not name.endswith("/all")))


def by_stratum(view: View) -> str:
    rows: list[list[Cell]] = [
        [
            f"`{name}`" * (index == 0),
            stratum,
            *(count(view[FAULTS], name, what, [stratum]) for what in _COUNTS),
        ]
        for name in SCENARIOS
        if name.endswith("/all") and "/hash/" not in name
        for index, stratum in enumerate(SHARES)
    ]
    return table((f"scenario{view.mark(FAULTS)}", "stratum", *_COUNTS), rows)


def sites(view: View) -> str:
    profiles, whole = (PLAIN, HARDENED), sum(SHARES.values())
    rows: list[list[Cell]] = [
        [stratum, f"1/{whole // share}", *(view[FAULTS][f"{p} {stratum} bits"] for p in profiles)]
        for stratum, share in SHARES.items()
    ]
    bits = (f"bits in `{profile}`" for profile in profiles)
    return table((f"stratum{view.mark(FAULTS)}", "share of the faults", *bits), rows)


def leakage(view: View) -> str:
    values = view[LEAKAGE]
    columns = {
        "traces": "traces",
        "cycles": "cycles",
        "judged": "of those, judged",
        "threshold": "threshold",
        "peak": "largest t",
        "whole core": "for the whole core alone",
        "points over": "points over the threshold",
        "first exceeded": "traces when first exceeded",
        "public": "largest t in the public tail",
    }
    names = (key.removesuffix(" traces") for key in values if key.endswith(" traces"))
    rows: list[list[Cell]] = [
        [f"`{name}`", *(values.get(f"{name} {key}") for key in columns)] for name in names
    ]
    return table((f"experiment{view.mark(LEAKAGE)}", *columns.values()), rows)


def runs(view: View) -> str:
    keys = ("seed", "minutes", "core-minutes")
    rows: list[list[Cell]] = [
        [
            f"`{view.entries[name].command}`{view.mark(name)}",
            *(view[name][key] for key in keys),
            view.setting(name),
        ]
        for name in (FAULTS, LEAKAGE)
    ]
    return table(("command", *keys, "on"), rows)
