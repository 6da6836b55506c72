"""The scenarios, their seeded faults, and what they must show."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import click

from verification.bls_jobs import HARDENED, PLAIN, Case, Signer, signer_on
from verification.campaigns import SEED, THREADS, Report, chosen
from verification.faults.aims import LOGIC, LONE_BITS, MENDS, flips, window
from verification.faults.bench import FORBIDDEN, Bench, Flip, Outcome
from verification.faults.sites import SHARES

_CASES = 3
_SHOWN = 20  # forbidden outcomes, of one scenario

JOBS: dict[str, Callable[[Signer, Random, int], list[Case]]] = {
    "hash": Signer.hashes,
    "sign": Signer.signatures,
    "verify": Signer.forgeries,
    "near-miss": Signer.near_misses,
}
_AIMED = {
    "sign/result": 50_000,
    "sign/wipe": 50_000,
    "verify/input": 10_000,
    "verify/roots": 20_000,
    "verify/result": 100_000,
    f"verify/{LONE_BITS}": 10_000,
    f"near-miss/{MENDS}": 10_000,
}
SCENARIOS = {
    **{f"{HARDENED}/{job}/all": 20_000 for job in ("sign", "verify")},
    f"{HARDENED}/hash/all": 5000,
    **{f"{PLAIN}/{job}/all": 5000 for job in ("sign", "verify", "hash")},
    **{f"{profile}/{aim}": n for profile in (HARDENED, PLAIN) for aim, n in _AIMED.items()},
    **{f"{HARDENED}/{job}/{LOGIC}": 5000 for job in ("sign", "verify")},
}
"""profile/job/aim, and its number of faults."""


class Trial(NamedTuple):
    stratum: str
    flip: Flip
    outcomes: list[Outcome]


@cache
def bench_for(profile: str, job: str, seed: int) -> Bench:
    signer, rng = signer_on(profile), Random(f"{job}/{seed}")
    return Bench(signer, JOBS[job](signer, rng, _CASES), rng.getrandbits(64))


def trials(scenario: str, count: int, seed: int, threads: int = 1) -> list[Trial]:
    profile, job, aim = scenario.split("/")
    bench = bench_for(profile, job, seed)
    drawn = flips(bench, aim, count, Random(f"{scenario}/{seed}"))
    outcomes = bench.simulator.play((bench.outcomes(flip) for _, flip in drawn), threads)
    return [Trial(*each, seen) for each, seen in zip(drawn, outcomes, strict=True)]


def assess(
    patterns: Sequence[str] = (), seed: int = SEED, scale: float = 1, threads: int = THREADS
) -> Report:
    report, names = Report({"seed": seed}), chosen(SCENARIOS, patterns)
    exposed = False
    for name in names:
        done = trials(name, max(round(SCENARIOS[name] * scale), 1), seed, threads)
        profile, job, aim = name.split("/")
        bench = bench_for(profile, job, seed)
        forbidden = [trial for trial in done if trial.outcomes[0] in FORBIDDEN]
        counts: Counter[tuple[str, str]] = Counter(
            (trial.stratum, outcome) for trial in done for outcome in trial.outcomes
        )
        counts.update((trial.stratum, "faults") for trial in done)
        _show(name, counts)
        report.values[f"{name} cycles"] = len(window(bench, aim))
        report.values |= {f"{profile} {kind} bits": s.bits for kind, s in bench.strata.items()}
        report.values |= {f"{name} {kind} {what}": n for (kind, what), n in sorted(counts.items())}
        if profile == HARDENED:
            report.failures += (f"{name}: {hole}" for hole in _described(bench, forbidden[:_SHOWN]))
        exposed |= profile == PLAIN and bool(forbidden)
    if not exposed and any(name.startswith(PLAIN) for name in names):
        report.failures.append(f"{PLAIN} showed no forbidden outcome, so the run shows nothing")
    return report


def _described(bench: Bench, found: Sequence[Trial]) -> Iterator[str]:
    for _, (case, at, site, _), outcomes in found:
        routine = bench.routines[at] if at < bench.clean.done else "the wipe"
        yield (
            f"{' and '.join(outcomes)} after bit {site.bit} of row {site.row} of {site.name} "
            f"flipped in cycle {at} of case {case}, in {routine}"
        )


def _show(name: str, counts: Counter[tuple[str, str]]) -> None:
    columns = ["faults", *Outcome]
    rows = {kind: [counts[kind, column] for column in columns] for kind in SHARES}
    rows["all"] = list(map(sum, zip(*rows.values(), strict=True)))
    click.echo(f"\n{name:24}" + "".join(f"{column:>14}" for column in columns))
    for kind, row in rows.items():
        click.echo(f"  {kind:22}" + "".join(f"{count:14,}" for count in row))
