"""Traces of a multiplication in G2: how many bits toggle in each cycle, by block and in all."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paircore.curves.groups import add, multiple
from paircore.errors import MismatchError
from paircore.targets.core import Job
from verification.bls_jobs import signer_on
from verification.simulator.core import Script
from verification.simulator.layout import BLOCKS

COLUMNS = (*BLOCKS, "whole core")
FIXED, RANDOM = 0, 1
_PUBLISHES = "send_element"  # the routine that makes the product affine, and sends it
_IN_FLIGHT = 32  # cycles, in which the instructions before it finish


@dataclass(frozen=True)
class Experiment:
    profile: str
    traces: int
    leaks: bool  # what it must show
    random_points: bool = False  # in both groups, so that no signature is constant
    reuses_shares: bool = False


class Input(NamedTuple):
    group: int
    job: Job
    entropy: int


class Scope:
    """Draws an experiment's inputs, and takes their traces."""

    def __init__(self, experiment: Experiment, seed: int) -> None:
        self._experiment, self._signer = experiment, signer_on(experiment.profile)
        self._rng = rng = Random(f"leakage/{seed}")
        self._key, self._point = self._signer.secret(rng), self._signer.point(rng)
        self._inputs = self._drawn()
        ((self.cycles, public),) = self._signer.simulator.play([self._timing()])
        self.judged = self.cycles if experiment.random_points else public

    def take(self, count: int, threads: int) -> tuple[NDArray[np.int16], list[int]]:
        """The next traces, and the group of each."""
        inputs = [next(self._inputs) for _ in range(count)]
        traces = np.empty((count, self.cycles, len(COLUMNS)), np.int16)
        self._signer.simulator.play(map(self._trace, inputs, traces), threads)
        return traces, [each.group for each in inputs]

    def _drawn(self) -> Iterator[Input]:
        """Random points are a walk, since a multiplication in plain numbers is slow."""
        rng, point, step = self._rng, self._point, self._signer.point(self._rng)
        while True:
            group = rng.choice((FIXED, RANDOM))
            key = self._key if group == FIXED else self._signer.secret(rng)
            shares = Random(0) if self._experiment.reuses_shares else rng
            if self._experiment.random_points:
                point = add(point, step)
            yield Input(group, self._signer.multiplication(point, key, shares), rng.getrandbits(64))

    def _trace(self, given: Input, trace: NDArray[np.int16]) -> Script[None]:
        run = yield from self._signer.simulator.start(given.job, given.entropy)
        yield from run.advance(self.cycles, toggles=trace)
        run.host.require_success()
        if not run.host.over or run.host.cycle != self.cycles:
            raise MismatchError("two multiplications took different numbers of cycles")

    def _timing(self) -> Script[tuple[int, int]]:
        """The cycles of the job with its wipe, and those before it handles the public result."""
        simulator = self._signer.simulator
        job = self._signer.multiplication(self._point, self._key, Random(0))
        run = yield from simulator.start(job, entropy=0)
        while not (simulator.routine(run.state) or "").startswith(_PUBLISHES):
            assert not run.host.done, f"the job never entered {_PUBLISHES}"
            yield from run.advance(run.host.cycle + 1)
        public = run.host.cycle + _IN_FLIGHT
        yield from run.advance()
        if run.host.output != self._signer.words(multiple(self._point, self._key)):
            raise MismatchError("the multiplication sent a wrong product")
        return run.host.cycle, public
