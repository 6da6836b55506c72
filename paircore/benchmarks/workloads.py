"""The operations of the table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from paircore.api.checks import check_options, groth16_stream
from paircore.api.lines import stream_with_lines
from paircore.benchmarks import samples
from paircore.benchmarks.clusters import CLUSTERS
from paircore.benchmarks.peers.driver import Request
from paircore.benchmarks.protocols import PROTOCOLS
from paircore.benchmarks.workload import Workload
from paircore.curves import Curve
from paircore.formats import Pair, PairsInput
from paircore.formats.lines import Lines, Table, digest
from paircore.formats.place import Place
from paircore.formats.precompile import PRECOMPILES
from paircore.jobs.stream import Stream
from paircore.jobs.task import Target, Task
from paircore.microcode.design import COORDINATES
from paircore.microcode.options import Option
from paircore.microcode.programs.fixed_argument import FIXED_ARGUMENT, fixed_argument_program
from paircore.microcode.programs.groth16 import PAIRS, groth16_program
from paircore.microcode.programs.operations import (
    FIELD_OPERATIONS,
    degree_of,
    field_program,
    halves_program,
)
from paircore.microcode.programs.pairings import PAIRINGS, pairing_program, pairings_on, program_for

MANY = 20  # pairs in the batches and products of Acar et al.
_FIELD_RUNS = 32
_PLACE = Place("sample")
_PRODUCT, _EACH = PAIRINGS[0], f"{PAIRINGS[0]} each"


def _pair_stream(target: Target, pairs: Sequence[Pair]) -> Stream:
    stream = Stream(target)
    stream.pairs(pairs, _PLACE)
    return stream


def _pair_request(operation: str, pairs: Sequence[Pair]) -> Request:
    return Request(operation, [x.p for x in pairs if x.p], [x.q for x in pairs if x.q])


def _request(operation: str, count: int = 1) -> Callable[[Curve], Request]:
    return lambda curve: _pair_request(operation, samples.pairs(curve, count))


def _pairings(name: str, entry: str, count: int, coordinates: str = COORDINATES[0]) -> Workload:
    def tasks(target: Target) -> list[Task]:
        stream = _pair_stream(target, samples.pairs(target.design.curve, count))
        return [stream.task(program_for(target.design, count), entry, count, [Option.NO_VALIDATE])]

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
        curve, stream = target.design.curve, Stream(target)
        stream.g2(curve.g2, _PLACE)
        answer = stream.run(
            stream.task(fixed_argument_program, "precompute", 1, [Option.NO_VALIDATE])
        )
        table: Table = {curve.g2: tuple(answer.numbers)}
        lines = Lines(_PLACE.source, curve.name, False, digest(table, curve, False), table)
        pairs = tuple(Pair(pair.p, curve.g2) for pair in samples.pairs(curve, count))
        given = PairsInput(_PLACE.source, None, None, pairs)
        stream = stream_with_lines(target, given, lines, each=entry == _EACH, validate=False)
        own_entry = entry.replace(_PRODUCT, FIXED_ARGUMENT)
        return [stream.task(fixed_argument_program, own_entry, count, [Option.NO_VALIDATE])]

    return Workload(name, tasks, _request(name) if count == 1 else None, pairs=count)


def _miller_loop(target: Target) -> list[Task]:
    stream = _pair_stream(target, samples.pairs(target.design.curve, 1))
    return [stream.task(halves_program, "miller-loop", 1, [Option.NO_VALIDATE])]


def _operands(curve: Curve) -> list[list[int]]:
    return [samples.numbers(label, curve.degree, curve.p) for label in "xy"]


def _final_exponentiation(target: Target) -> list[Task]:
    stream = Stream(target)
    stream.numbers(_operands(target.design.curve)[0], _PLACE)
    return [stream.task(halves_program, "final-exponentiation", 1, [Option.NO_VALIDATE])]


def _field(name: str) -> Workload:
    def tasks(target: Target) -> list[Task]:
        stream = Stream(target)
        for operand in _operands(target.design.curve):
            stream.numbers(operand[: degree_of(name)], _PLACE)
        return [stream.task(field_program, name, 1, [Option.NO_VALIDATE])]

    def request(curve: Curve) -> Request:
        return Request(name, fields=_operands(curve))

    return Workload(name, tasks, request, runs=_FIELD_RUNS, has_power=False)


def _precompile(name: str) -> Workload:
    def tasks(target: Target) -> list[Task]:
        stream = _pair_stream(target, samples.cancelling_pairs(target.design.curve))
        return [stream.task(pairing_program, _PRODUCT, 2, check_options(validate=True))]

    return Workload(
        name,
        tasks,
        lambda curve: _pair_request("check", samples.cancelling_pairs(curve)),
        pairs=2,
        is_check=True,
        exists_on=lambda curve: curve.name == PRECOMPILES[name].curve,
    )


def _groth16(target: Target) -> list[Task]:
    key, proof, inputs = samples.groth16_case(target.design.curve)
    stream = groth16_stream(target, key, proof, inputs, _PLACE, _PLACE)
    return [stream.task(groth16_program, "groth16", len(inputs), check_options(validate=True))]


def _groth16_request(curve: Curve) -> Request:
    key, proof, inputs = samples.groth16_case(curve)
    g1, g2 = (proof.a, key.alpha, proof.c, *key.ic), (proof.b, key.beta, key.delta, key.gamma)
    return Request("groth16", list(filter(None, g1)), list(filter(None, g2)), inputs)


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
        Workload("groth16", _groth16, _groth16_request, pairs=PAIRS, is_check=True),
        *PROTOCOLS,
        *CLUSTERS,
        *map(_field, FIELD_OPERATIONS),
    )
}
