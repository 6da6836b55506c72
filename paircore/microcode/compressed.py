"""Karabina's squaring, which updates four of an element's six words, and the way back.

The other two, g0 and g3, follow from those four by one division. Several elements share its
inversion: `suspend` each, invert `norms`, then `decompress` them in the opposite order.
"""

from __future__ import annotations

from paircore.compiler.trace import Ref, constant, flag_if_zero, select, subroutine, the_curve
from paircore.compiler.values import Value
from paircore.microcode.tower import compressed_square, fp2_norm

_KEPT = (3, 2, 1, 5)  # where g1, g4, g2 and g5 are stored
_G0, _G3 = 0, 4


def _load(f: Ref) -> list[Value]:
    return [f[offset] for offset in _KEPT]


def _store(f: Ref, words: list[Value]) -> None:
    for offset, word in zip(_KEPT, words, strict=True):
        f[offset] = word


@subroutine
def compress(out: Ref, a: Ref) -> None:
    """A compressed element is kept tripled, which saves a term in each sum of its square."""
    _store(out, [3 * word for word in _load(a)])


@subroutine
def square_compressed(f: Ref) -> None:
    _store(f, compressed_square(*_load(f)))


@subroutine
def suspend(out: Ref, a: Ref, norms: Ref) -> None:
    """Writes g3 as a fraction over Fp, and multiplies `norms` by the denominator.

    g0's word holds the denominator meanwhile, with the former `norms` in its upper lane.
    """
    third = the_curve().field(3).inverse()
    g1, g4, g2, g5 = kept = [word * third for word in _load(a)]
    usual = g5.square().times_xi() + 3 * g2.square() - 2 * g4
    without_g1 = (g2 + g5).square() - g2.square() - g5.square()
    flag_if_zero(g1)
    flag_if_zero(select(g1.im(), constant(1)))
    above, below = select(without_g1, usual), select(g4, 4 * g1)
    # Only the element 1 has g1 = g4 = 0. Its g3 is 0 / 1, which leaves the other fractions whole.
    norm = fp2_norm(below)
    flag_if_zero(norm)
    norm = select(constant(1), norm)
    _store(out, kept)
    out[_G3] = above * below.conjugate()
    out[_G0] = norm.with_upper(norms[0].re())
    norms[0] = norms[0].re() * norm


@subroutine
def decompress(f: Ref, inverse: Ref) -> None:
    """`inverse` is 1 over the denominators up to f's, and then over those before it."""
    g1, g4, g2, g5 = _load(f)
    norm, earlier = f[_G0].re(), f[_G0].im()
    f[_G3] = g3 = f[_G3] * (inverse[0].re() * earlier)
    f[_G0] = (2 * g3.square() + g1 * g5 - 3 * (g4 * g2)).times_xi() + constant(1)
    inverse[0] = inverse[0].re() * norm
