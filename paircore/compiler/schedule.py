"""Orders a block's actions for speed, within its registers.

The core interlocks, so any order that respects the dependencies is correct. The search is
seeded simulated annealing, and times the block followed by itself, as in a loop.
"""

import math
import random
from functools import cache
from typing import NamedTuple

from paircore.compiler import ir
from paircore.compiler.actions import Action, Argument, Limb, MayAlias
from paircore.compiler.pipeline import CONSTANT, JUMP_CYCLES, LIMB, Issued, Pipeline, State
from paircore.machine import Machine
from paircore.machine.bits import ceiling
from paircore.machine.isa import PORTS, Opcode

_REGISTER_PENALTY = 4  # steps, for each action that runs with one register too many
_START_TEMPERATURE = 0.3
_LOOKAHEAD = 24
_ANY_ORDER = (Opcode.ADD, Opcode.MUL)


def schedule(
    actions: list[Action], machine: Machine, may_alias: MayAlias, registers: int, moves: int
) -> list[Action]:
    """Also orders the terms of each sum and the factors of each product, to suit the port."""
    if not actions:
        return []
    search = _Search(actions, machine, may_alias, registers)
    best = search.anneal(search.greedy(), moves)
    search.order_sources(best)
    return [actions[i] for i in best.order]


class _Run(NamedTuple):
    """An order, and what happens at each of its positions."""

    order: list[int]
    states: list[State]  # before it
    steps: list[int]
    live: list[int]  # the temporaries that it or a later one reads, as a bit each
    excess: list[int]  # how many of them have no register

    @property
    def cost(self) -> int:
        return sum(self.steps) + _REGISTER_PENALTY * sum(self.excess)


