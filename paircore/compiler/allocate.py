"""Gives ordered tasks their registers, and writes them out as instructions."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import replace

from paircore.compiler import ir
from paircore.compiler.frames import Frame, require_fit
from paircore.compiler.image import Note
from paircore.compiler.tasks import Limb, Source, Task
from paircore.machine.isa import PORTS, SUMS, Bank, Instruction, Operand, SumMode, Term


def allocate(
    tasks: list[Task], frame: Frame, registers: int, constants: list[ir.Constant]
) -> Iterator[tuple[Instruction, Note]]:
    """Adds the constants that it meets to `constants`."""
    homes = _homes(tasks, frame)
    routine = frame.routine
    require_fit(routine.name, registers_for(tasks, frame), registers, "registers", routine.line)
    names = {task: f"%{i}" for i, task in enumerate(homes)}

    def located(source: Source) -> tuple[Operand, str]:
        if isinstance(source, Task):
            return homes[source], names[source]
        if isinstance(source, ir.Place):
            return frame.operand(source), str(source)
        if isinstance(source, Limb):
            return Operand(Bank.LIMB, source.index), "limb"
        if source not in constants:
            constants.append(source)
        return Operand(Bank.CONSTANT, constants.index(source)), "constant"

    for task in tasks:
        for instruction, sources in _instructions(task):
            operands = [located(source) for source in sources]
            a, b = ([operand for operand, _ in operands] + [Operand()] * 2)[:2]
            note = Note(frame.routine.name, tuple(name for _, name in operands))
            if instruction.writes:
                note = replace(note, result=names[task], remark=str(task.place or ""))
            dst = homes[task] if instruction.writes else Operand()
            yield replace(instruction, dst=dst, a=a, b=b), note


def registers_for(tasks: list[Task], frame: Frame) -> int:
    return max(home.offset + 1 for home in [Operand(), *_homes(tasks, frame).values()])


def _homes(tasks: list[Task], frame: Frame) -> dict[Task, Operand]:
    last_use = {s: task for task in tasks for s in task.sources if isinstance(s, Task)}
    homes: dict[Task, Operand] = {}
    free = list(range(frame.end, frame.end + len(tasks)))
    for task in tasks:
        for source in dict.fromkeys(task.sources):
            if isinstance(source, Task) and not source.place and last_use[source] is task:
                heapq.heappush(free, homes[source].offset)
        if task.place:
            homes[task] = frame.operand(task.place)
        elif PORTS[task.opcode].writes:
            homes[task] = Operand(
                Bank.ABSOLUTE, heapq.heappop(free) if task in last_use else free[0]
            )
    return homes


def _instructions(task: Task) -> Iterator[tuple[Instruction, list[Source]]]:
    """Without their operands. A long sum runs through the accumulator, two terms at a time."""
    if task.opcode not in SUMS:
        yield Instruction(task.opcode, task.mode, count=task.count), task.sources
        return
    total = len(task.terms)
    for end in range(2 - total % 2, total + 1, 2):
        start = max(end - 2, 0)
        mode = (SumMode.CHAIN if start else 0) | (SumMode.HOLD if end < total else 0)
        term_a, term_b = [*task.terms[start:end], Term()][:2]
        yield Instruction(task.opcode, mode, term_a=term_a, term_b=term_b), task.sources[start:end]
