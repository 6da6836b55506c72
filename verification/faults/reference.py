"""A job's fault-free run, and runs that leave it at a flipped bit."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paircore.errors import MismatchError
from verification.bls_jobs import Case
from verification.faults.sites import Site
from verification.simulator.core import Run, Script, Simulator

_STRIDE = 512  # cycles between checkpoints
_WIDEST_GAP = 16  # checkpoints between two comparisons with the fault-free run
_PATIENCE = 2  # the host aborts a job that takes this many times too long


@dataclass(frozen=True)
class Reference:
    simulator: Simulator
    checkpoints: list[Run]
    touched: NDArray[np.bool_]  # the memories' words, from each checkpoint to the next
    end: Run

    @staticmethod
    def of(simulator: Simulator, case: Case, entropy: int) -> Script[Reference]:
        run = yield from simulator.start(case.job, entropy)
        checkpoints, touched = [], []
        while not run.host.over:
            checkpoints.append(run.copy())
            touched.append(np.zeros(len(run.state), np.bool_))
            yield from run.advance(run.host.cycle + _STRIDE, touched=touched[-1])
        run.host.require_success()
        if run.host.output != case.right:
            raise MismatchError("with no fault injected, a job sent a wrong result")
        for checkpoint in checkpoints:
            checkpoint.host.abort_at(_PATIENCE * run.host.done)
        return Reference(simulator, checkpoints, np.array(touched), run)

    def at(self, cycle: int) -> Script[Run]:
        run = self.checkpoints[cycle // _STRIDE].copy()
        yield from run.advance(cycle)
        return run

    def flipped(self, site: Site, cycle: int) -> Script[Run]:
        """Just after the flip, which comes before that cycle."""
        layout, run = self.simulator.layout, (yield from self.at(cycle))
        run.flip(layout.flip_flops.get(site.name) or layout.memories[site.name], site.row, site.bit)
        return run

    def finished(self, run: Run) -> Script[Run]:
        """The same as advancing to the end, but it skips what would repeat the fault-free run."""
        index, gap = run.host.cycle // _STRIDE, 1
        while (index := index + gap) < len(self.checkpoints):
            yield from run.advance(index * _STRIDE)
            if run.host.over:
                return run
            gap = min(2 * gap, _WIDEST_GAP)
            if self._differs_only_in_memory(run, index):
                run = self._skipped(run, index)
                index, gap = run.host.cycle // _STRIDE, 1
        yield from run.advance()
        return run

    def _differs_only_in_memory(self, run: Run, index: int) -> bool:
        clean, end = self.checkpoints[index], self.simulator.layout.lane_words
        same_host = bytes(run.host) == bytes(clean.host)
        return same_host and np.array_equal(run.state[:end], clean.state[:end])

    def _skipped(self, run: Run, index: int) -> Run:
        """To the last checkpoint before a port addresses a row that differs."""
        (words,) = np.nonzero(run.state != self.checkpoints[index].state)
        (meetings,) = np.nonzero(self.touched[index:, words].any(axis=1))
        later = self.checkpoints[index + meetings[0] if len(meetings) else -1].copy()
        later.state[words] = run.state[words]
        return later
