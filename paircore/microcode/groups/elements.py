"""Elements of the three groups on their way in and out: validation, and the affine form."""

from collections.abc import Callable, Sequence

from paircore.compiler.trace import (
    Ref,
    Subroutine,
    constant,
    flag_if_zero,
    invert,
    local,
    public,
    random,
    receive,
    receive_flag,
    require_nonzero,
    require_zero,
    select,
    send,
    subroutine,
    the_curve,
)
from paircore.curves import BN
from paircore.machine.isa import Fault
from paircore.microcode import groups
from paircore.microcode.groups import G1, G2, GT, Group, Points
from paircore.microcode.options import when_validating

OFF_CURVE: dict[Group, Fault] = {G1: Fault.NOT_ON_CURVE, G2: Fault.NOT_ON_TWIST}
OUTSIDE = {G1: Fault.NOT_IN_G1, G2: Fault.NOT_IN_G2, GT: Fault.REFUSED}


@public
@subroutine
def _refuse() -> None:
    require_zero(constant(1))


@subroutine
def _require_set(*, count: int, bits: str) -> None:
    """Refuses the job unless just `count` are set of the option bits whose digits are given."""
    first, rest = int(bits[0]), bits[1:]
    for is_set in (True, False):
        left = count - is_set
        if not 0 <= left <= len(rest):
            _refuse.when(first, is_set=is_set)()
        elif rest:
            _require_set.when(first, is_set=is_set)(count=left, bits=rest)


def by_group(routine: Subroutine, *choices: Group) -> Callable[[], None]:
    """An entry point that runs `routine` for the one group that the job's options must name."""

    def entry() -> None:
        _require_set(count=1, bits="".join(str(group.option) for group in choices))
        for group in choices:
            routine.when(group.option)(group=group)

    return entry


def slots(array: Ref) -> list[Ref]:
    """All of an array's items, in use or not."""
    return [array.part(index * array.words, array.words) for index in range(array.items)]


@subroutine
def _receive_word(word: Ref, *, swapped: bool) -> None:
    first, second = receive(), receive()
    word[0] = second.with_upper(first) if swapped else first.with_upper(second)


@subroutine
def receive_affine(x: Ref, *, group: Group) -> None:
    """The numbers alone, unchecked."""
    for offset in range(group.affine_words):
        _receive_word(x.part(offset), swapped=group is G1)


@subroutine
def draw(mask: Ref) -> None:
    mask[0] = random()


@subroutine
def rescale(x: Ref, mask: Ref, *, group: Points) -> None:
    """The same point, in other coordinates."""
    x.store([word * mask[0].re() for word in x.part(0, group.words)])


def receive_element(x: Ref, group: Group, mask: Ref | None = None) -> None:
    """A point's numbers are followed by its flag for infinity."""
    receive_affine(x.part(0, group.affine_words), group=group)
    if group is not GT:
        receive_flag()
        given = [*x.part(0, group.affine_words), constant(1)]
        x.store(select(zero, word) for zero, word in zip(group.identity(), given, strict=True))
        if mask:
            rescale(x, mask, group=group)
    when_validating(validate)(x, group=group)


@public
@subroutine
def validate(x: Ref, *, group: Group) -> None:
    """In the subgroup, and nowhere else, the endomorphism multiplies by a short number."""
    curve, rest, mapped = the_curve(), local("rest", group.words), local("mapped", group.words)
    if isinstance(group, Points):
        a, b, c = group.projective(x.load())
        require_zero(b.square() * c - a.square() * a - c.square() * c * group.b(), OFF_CURVE[group])
    else:
        _require_cyclotomic(x, rest, mapped)
    if group is G1 and curve.family == BN:  # the whole curve is the subgroup
        return
    groups.copy(rest, x, group=group)
    factor = curve.seed**2 if group is G1 else 1 - curve.family.trace(curve.seed)
    groups.constant_multiple(rest, group=group, factor=factor)
    groups.image(mapped, x, group=group, power=1)
    groups.add(rest, rest, mapped, group=group)
    _require_identity(rest, group=group)


def _require_cyclotomic(x: Ref, rest: Ref, mapped: Ref) -> None:
    """x^(p^4 - p^2 + 1) = 1. The conjugate inverts only there, and never inverts zero."""
    groups.image(mapped, x, group=GT, power=2)
    groups.image(rest, mapped, group=GT, power=2)
    groups.add(rest, rest, x, group=GT)
    groups.copy(mapped, x, group=GT)
    groups.negate(mapped, group=GT)
    groups.image(mapped, mapped, group=GT, power=2)
    groups.add(rest, rest, mapped, group=GT)
    _require_identity(rest, group=GT)
    groups.copy(mapped, x, group=GT)
    groups.negate(mapped, group=GT)
    groups.add(rest, x, mapped, group=GT)
    _require_identity(rest, group=GT)


@public
@subroutine
def _require_identity(x: Ref, *, group: Group) -> None:
    if isinstance(group, Points):
        point = group.projective(x.load())
        require_zero(point.z, OUTSIDE[group])
        require_nonzero(point.y, OUTSIDE[group])  # points of even order can lead to (0, 0, 0)
        return
    for word, one in zip(x, group.identity(), strict=True):
        require_zero(word - one, OUTSIDE[group])


@subroutine
def _send_word(word: Ref, *, swapped: bool) -> None:
    for lane in (word[0].re(), word[0].im())[:: -1 if swapped else 1]:
        send(lane)


@subroutine
def send_affine(x: Ref, *, group: Group) -> None:
    for offset in range(group.affine_words):
        _send_word(x.part(offset), swapped=group is G1)


@subroutine
def _enlist(x: Ref, product: Ref, *, group: Points) -> None:
    """Montgomery's trick, forwards. Infinity becomes (0, 0), and leaves the product alone."""
    *coordinates, z = x.load()
    norm = z.re() if group is G1 else z * z.conjugate()
    flag_if_zero(norm)
    factor = (
        select(constant(0), product[0].re()) if group is G1 else z.conjugate() * product[0].re()
    )
    norm = select(constant(1), norm)
    x.store([*(word * factor for word in coordinates), norm])
    product[0] = product[0].re() * norm.re()


@subroutine
def _divide(x: Ref, inverse: Ref, *, group: Points) -> None:
    *coordinates, norm = x.load()
    x.part(0, group.affine_words).store(word * inverse[0].re() for word in coordinates)
    inverse[0] = inverse[0].re() * norm.re()


@subroutine
def send_element(x: Ref, *, group: Group) -> None:
    """Spoils x. A point goes out affine, and infinity as zeros."""
    if isinstance(group, Points):
        make_affine(slots(x), group)
    send_affine(x, group=group)


def send_chunk(array: Ref, group: Group) -> None:
    """As `send_element` on the chunk's items, with one inversion. Every slot must be written."""
    if isinstance(group, Points):
        make_affine(slots(array), group)
    send_affine.each()(array, group=group)


def make_affine(points: Sequence[Ref], group: Points) -> None:
    """With one inversion. Each point's last word is spoilt."""
    product = local("product", 1)
    product[0] = constant(1)
    for x in points:
        _enlist(x, product, group=group)
    invert(product)
    for x in reversed(points):
        _divide(x, product, group=group)
