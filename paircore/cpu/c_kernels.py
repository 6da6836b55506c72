"""Kernels as C functions, on top of firmware/kernels.h."""

from collections.abc import Iterator, Sequence

from paircore.cpu.c_program import noinline_source
from paircore.cpu.prime import Prime
from paircore.cpu.steps import OUT, SCRATCH, Kernel, Multiply, Part, Sum, Terms


def kernel_source(name: str, kernel: Kernel, prime: Prime) -> list[str]:
    operands = "".join(f", const pc_limb *x{i}" for i in range(1, kernel.operands + 1))
    scratch = f"pc_limb s[{kernel.scratch_limbs + 1}], sum[PC_LIMBS + 1];"
    return noinline_source(f"{name}(pc_limb *out{operands})", [scratch, *_body(kernel, prime)])


def _body(kernel: Kernel, prime: Prime) -> Iterator[str]:
    """Neighbouring products, and a word's two reductions, go two at a time."""
    steps = list(kernel.steps)
    while steps:
        first, *rest = steps
        group = steps[: 1 + (bool(rest) and _kind(first) == _kind(rest[0]))]
        del steps[: len(group)]
        products = [(s.out, s.a, s.b) for s in group if not isinstance(s, Sum)]
        if products:
            yield _together(_kind(first), [list(map(_pointer, parts)) for parts in products])
        else:
            yield from _sums([step for step in group if isinstance(step, Sum)], prime)


def _kind(step: object) -> str:
    if isinstance(step, Sum):
        return "pc_reduce" if step.low_terms else "sum"
    return "pc_multiply" if isinstance(step, Multiply) else "pc_montgomery"


def _together(function: str, calls: Sequence[Sequence[str]]) -> str:
    arguments = ", ".join(argument for call in calls for argument in call)
    return f"{function}{'_two' * (len(calls) - 1)}({arguments});"


def _sums(steps: list[Sum], prime: Prime) -> Iterator[str]:
    if steps[0].low_terms:
        spare = [f"reduced[{lane}]" for lane in range(len(steps))]
        yield "pc_limb low[2][PC_LIMBS + 1], reduced[2][PC_LIMBS];"
        for lane, step in enumerate(steps):
            terms = _named(step.low_terms)
            yield from _add(f"low[{lane}]", terms, step.bias * prime.radix, prime, top=True)
        yield _together("pc_reduce", [(out, f"low[{lane}]") for lane, out in enumerate(spare)])
    for lane, step in enumerate(steps):
        terms = _named(step.terms) + [(1, f"reduced[{lane}]", False)] * bool(step.low_terms)
        out = "sum" if step.fold else _pointer(step.out)
        yield from _add(out, terms, step.offset, prime, top=step.fold or step.out.signed)
        if step.fold:
            yield f"pc_fold({_pointer(step.out)}, sum);"


_Named = list[tuple[int, str, bool]]  # a factor, a pointer, and whether there is a top limb


def _named(terms: Terms) -> _Named:
    return [(factor, _pointer(part), part.signed) for factor, part in terms]


def _pointer(part: Part) -> str:
    base = {SCRATCH: "s", OUT: "out"}.get(part.base, f"x{part.base}")
    return f"({base} + {part.offset})" if part.offset else base


def _add(out: str, terms: _Named, offset: int, prime: Prime, *, top: bool) -> Iterator[str]:
    column = "".join(f" + {factor} * PC_WIDE({at}[i])" for factor, at, _ in terms)
    tops = "".join(f" + {k} * PC_WIDE({at}[PC_LIMBS])" for k, at, signed in terms if signed)
    # A small offset, such as the bias taken back, can start the carry.
    small = abs(offset) < 1 << 31
    yield "{"
    yield f"    pc_signed_double_limb carry = {offset * small};"
    if not small:
        yield f"    static const pc_limb offset[] = {{{prime.literal(offset, prime.limbs + 1)}}};"
        column, tops = f"{column} + offset[i]", f"{tops} + offset[PC_LIMBS]"
    yield f"    PC_COLUMNS({out}, carry{column})"
    if top:
        yield f"    {out}[PC_LIMBS] = (pc_limb)(carry{tops});"
    yield "}"
