"""Orders a block's actions for speed, within its registers.

The core interlocks, so any order that respects the dependencies is correct. The search is
seeded simulated annealing, and times the block followed by itself, as in a loop.
"""

import math
import random
from collections.abc import Sequence

from paircore.compiler.actions import Action, Argument, Limb
from paircore.compiler.pipeline import ALWAYS_READY, Pipeline
from paircore.machine import Machine
from paircore.machine.isa import PORTS, Opcode

_REGISTER_PENALTY = 4  # steps, for each action that runs with one register too many
_START_TEMPERATURE = 0.5
_LOOKAHEAD = 24
_LOOP_OVERLAP = 24  # actions of the next run that are timed


def schedule(actions: list[Action], machine: Machine, registers: int, moves: int) -> list[Action]:
    """Also sorts the terms of each sum, so that a late one does not hold up the others."""
    search = _Search(actions, machine, registers)
    order = search.anneal(search.greedy(), moves)
    search.sort_terms(order)
    return [actions[i] for i in order]


class _Search:
    """Works on action numbers; an action's result has the action's number as its location."""

    def __init__(self, actions: list[Action], machine: Machine, registers: int) -> None:
        self._actions, self._registers = actions, registers
        self._pipeline = Pipeline(machine, len(actions))
        number = {action: i for i, action in enumerate(actions)}
        stored: dict[Argument, int] = {a.place: i for i, a in enumerate(actions) if a.place}

        def location(source: Argument) -> int:
            if isinstance(source, Action):
                return number[source]
            return stored.get(source, ALWAYS_READY)

        self._sources = [[location(source) for source in action.sources] for action in actions]
        self._results = [
            i if PORTS[action.opcode].writes else None for i, action in enumerate(actions)
        ]
        self._limbs = [any(isinstance(s, Limb) for s in action.sources) for action in actions]
        paced = {opcode for unit in machine.writers if unit.backlog for opcode in unit.rounds}
        self._paced = [action.opcode in paced for action in actions]
        self._before = [{number[other] for other in action.predecessors} for action in actions]
        self._temporaries = [
            {number[s] for s in action.sources if isinstance(s, Action) and not s.place}
            for action in actions
        ]

    def _issue(self, order: Sequence[int]) -> None:
        pipeline = self._pipeline
        readiness = pipeline.ready.__getitem__
        for i in order:
            opcode, sources = self._actions[i].opcode, self._sources[i]
            if opcode is Opcode.ADD:
                sources = sorted(sources, key=readiness)
                head = len(sources) - 2
                if head > 0:
                    if head % 2:
                        pipeline.issue(opcode, sources[:1])
                    for k in range(head % 2, head, 2):
                        pipeline.issue(opcode, sources[k : k + 2])
                    sources = sources[-2:]
            pipeline.issue(opcode, sources, self._results[i], self._limbs[i])

    def _excess(self, order: Sequence[int]) -> int:
        live: set[int] = set()
        excess = 0
        for i in reversed(order):
            live.discard(i)
            live |= self._temporaries[i]
            if len(live) > self._registers:
                excess += len(live) - self._registers
        return excess

    def _cost(self, order: list[int]) -> float:
        pipeline = self._pipeline
        pipeline.reset(len(order))
        self._issue(order)
        slack = sum(pipeline.ready) / len(order) ** 2  # breaks ties towards early results
        pipeline.issue(Opcode.RETURN)
        head = order[:_LOOP_OVERLAP]
        self._issue(head)
        finish = pipeline.all_free
        pipeline.reset(len(order))
        self._issue(head)
        period = finish - pipeline.all_free
        return period + slack + _REGISTER_PENALTY * self._excess(order)

    def greedy(self) -> list[int]:
        """Of the next few actions that can go, takes the first that waits least."""
        pipeline = self._pipeline
        pipeline.reset(len(self._actions))
        order: list[int] = []
        waiting = list(range(len(self._actions)))

        def start(i: int) -> tuple[int, bool]:
            operands = max((pipeline.ready[s] for s in self._sources[i]), default=0)
            unit = pipeline.free(self._actions[i].opcode) - 2 if self._paced[i] else 0
            return max(pipeline.now, operands, unit), not self._paced[i]

        while waiting:
            excess = self._excess(waiting)
            free = [i for i in waiting[:_LOOKAHEAD] if self._before[i].isdisjoint(waiting)]
            for i in sorted(free, key=start):
                rest = [other for other in waiting if other != i]
                if i == waiting[0] or self._excess([i, *rest]) <= excess:
                    break
            waiting = rest
            order.append(i)
            self._issue([i])
        return order

    def _moved(self, order: list[int], rng: random.Random) -> list[int]:
        """One action a little earlier or later, taking along those that it is tied to."""
        at = rng.randrange(len(order))
        distance = 1 + int(rng.expovariate(1 / 5))
        moving = [order[at]]
        passed: list[int] = []
        if rng.random() < 0.5:
            start = max(at - distance, 0)
            for i in reversed(order[start:at]):
                (moving if any(i in self._before[m] for m in moving) else passed).append(i)
            return order[:start] + moving[::-1] + passed[::-1] + order[at + 1 :]
        for i in order[at + 1 : at + 1 + distance]:
            (passed if self._before[i].isdisjoint(moving) else moving).append(i)
        return order[:at] + passed + moving + order[at + 1 + distance :]

    def anneal(self, order: list[int], moves: int) -> list[int]:
        rng = random.Random(len(order))
        cost = self._cost(order)
        best, best_cost = order, cost
        for move in range(moves):
            candidate = self._moved(order, rng)
            if candidate == order:
                continue
            candidate_cost = self._cost(candidate)
            temperature = _START_TEMPERATURE * (1 - move / moves)
            if candidate_cost <= cost - temperature * math.log(1 - rng.random()):
                order, cost = candidate, candidate_cost
                if cost < best_cost:
                    best, best_cost = order, cost
        return best

    def sort_terms(self, order: list[int]) -> None:
        self._pipeline.reset(len(order))
        for i in order:
            action = self._actions[i]
            if action.opcode is Opcode.ADD:
                times = [self._pipeline.ready[source] for source in self._sources[i]]
                ranks = sorted(range(len(times)), key=times.__getitem__)
                action.sources = [action.sources[k] for k in ranks]
                action.terms = [action.terms[k] for k in ranks]
            self._issue([i])
