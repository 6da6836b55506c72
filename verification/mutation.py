"""`make mutation`: runs the project's tests against a sample of faults in the RTL."""

import json
import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
import pytest

from paircore.toolchain.tools import SOURCE_ROOT
from verification.mutants import switched
from verification.sample import Case, equivalents, population, sample
from verification.specimens import SPECIMENS, Specimen
from verification.suite import Instrument, Tests, cpu_seconds, fails, require_pass, with_tests

TARGET, FEWEST = 0.95, 200
_FOLDER = SOURCE_ROOT / "build/mutation"
_RESULTS, _LOG = _FOLDER / "results.json", _FOLDER / "last-test.log"
_VARIABLE = "PAIRCORE_MUTANT"
_PACKAGE = f"""package mutation_pkg;
  int chosen = $c32("std::atoi(std::getenv(\\"{_VARIABLE}\\"))");
endpackage
"""

Results = dict[str, str | None]  # by a mutant's name, the test that caught it


def _instrument(specimen: Specimen, cases: Sequence[Case]) -> Instrument:
    """One build holds all the mutants of a specimen."""
    files = {"mutation_pkg.sv": _PACKAGE}
    for name, source in specimen.sources.items():
        own = [
            (c.number, c.mutant) for c in cases if c.mutant.file == name and specimen in c.specimens
        ]
        if own:
            files[name] = switched(source, own, "mutation_pkg::chosen")
    return Instrument(("verilator",), ("-Wno-fatal", "mutation_pkg.sv"), files)


def _patience(usual_seconds: float) -> int:
    """A test that takes longer than this has hung."""
    return math.ceil(2 * usual_seconds) + 3


class _Hunter:
    def __init__(self, cases: Sequence[Case], tests: Tests) -> None:
        self._instruments = {specimen: _instrument(specimen, cases) for specimen in SPECIMENS}
        self._tests = tests
        self._seconds: dict[pytest.Item, float] = {}
        self._catches: defaultdict[str, Counter[pytest.Item]] = defaultdict(Counter)  # by file

    def catcher(self, case: Case) -> str | None:
        return self._in_simulation(case) or self._in_proofs(case)

    def _in_proofs(self, case: Case) -> str | None:
        """Yosys reads the mutant alone: in the first design that holds it, then a hardened one."""
        first, *others = case.specimens
        for specimen in (first, *(each for each in others if "hardened" in each.options)):
            file = case.mutant.file
            files = {file: case.mutant.applied_to(specimen.sources[file])}
            for test in (test for name in specimen.proofs for test in self._tests[name]):
                seconds = _patience(self._cost(specimen, test))
                with Instrument(("yosys", "sby"), (), files).fitted():
                    if fails(test, _LOG, seconds):
                        return test.nodeid
        return None

    def _in_simulation(self, case: Case) -> str | None:
        """Tries first the tests that have caught the most in this file for their cost."""
        catches = self._catches[case.mutant.file]
        tests = [
            (d, test) for d in case.specimens for name in d.tests for test in self._tests[name]
        ]
        costs = {(specimen, test): self._cost(specimen, test) for specimen, test in tests}
        for specimen, test in sorted(costs, key=lambda key: costs[key] / (1 + catches[key[1]])):
            with self._running(specimen, case.number):
                if fails(test, _LOG, _patience(costs[specimen, test])):
                    catches[test] += 1
                    return test.nodeid
        return None

    def _cost(self, specimen: Specimen, test: pytest.Item) -> float:
        """Also the control: with no mutant chosen, the test must pass."""
        if test not in self._seconds:
            instrument = self._instruments[specimen]
            began = cpu_seconds() - instrument.build_seconds
            with self._running(specimen, 0):
                require_pass(test, _LOG)
            self._seconds[test] = cpu_seconds() - instrument.build_seconds - began
            click.echo(f"control {self._seconds[test]:5.1f} s  {test.nodeid}")
        return self._seconds[test]

    @contextmanager
    def _running(self, specimen: Specimen, number: int) -> Iterator[None]:
        os.environ |= {_VARIABLE: str(number), "COCOTB_MAX_FAILURES": "1"}
        with self._instruments[specimen].fitted():
            yield


def _report(cases: Sequence[Case], results: Results) -> None:
    labels, equivalent = [case.label for case in cases], equivalents()
    caught = {label for label in labels if results.get(label.name)}
    surviving = [label for label in labels if label not in caught | equivalent]
    for label in surviving:
        click.echo(f"survives: {label.name} {label.file}\n    {label.line}\n    {label.change}")
    score = len(caught) / (len(caught) + len(surviving))
    click.echo(
        f"{len(cases)} mutants: {len(caught)} caught, {len(equivalent)} equivalent, "
        f"{len(surviving)} surviving; {score:.1%} of the non-equivalent ones are caught"
    )
    if wrong := equivalent - (set(labels) - caught):
        raise click.ClickException(f"listed as equivalent, but caught or gone: {wrong}")
    if score < TARGET or len(cases) < FEWEST:
        raise click.ClickException(f"the target is {TARGET:.0%}, with {FEWEST} mutants or more")


@click.command(
    help=f"{__doc__} With NAMES, only those run, and the last results stand for the rest."
)
@click.option("--resume", is_flag=True, help="Leaves out those that the last run settled.")
@click.argument("names", nargs=-1)
def main(resume: bool, names: tuple[str, ...]) -> None:
    _FOLDER.mkdir(parents=True, exist_ok=True)
    everything, equivalent = population(), equivalents()
    cases = sample(everything)
    click.echo(f"{len(cases)} mutants, drawn from {len(everything)}")
    keeps = (resume or names) and _RESULTS.exists()
    results: Results = json.loads(_RESULTS.read_text()) if keeps else {}

    def is_due(case: Case) -> bool:
        name = case.label.name
        is_settled = name in results and (results[name] or case.label in equivalent)
        return name in names if names else not is_settled

    def hunt(tests: Tests) -> None:
        hunter = _Hunter(cases, tests)
        for case in filter(is_due, cases):
            results[case.label.name] = catcher = hunter.catcher(case)
            _RESULTS.write_text(json.dumps(results, indent=1))
            click.echo(f"{case.label.name} {case.label.file}: {catcher or 'not caught'}")

    patterns = [
        pattern for specimen in SPECIMENS for pattern in (*specimen.tests, *specimen.proofs)
    ]
    with_tests(patterns, hunt, _FOLDER / "tests")
    _report(cases, results)


if __name__ == "__main__":
    main()
