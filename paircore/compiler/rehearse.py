"""Walks a job without its values, for the mistakes on which the back ends would differ or hang.

It takes both ways of each call on the flag: a word counts as written only if both write it.
"""

from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product

from paircore.compiler import ir
from paircore.compiler.join import reached
from paircore.errors import SourceError
from paircore.machine.isa import MAX_COUNT, OPTION_BITS, Repeat

NUMBER, FLAG, OUTPUT, DEPENDS = "nfo?"
MAX_TRAFFIC = 500_000  # inputs and outputs of one job

_MAX_OPERATIONS = 1 << 32  # for one item; hours of simulation
_TRAFFIC = {ir.Receive: NUMBER, ir.ReceiveFlag: FLAG, ir.Send: OUTPUT}


def rehearse_samples(program: ir.Program) -> None:
    """Each entry under every option that it reads, with few items and with many."""
    rehearsal = cache(partial(Rehearsal, program))
    for entry in program.entries:
        statements = [s for routine in reached(program.routines, [entry]) for s in routine.body]
        chunks = [s.most for s in statements if isinstance(s, ir.Take) and not s.fixed]
        calls = [s for s in statements if isinstance(s, ir.Call)]
        read = sum({1 << call.count for call in calls if call.repeat in (Repeat.IF, Repeat.UNLESS)})
        masks = sorted({options & read for options in range(1 << OPTION_BITS)})
        for options, items in product(masks, (sum(chunks) + 1, 1, 0) if chunks else (0,)):
            try:
                rehearsal(options).run(entry, items)
            except SourceError as error:
                job = [f"items = {items}"] * bool(chunks) + [f"options = {options}"] * bool(read)
                when = f", in a job with {' and '.join(job)}" * bool(job)
                raise SourceError(f"{error}{when}", error.line) from None


@dataclass(frozen=True)
class _Summary:
    """What a routine does, itself or through its calls."""

    operations: int
    sets_chunk: bool
    sees_items: bool  # on some run
    uses_items: bool  # on every run, while any remain


def _summaries(program: ir.Program) -> dict[str, _Summary]:
    known: dict[str, _Summary] = {}
    for routine in program.routines:
        parts = [_summary(statement, known) for statement in routine.body]
        known[routine.name] = _Summary(
            1 + sum(part.operations for part in parts),
            any(part.sets_chunk for part in parts),
            any(part.sees_items for part in parts),
            any(part.uses_items for part in parts),
        )
        if known[routine.name].operations > _MAX_OPERATIONS:
            raise SourceError(f"{routine.name} runs more than 2^32 operations", routine.line)
    return known


def _summary(statement: ir.Statement, known: dict[str, _Summary]) -> _Summary:
    if isinstance(statement, ir.Take):
        return _Summary(1, True, not statement.fixed, not statement.fixed)
    if not isinstance(statement, ir.Call):
        size = len(statement.operations) if isinstance(statement, ir.Block) else 1
        return _Summary(size, False, False, False)
    name, repeat, callee = statement.routine, statement.repeat, known[statement.routine]
    if repeat is Repeat.WHILE and not callee.uses_items:
        cause = f"{name} must take() items on every run, or the loop never ends"
        raise SourceError(cause, statement.line)
    if repeat is Repeat.FLAG and callee.sets_chunk:
        cause = f"{name} takes a chunk, which sets other routines' time; it cannot run on the flag"
        raise SourceError(cause, statement.line)
    if repeat is Repeat.TIMES:
        return replace(callee, operations=callee.operations * statement.count)
    return callee if repeat is Repeat.WHILE else replace(callee, uses_items=False)


@dataclass(frozen=True)
class _State:
    written: int = 0  # a bit for each word of a stack of locals
    has_flag: bool = False
    chunk: int = 0
    remaining: int = 0


@dataclass(frozen=True)
class _Frame:
    starts: dict[ir.Variable, int]
    end: int

    def address(self, place: ir.Location) -> int:
        return self.starts[place.variable] + place.offset


class _UnwrittenError(Exception):
    """Travels up to the routine that owns the word."""

    def __init__(self, address: int, reader: str, line: int) -> None:
        self.address, self.reader, self.line = address, reader, line


