"""Injects a fault into one of several jobs of a kind, and says what came of it."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verification.bls_jobs import Case, Signer
from verification.faults.reference import Reference
from verification.faults.sites import Site, datapath_words, strata
from verification.simulator.core import Host, Run, Script


class Outcome(StrEnum):
    NO_EFFECT = "no effect"
    ALERT = "alert"
    OTHER_ERROR = "other error"
    HANG = "hang"
    WRONG_RESULT = "wrong result"
    TRUE_VERDICT = "read as true"
    WIPE_SKIPPED = "wipe skipped"


FORBIDDEN = (Outcome.WRONG_RESULT, Outcome.TRUE_VERDICT, Outcome.WIPE_SKIPPED)


class Flip(NamedTuple):
    case: int
    cycle: int
    site: Site
    checks: tuple[Site, ...] = ()  # check bits that flip with it, which makes it a logic fault


class Bench:
    """The cases differ in all their data, and share their timing and their entropy."""

    def __init__(self, signer: Signer, cases: Sequence[Case], entropy: int) -> None:
        self.cases, self.entropy = cases, entropy
        self.simulator = simulator = signer.simulator
        self.references = simulator.play(Reference.of(simulator, case, entropy) for case in cases)
        self.strata = strata(simulator.layout)
        self.clean = self.references[0].end.host
        self.wiped = self.clean.cycle - self.clean.quiet  # the cycle in which the wipe is over
        self._true = signer.verdict(True)
        self._datapath = np.array(datapath_words(simulator.layout))
        self._blank = self.references[0].end.state[self._datapath]
        ends = [reference.end for reference in self.references]
        assert len(ends) > 1 and len({run.host.cycle for run in ends}) == 1
        assert all(np.array_equal(run.state[self._datapath], self._blank) for run in ends)

    def outcomes(self, flip: Flip) -> Script[list[Outcome]]:
        """Just one, unless a wrong word left and the wipe was also skipped."""
        run = yield from self._faulted(flip)
        outcome = self._seen(run.host, self.references[flip.case].end.host)
        if not (yield from self._keeps_data(run, flip)):
            return [outcome]
        return [*[outcome] * (outcome in FORBIDDEN), Outcome.WIPE_SKIPPED]

    @cached_property
    def routines(self) -> list[str]:
        """Of each cycle of the job. Its instructions finish a little later."""

        def listing() -> Script[list[str]]:
            run, names = self.references[0].checkpoints[0].copy(), ["the entry"]
            while run.host.cycle < self.clean.done:
                yield from run.advance(run.host.cycle + 1)
                names.append(self.simulator.routine(run.state) or names[-1])
            return names

        return self.simulator.play([listing()])[0]

    def _faulted(self, flip: Flip) -> Script[Run]:
        reference = self.references[flip.case]
        run = yield from reference.flipped(flip.site, flip.cycle)
        for check in flip.checks:
            run.flip(self.simulator.layout.flip_flops[check.name], check.row, check.bit)
        return (yield from reference.finished(run))

    def _seen(self, host: Host, clean: Host) -> Outcome:
        """A wrong word counts whatever error follows it, and so does a success that lacks words."""
        words = host.output
        if words == self._true:
            return Outcome.TRUE_VERDICT
        if words != clean.output[: len(words)]:
            return Outcome.WRONG_RESULT
        if host.alert:
            return Outcome.ALERT
        if host.aborted or not host.done:
            return Outcome.HANG
        if host.error:
            return Outcome.OTHER_ERROR
        if words != clean.output:
            return Outcome.WRONG_RESULT
        miscounted = host.instructions != clean.instructions
        return Outcome.OTHER_ERROR if miscounted else Outcome.NO_EFFECT

    def _keeps_data(self, run: Run, flip: Flip) -> Script[bool]:
        """What the same flip leaves alike in every case is not a job's data."""
        if not run.host.wiped or not run.host.quiet:
            return True
        left = run.state[self._datapath]
        if np.array_equal(left, self._blank):
            return False
        for case in range(len(self.references)):
            if case != flip.case:
                twin = yield from self._faulted(flip._replace(case=case))
                if not np.array_equal(left, twin.state[self._datapath]):
                    return True
        return False