class _Search:
    """Works on action numbers; an action's result has the action's number as its location."""

    def __init__(
        self, actions: list[Action], machine: Machine, may_alias: MayAlias, registers: int
    ) -> None:
        self._actions, self._machine, self._registers = actions, machine, registers
        self._pipeline = Pipeline(machine)
        number = {action: i for i, action in enumerate(actions)}
        stored = [(action.place, i) for action, i in number.items() if action.place]
        untouched: dict[Argument, int] = {}

        def location(source: Argument) -> int:
            if isinstance(source, Action):
                return number[source]
            if not isinstance(source, ir.Location):
                return LIMB if isinstance(source, Limb) else CONSTANT
            for place, i in stored:
                if may_alias(source, place):
                    return i
            return untouched.setdefault(source, len(actions) + len(untouched))

        self._sources = [tuple(map(location, action.sources)) for action in actions]
        self._before = [{number[other] for other in action.predecessors} for action in actions]
        self._temporaries = [
            sum({1 << number[s] for s in action.sources if isinstance(s, Action) and not s.place})
            for action in actions
        ]
        # The return overlaps the last instruction's reads.
        reading = 2 // machine.profile.read_ports
        self._return_steps = max(ceiling(1 + JUMP_CYCLES, machine.beats) - reading, 0)
        self._issue = cache(self._issued)  # a move changes few states, and often to known ones

    def _issued(self, state: State, i: int) -> Issued:
        opcode = self._actions[i].opcode
        dst = i if PORTS[opcode].writes else None
        return self._pipeline.issue(state, opcode, self._sources[i], dst, opcode in _ANY_ORDER)

    def _excess(self, order: list[int]) -> int:
        live = excess = 0
        for i in reversed(order):
            live = live & ~(1 << i) | self._temporaries[i]
            excess += max(live.bit_count() - self._registers, 0)
        return excess

    def _retimed(self, run: _Run, start: int, changed: list[int]) -> _Run:
        """With these actions from `start` on. It goes round the loop until a state is as it was."""
        order, states, steps = run.order.copy(), run.states.copy(), run.steps.copy()
        live, excess = run.live.copy(), run.excess.copy()
        size, end = len(order), start + len(changed)
        order[start:end] = changed
        for at in reversed(range(start, end)):
            i = order[at]
            live[at] = live[at + 1] & ~(1 << i) | self._temporaries[i]
            excess[at] = max(live[at].bit_count() - self._registers, 0)
        issue, at, state = self._issue, start, states[start]
        for done in range(start + 1, start + 2 * size + 1):
            state, steps[at], _ = issue(state, order[at])
            at += 1
            if at == size:
                at, state = 0, self._pipeline.wait(state, self._return_steps)
            if done >= end and state == states[at]:
                break
            states[at] = state
        return _Run(order, states, steps, live, excess)

    def greedy(self) -> list[int]:
        """Of the next few actions that can go, takes the one that waits least.

        Among equals it feeds the multiplier, and then follows the longest path to the block's end.
        """
        state, machine = self._pipeline.idle, self._machine
        order: list[int] = []
        waiting = list(range(len(self._actions)))
        units = [machine.unit_of[action.opcode] for action in self._actions]
        reading = [ceiling(len(sources), machine.profile.read_ports) for sources in self._sources]
        paths = [0] * len(waiting)
        for i in reversed(waiting):
            paths[i] += reading[i] + units[i].delay(self._actions[i].opcode)
            for other in self._before[i]:
                paths[other] = max(paths[other], paths[i])

        def rank(i: int) -> tuple[int, bool, int]:
            return self._issue(state, i).steps - reading[i], not units[i].buffered, -paths[i]

        while waiting:
            excess = self._excess(waiting)
            free = [i for i in waiting[:_LOOKAHEAD] if self._before[i].isdisjoint(waiting)]
            for i in sorted(free, key=rank):
                rest = [other for other in waiting if other != i]
                if i == waiting[0] or self._excess([i, *rest]) <= excess:
                    break
            waiting = rest
            order.append(i)
            state = self._issue(state, i).state
        return order

    def _move(self, order: list[int], rng: random.Random) -> tuple[int, list[int]]:
        """One action a little earlier or later, taking along those that it is tied to.

        Returns where the change starts, and the actions from there on, if any change.
        """
        at = rng.randrange(len(order))
        distance = 1 + int(rng.expovariate(1 / 5))
        moving = [order[at]]
        passed: list[int] = []
        if rng.random() < 0.5:
            start, needed = max(at - distance, 0), set(self._before[order[at]])
            for i in reversed(order[start:at]):
                if i in needed:
                    moving.append(i)
                    needed |= self._before[i]
                else:
                    passed.append(i)
            return start, moving[::-1] + passed[::-1] if passed else []
        for i in order[at + 1 : at + 1 + distance]:
            (passed if self._before[i].isdisjoint(moving) else moving).append(i)
        return at, passed + moving if passed else []

    def anneal(self, order: list[int], moves: int) -> _Run:
        size = len(order)
        rng = random.Random(size)
        blank = _Run(order, [self._pipeline.idle] * size, [0] * size, [0] * (size + 1), [0] * size)
        run = best = self._retimed(blank, 0, order)
        cost = best_cost = run.cost
        for move in range(moves):
            start, changed = self._move(run.order, rng)
            if not changed:
                continue
            candidate = self._retimed(run, start, changed)
            temperature = _START_TEMPERATURE * (1 - move / moves)
            if candidate.cost <= cost - temperature * math.log(1 - rng.random()):
                run, cost = candidate, candidate.cost
                if cost < best_cost:
                    best, best_cost = run, cost
        return best

    def order_sources(self, run: _Run) -> None:
        for state, i in zip(run.states, run.order, strict=True):
            action, unread = self._actions[i], list(enumerate(self._sources[i]))
            ranks = []
            for source in self._issue(state, i).sources:
                rank = next(rank for rank, other in unread if other == source)
                unread.remove((rank, source))
                ranks.append(rank)
            action.sources = [action.sources[rank] for rank in ranks]
            if action.terms:
                action.terms = [action.terms[rank] for rank in ranks]
