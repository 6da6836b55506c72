"""The operations of the table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from paircore.benchmarks import samples
from paircore.benchmarks.clusters import CLUSTERS
from paircore.benchmarks.on_bytes import ON_BYTES
from paircore.benchmarks.peers.driver import Request
from paircore.benchmarks.protocols import PROTOCOLS
from paircore.benchmarks.samples import PLACE
from paircore.benchmarks.workload import HALVES, Workload
from paircore.curves import Curve
from paircore.formats import Pair, PairsInput
from paircore.formats.precompile import PRECOMPILES
from paircore.jobs import pairings
from paircore.jobs.session import Job, Session
from paircore.jobs.task import Target, Task, to_words
from paircore.microcode.design import COORDINATES, Source
from paircore.microcode.programs.operations import (
    FIELD_OPERATIONS,
    degree_of,
    field_program,
    halves_program,
)
from paircore.microcode.programs.pairings import PAIRINGS, pairings_on, program_for

MANY = 20  # pairs in the batches and products of Acar et al.
_FIELD_RUNS = 32
_PRODUCT, _EACH = PAIRINGS[0], f"{PAIRINGS[0]} each"


def _pair_request(operation: str, pairs: Sequence[Pair]) -> Request:
    return Request(operation, [x.p for x in pairs if x.p], [x.q for x in pairs if x.q])


def _request(operation: str, count: int = 1) -> Callable[[Curve], Request]:
    return lambda curve: _pair_request(operation, samples.pairs(curve, count))


def _pairings(name: str, entry: str, count: int, coordinates: str = COORDINATES[0]) -> Workload:
    def tasks(target: Target) -> list[Task]:
        design, name = target.design, entry.removesuffix(" each")
        layout = pairings.pairing_layout(design, name, entry != name, program_for(design, count))
        return samples.pair_tasks(target, layout, samples.pairs(design.curve, count))

    on_peers = (entry, coordinates) == (_PRODUCT, COORDINATES[0])
    return Workload(
        name,
        tasks,
        _request("product", count) if on_peers else None,
        pairs=count,
        coordinates=coordinates,
        exists_on=lambda curve: entry == _EACH or entry in pairings_on(curve),
        any_degree=coordinates == COORDINATES[0],
    )


def _fixed(name: str, entry: str, count: int) -> Workload:
    """Every Q is the generator, and the figures leave out the computing of its lines."""

    def tasks(target: Target) -> list[Task]:
        curve, session = target.design.curve, Session(target, validate=False)
        (lines,) = pairings.lines_of(session, [(curve.g2, PLACE)])
        pairs = tuple(Pair(pair.p, curve.g2) for pair in samples.pairs(curve, count))
        rows = pairings.line_rows(PairsInput("", None, None, pairs), {curve.g2: lines}, PLACE)
        return [session.task(Job(pairings.lines_layout(target.design, entry == _EACH), rows))]

    return Workload(name, tasks, _request(name) if count == 1 else None, pairs=count)


def _miller_loop(target: Target) -> list[Task]:
    layout = replace(pairings.pairing_layout(target.design, source=halves_program), entry=HALVES[0])
    return samples.pair_tasks(target, layout, samples.pairs(target.design.curve, 1))


def _operands(curve: Curve) -> list[list[int]]:
    return [samples.numbers(label, curve.degree, curve.p) for label in "xy"]


def _on_numbers(target: Target, source: Source, entry: str, numbers: list[int]) -> list[Task]:
    return [Task(source, entry, to_words(numbers, target.integer_words), items=1)]


def _final_exponentiation(target: Target) -> list[Task]:
    return _on_numbers(target, halves_program, HALVES[1], _operands(target.design.curve)[0])


def _field(name: str) -> Workload:
    def tasks(target: Target) -> list[Task]:
        x, y = (operand[: degree_of(name)] for operand in _operands(target.design.curve))
        return _on_numbers(target, field_program, name, x + y)

    def request(curve: Curve) -> Request:
        return Request(name, fields=_operands(curve))

    return Workload(name, tasks, request, runs=_FIELD_RUNS, has_power=False)


def _precompile(name: str) -> Workload:
    def tasks(target: Target) -> list[Task]:
        rows = pairings.pair_rows(samples.cancelling_pairs(target.design.curve), PLACE)
        job = Job(pairings.pairing_layout(target.design), rows, options=pairings.CHECK)
        return [Session(target).task(job)]

    return Workload(
        name,
        tasks,
        lambda curve: _pair_request("check", samples.cancelling_pairs(curve)),
        pairs=2,
        is_check=True,
        exists_on=lambda curve: curve.name == PRECOMPILES[name].curve,
    )


_affine = partial(_pairings, coordinates="affine")
_half = partial(Workload, runs=1, any_degree=True)

WORKLOADS = {
    workload.name: workload
    for workload in (
        _pairings("pairing", _PRODUCT, 1),
        *(_pairings(name, name, 1) for name in PAIRINGS[1:]),
        _half("miller-loop", _miller_loop, _request("miller-loop"), has_power=False),
        _half("final-exponentiation", _final_exponentiation, _request("final-exponentiation")),
        _pairings(f"product-of-{MANY}", _PRODUCT, MANY),
        _affine("affine-pairing", _PRODUCT, 1),
        _affine(f"affine-{MANY}-at-once", _EACH, MANY),
        _affine(f"affine-product-of-{MANY}", _PRODUCT, MANY),
        _fixed("fixed-argument", _PRODUCT, 1),
        _fixed(f"fixed-{MANY}-at-once", _EACH, MANY),
        _fixed(f"fixed-product-of-{MANY}", _PRODUCT, MANY),
        *map(_precompile, PRECOMPILES),
        *ON_BYTES,
        *PROTOCOLS,
        *CLUSTERS,
        *map(_field, FIELD_OPERATIONS),
    )
}
