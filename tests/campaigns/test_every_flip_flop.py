"""No flip-flop of a hardened core's units lacks a check bit, even if equal ones are merged."""

import re
from collections import defaultdict
from random import Random

import numpy as np
import pytest

from paircore.targets.choice import choose_target
from tests.support.campaigns import UNITS, simulator_tools  # noqa: F401 (a fixture)
from tests.support.configurations import slow
from verification.bls_jobs import CURVE, HARDENED, Signer

BUSY = 3000  # cycles into a multiplication
DESIGNS = [
    (CURVE, "hmm", ""),
    slow(("bn258", "hmm", "")),
    slow(("bn254", "montgomery", "")),
    slow(("bn254", "hmm", "program_words = 8192\nunrolled = true\n")),
]


class Units:
    def __init__(self, signer):
        rng, self.simulator = Random(1), signer.simulator
        places = self.simulator.layout.flip_flops
        self.bits = [
            (name, bit)
            for name, p in places.items()
            if re.search(UNITS, name)
            for bit in range(p.width)
        ]
        job = signer.multiplication(signer.point(rng), 5, rng)
        ((self.busy, states),) = self.simulator.play([self._started(job)])
        every = np.unpackbits(np.array(states).view(np.uint8), axis=1, bitorder="little")
        self.histories = every[:, [64 * places[name].offset + bit for name, bit in self.bits]].T

    def _started(self, job):
        run, states = (yield from self.simulator.start(job, 1)), []
        for cycle in range(1, BUSY + 1):
            yield from run.advance(cycle)
            states.append(run.state[: self.simulator.layout.block_ends[-1]].copy())
        return run, states

    def unnoticed(self, groups):
        """Those whose bits can flip together, and leave `alert_o` low three cycles later."""
        layout = self.simulator.layout

        def alert(group):
            run = self.busy.copy()
            for name, bit in group:
                run.flip(layout.flip_flops[name], 0, bit)
            yield from run.advance(BUSY + 3)
            return run.state[layout.ports["alert_o"].offset]

        alerts = self.simulator.play(map(alert, groups))
        return [group for group, raised in zip(groups, alerts, strict=True) if not raised]


@pytest.fixture(scope="module", params=DESIGNS, ids=lambda design: "-".join(design[:2]))
def units(request, tmp_path_factory):
    (curve, multiplier, more), profile = request.param, HARDENED
    if more:
        profile = tmp_path_factory.mktemp("profile") / "own.toml"
        profile.write_text(f"suite = true\nhardened = true\ncall_depth = 8\n{more}")
    return Units(Signer(choose_target(curve, "model", profile, multiplier)))


def test_each_raises_the_alert_at_once(units):
    assert len(units.bits) > 4000
    assert units.unnoticed([[], *([bit] for bit in units.bits)]) == [[]]


def test_so_does_each_set_that_synthesis_could_merge(units):
    """Flip-flops that always agree may become one, and its flip is then a flip of them all."""
    alike = defaultdict(list)
    for bit, history in zip(units.bits, units.histories, strict=True):
        if history.any():
            alike[history.tobytes()].append(bit)
    merged = [group for group in alike.values() if len(group) > 1]
    assert merged and units.unnoticed(merged) == []
