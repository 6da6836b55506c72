"""The `pairing` program: every pairing that the curve has, as products and as batches."""

from paircore.compiler import ir
from paircore.compiler.trace import Ref, local, subroutine
from paircore.curves import BN, Curve
from paircore.microcode.design import Design, Source
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.pairing import miller
from paircore.microcode.pairing.abreast import abreast_entry
from paircore.microcode.pairing.batches import batch_entry
from paircore.microcode.pairing.pair import (
    PAIR_WORDS,
    neutral_pair,
    pair_words,
    receive_secret_pairs,
)
from paircore.microcode.pairing.products import chunk_size, entry_points
from paircore.microcode.pairing.storage import batch_size

PAIRINGS = ("optimal-ate", "ate", "r-ate")  # in the order of their entry points
BETA_WEIL = "beta-weil"  # which has a program of its own

# A shared inversion takes a word for each pair, and the inversion itself ten or so.
_BESIDE_AN_AFFINE_PRODUCT = 3 * GT_WORDS + 12


def pairings_on(curve: Curve) -> tuple[str, ...]:
    return PAIRINGS if curve.family == BN else PAIRINGS[:1]


def pairs_in_chunk(design: Design, entry: str) -> int:
    """How many pairs an entry point of `pairing_program` takes in before it checks their Q."""
    if entry.endswith(" each"):
        return batch_size(design) if design.affine else design.abreast
    most = chunk_size(design, pair_words(design.curve))
    if design.affine:
        return min(most, chunk_size(design, PAIR_WORDS + 1, _BESIDE_AN_AFFINE_PRODUCT))
    return most


def program_for(design: Design, pairs: int) -> Source:
    """The quicker program for so many pairs. Either one is right for any number."""
    return lone_pairing_program if design.affine and pairs <= 1 else pairing_program


def pairing_program(design: Design) -> ir.Program:
    return _program(design, pairs_in_chunk(design, PAIRINGS[0]), batch_size(design))


def lone_pairing_program(design: Design) -> ir.Program:
    """Chunks of one pair, since a shared inversion does work for every slot of a chunk."""
    return _program(design, chunk=1, batch=1)


def _program(design: Design, chunk: int, batch: int) -> ir.Program:
    def receive_chunk() -> Ref:
        pairs = local("pairs", pair_words(), items=chunk)
        neutral_pair(pairs)  # for a product of no pairs
        receive_secret_pairs(pairs)
        return pairs

    @subroutine
    def optimal_ate_chunk(f: Ref) -> None:
        miller.optimal_ate(receive_chunk(), f)

    @subroutine
    def ate_chunk(f: Ref) -> None:
        miller.ate(receive_chunk(), f)

    @subroutine
    def r_ate_factors(f: Ref, g: Ref) -> None:
        miller.r_ate(receive_chunk(), f, g)

    @subroutine
    def r_ate_chunk(f: Ref) -> None:
        g = local("g", GT_WORDS)
        # Affine steps invert, which leaves the call stack no level for this routine.
        (r_ate_factors.function if design.affine else r_ate_factors)(f, g)
        miller.join_r_ate(f, g)

    loops = zip(
        pairings_on(design.curve), (optimal_ate_chunk, ate_chunk, r_ate_chunk), strict=False
    )
    entries = {k: v for name, loop in loops for k, v in entry_points(name, loop, chunk).items()}
    if batch > 1:
        entries |= {f"{name} each": batch_entry(name, batch) for name in pairings_on(design.curve)}
    elif design.abreast > 1 and not design.affine:
        entries |= {f"{name} each": abreast_entry(name) for name in pairings_on(design.curve)}
    products_first = sorted(entries, key=lambda name: name not in PAIRINGS)
    ordered = {name: entries[name] for name in products_first}
    return design.trace(ordered, any_degree=not design.affine)