class Rehearsal:
    def __init__(self, program: ir.Program, options: int) -> None:
        self._routines = {routine.name: routine for routine in program.routines}
        self._summaries, self._options = _summaries(program), options
        self._remembered = cache(self._routine)

    def operations(self, entry: str) -> int:
        """About the most that it runs for one item."""
        return self._summaries[entry].operations

    def run(self, entry: str, items: int) -> tuple[str, int]:
        """Returns the job's traffic, and the items left over.

        The traffic has a letter for each input and output, with every call on the flag made.
        DEPENDS marks such a call if it takes inputs.
        """
        state, traffic = self._routine(entry, (), 0, _State(remaining=items))
        return traffic, state.remaining

    def _routine(
        self, name: str, arguments: tuple[int, ...], base: int, state: _State
    ) -> tuple[_State, str]:
        routine, end, traffic = self._routines[name], base, ""
        starts = dict(zip(routine.parameters, arguments, strict=True))
        for variable in routine.locals:
            starts[variable], end = end, end + variable.words
        for statement in routine.body:
            try:
                state, more = self._statement(statement, routine, _Frame(starts, end), state)
            except _UnwrittenError as error:
                if error.address < base:
                    raise
                owner = [v for v in routine.locals if starts[v] <= error.address][-1]
                word = ir.Location(owner, error.address - starts[owner])
                cause = f"{word} is read{f' by {error.reader}' * (error.reader != name)}"
                line = statement.line if isinstance(statement, ir.Call) else error.line
                raise SourceError(f"{cause} before it is sure to be written", line) from None
            traffic = _limited(traffic + more, routine.line)
        return replace(state, written=state.written % (1 << base)), traffic

    def _statement(
        self, statement: ir.Statement, routine: ir.Routine, frame: _Frame, state: _State
    ) -> tuple[_State, str]:
        match statement:
            case ir.Take(most, fixed):
                chunk = most if fixed else min(most, state.remaining)
                remaining = state.remaining if fixed else state.remaining - chunk
                return replace(state, chunk=chunk, remaining=remaining), ""
            case ir.Invert(place):
                read = ir.Block((ir.Load(place, line=statement.line),))
                return _block(read, routine, frame, state)
            case ir.Block():
                return _block(statement, routine, frame, state)
            case ir.Call(repeat=Repeat.FLAG):
                if not state.has_flag:
                    raise SourceError("the flag is tested before it is set", statement.line)
                traffic = self._call(statement, frame, state)[1]
                return state, DEPENDS * bool(traffic.strip(OUTPUT)) + traffic
        return self._call(statement, frame, state)

    def _call(self, call: ir.Call, frame: _Frame, state: _State) -> tuple[_State, str]:
        callee, traffic, done = self._routines[call.routine], "", 0
        runs = call.runs(state.chunk, self._options)
        while state.remaining if call.repeat is Repeat.WHILE else done < runs:
            arguments = _arguments(call, callee, frame, done)
            # Hiding the items from a routine that cannot see them lets more runs be remembered.
            hidden = 0 if self._summaries[callee.name].sees_items else state.remaining
            state = replace(state, remaining=state.remaining - hidden)
            state, more = self._remembered(callee.name, arguments, frame.end, state)
            state = replace(state, remaining=state.remaining + hidden)
            traffic, done = _limited(traffic + more, call.line), done + 1
        return state, traffic


def _arguments(call: ir.Call, callee: ir.Routine, frame: _Frame, done: int) -> tuple[int, ...]:
    spans: list[range] = []
    for parameter, place in zip(callee.parameters, call.arguments, strict=True):
        name, steps = place.variable.name, call.repeat is Repeat.EACH and not spans
        if steps and parameter.words > MAX_COUNT:
            raise SourceError(f"an item of {name} has more than {MAX_COUNT} words", call.line)
        offset = place.offset + steps * done * parameter.words
        if offset + parameter.words > place.variable.words:
            raise SourceError(f"the chunk has more items than {name} holds", call.line)
        start = frame.starts[place.variable] + offset
        span = range(start, start + parameter.words)
        if any(start != other.start and (start in other or other.start in span) for other in spans):
            raise SourceError(f"the arguments of {callee.name} partly overlap", call.line)
        spans.append(span)
    return tuple(span.start for span in spans)


def _block(
    block: ir.Block, routine: ir.Routine, frame: _Frame, state: _State
) -> tuple[_State, str]:
    stored = 0
    for operation in block.operations:
        match operation:
            case ir.Load(place) if not state.written >> frame.address(place) & 1:
                raise _UnwrittenError(frame.address(place), routine.name, operation.line)
            case ir.Store(place) if stored >> frame.address(place) & 1:
                cause = f"{routine.name} stores to two parameters that are the same variable"
                raise SourceError(cause, routine.line)
            case ir.Store(place):
                stored |= 1 << frame.address(place)
    kinds = list(map(type, block.operations))
    has_flag = state.has_flag or any(issubclass(kind, ir.SetsFlag) for kind in kinds)
    traffic = "".join(_TRAFFIC.get(kind, "") for kind in kinds)
    return replace(state, written=state.written | stored, has_flag=has_flag), traffic


def _limited(traffic: str, line: int) -> str:
    if len(traffic) > MAX_TRAFFIC:
        raise SourceError(f"the job has more than {MAX_TRAFFIC:,} inputs and outputs", line)
    return traffic
