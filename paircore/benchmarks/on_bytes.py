"""The operations that go through the C library. calls.c makes the same calls on a CPU."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from paircore.benchmarks import byte_samples, samples
from paircore.benchmarks.byte_samples import BATCH, CURVE, KEYS
from paircore.benchmarks.call import Call
from paircore.benchmarks.peers.driver import Request
from paircore.benchmarks.samples import PLACE
from paircore.benchmarks.workload import Workload
from paircore.curves import Curve, curve_named
from paircore.formats.given import Given
from paircore.formats.tags import parse_tag
from paircore.jobs.session import Session
from paircore.microcode.groups import G1, G2
from paircore.microcode.programs.groth16 import PAIRS
from paircore.protocols.binding import Library
from paircore.protocols.kzg import prepared_setup


def _suite(library: Library, tag: bytes) -> Any:
    members = {"group": library.c.PCLIB_G2, "scheme": library.c.PCLIB_POP}
    return library.new("pclib_suite", tag=library.tag(parse_tag(tag))[0], **members)


def _spans(library: Library, strings: Sequence[bytes]) -> Any:
    return library.spans([Given(string, PLACE) for string in strings])


def _verdict(library: Library, function: str, *arguments: object) -> int:
    return int(not library.call(function, library.device, *arguments))


def _point(library: Library, function: str, size: int, *arguments: object) -> int:
    out = library.output(size)
    library.call(function, out, size, library.device, *arguments)
    return int.from_bytes(bytes(out))


def _verify(library: Library, given: Sequence[bytes]) -> int:
    suite, claim = _suite(library, given[0]), map(library.span, given[1:])
    return _verdict(library, "bls_verify", suite, *claim, library.trust())


def _sign(library: Library, given: Sequence[bytes]) -> int:
    arguments = _suite(library, given[0]), *map(library.span, given[1:])
    return _point(library, "bls_sign", library.point_bytes(G2), *arguments)


def _trusted_keys(library: Library, given: Sequence[bytes]) -> int:
    tag, message, signature, *keys = given
    signers = _suite(library, tag), _spans(library, keys), len(keys)
    claim = library.span(message), library.span(signature), library.trust(trusted=True)
    return _verdict(library, "bls_fast_aggregate_verify", *signers, *claim)


def _batch(library: Library, given: Sequence[bytes]) -> int:
    tag, seed, *rest = given
    columns = (_spans(library, rest[at : at + BATCH]) for at in range(0, len(rest), BATCH))
    arguments = *columns, BATCH, library.trust(), library.span(seed)
    return _verdict(library, "bls_batch_verify", _suite(library, tag), *arguments)


def _kzg(library: Library, given: Sequence[bytes]) -> int:
    """A core computes lines sooner than it can read them."""
    beforehand = Session(library.session.target)
    setup = prepared_setup(beforehand, None, Given(given[0], PLACE), with_lines=False)
    return _verdict(library, "kzg_verify", library.words(setup), *map(library.span, given[1:]))


def _msm(library: Library, given: Sequence[bytes]) -> int:
    count = len(given) // 2
    terms = _spans(library, given[:count]), _spans(library, given[count:]), count
    size = library.point_bytes(G1)
    return _point(library, "msm", size, library.c.PCLIB_G1, *terms, library.trust())


def _groth16(library: Library, given: Sequence[bytes]) -> int:
    plain = library.c.PCLIB_PLAIN
    files = (library.new("pclib_file", format=plain, bytes=library.span(each)) for each in given)
    return _verdict(library, "groth16_verify", *files, library.trust())


def _groth16_request(curve: Curve) -> Request:
    key, proof, inputs = samples.groth16_case(curve)
    points = {name: point for name, (point, _) in {**key.named, **proof.named}.items()}
    g1 = [points["a"], points["alpha"], points["c"], *(point for point, _ in key.ic)]
    g2 = [points[name] for name in ("b", "beta", "delta", "gamma")]
    return Request("groth16", g1, g2, inputs.numbers)


def _is_ethereums(curve: Curve) -> bool:
    return curve == curve_named(CURVE)


def _workload(
    call: Call,
    name: str | None = None,
    *,
    is_check: bool = True,
    exists_on: Callable[[Curve], bool] = _is_ethereums,
) -> Workload:
    """Under another `name` than its call's, it has no peers."""
    return Workload(
        name or call.name,
        lambda target: call.on(target)[0].done,
        None if name else lambda curve: Request(call.name, strings=call.strings(curve)),
        has_power=False,
        is_check=is_check,
        exists_on=exists_on,
        call=call,
    )


_VERIFY, _MSM = "bls-verify g2", "msm g1"
_KZG_JOBS = ("decompress g1", "decompress g2", _MSM, "precompute", "fixed-argument")
_GROTH16 = Call("groth16", (_MSM, "groth16-verify"), byte_samples.groth16, _groth16)

ON_BYTES = [
    replace(_workload(_GROTH16, exists_on=lambda _: True), request=_groth16_request, pairs=PAIRS),
    _workload(Call("bls-verify", (_VERIFY,), byte_samples.signed, _verify)),
    _workload(
        Call("bls-sign", ("hash g2", "multiply g2"), byte_samples.signing, _sign), is_check=False
    ),
    _workload(
        Call("bls-trusted-keys", ("sum g1", _VERIFY), byte_samples.signed_by_many, _trusted_keys),
        f"bls-{KEYS}-keys",
    ),
    _workload(
        Call("bls-batch", ("bls-batch g2",), byte_samples.batch, _batch), f"bls-batch-of-{BATCH}"
    ),
    _workload(Call("kzg-verify", _KZG_JOBS, byte_samples.opening, _kzg)),
    _workload(Call("g1-msm", (_MSM,), byte_samples.terms, _msm), is_check=False),
]
