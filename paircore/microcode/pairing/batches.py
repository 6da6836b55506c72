"""Separate pairings side by side, so that their affine Miller loops share each inversion."""

from collections.abc import Callable

from paircore.compiler.trace import Ref, local, subroutine, take
from paircore.microcode.field.gt import gt_conjugate, gt_copy, gt_one, gt_square
from paircore.microcode.field.tower import GT_WORDS
from paircore.microcode.groups.elements import slots
from paircore.microcode.options import when_validating
from paircore.microcode.pairing import affine, miller, walk
from paircore.microcode.pairing.final_exponentiation import final_exponentiation
from paircore.microcode.pairing.pair import PAIR_WORDS, receive_pair
from paircore.microcode.pairing.products import send_result


def _split(item: Ref) -> tuple[Ref, Ref]:
    """A loop steps through one array only, so each pair has its own f beside it."""
    return item.part(0, PAIR_WORDS), item.part(PAIR_WORDS, GT_WORDS)


@subroutine
def _receive_item(item: Ref) -> None:
    receive_pair.function(_split(item)[0])  # inline: the call stack has no level to spare


@subroutine
def _find_item_norm(item: Ref, *, add: bool) -> None:
    affine.find_norm(_split(item)[0], add=add)


@subroutine
def _move_item(item: Ref, *, digit: int) -> None:
    pair, f = _split(item)
    if not digit:
        gt_square(f)
    affine.move_t(pair, f, digit=digit)


@subroutine
def _batch_step(items: Ref, *, digit: int) -> None:
    _find_item_norm.each()(items, add=bool(digit))
    affine.invert_norms(items, stride=items.words)
    _move_item.each()(items, digit=digit)


@subroutine
def _close_item(item: Ref, *, of: str) -> None:
    """What `miller` does for a chunk after its loop."""
    pair, f = _split(item)
    if miller.loop_count(plain=of == "ate") < 0:
        walk.negate_t(pair)
        gt_conjugate(f)
    if of == "r-ate":
        miller.close_lone_r_ate(pair, f)
        return
    if of == "optimal-ate":
        walk.closing_steps(pair, add=lambda: miller.add_step(pair, f), alone=True)
    when_validating(walk.require_t_is_psi_q)(pair)


@subroutine
def _miller_loops(results: Ref, *, of: str) -> None:
    """The values are copied out, so that the final exponentiation has the pairs' storage."""
    items = local("items", PAIR_WORDS + GT_WORDS, items=results.items)
    values = [_split(item)[1] for item in slots(items)]
    for f in values:
        gt_one(f)
    _receive_item.each()(items)
    affine.walk_to(abs(miller.loop_count(plain=of == "ate")), _batch_step, items)
    _close_item.each()(items, of=of)
    for result, f in zip(slots(results), values, strict=True):
        gt_copy(result, f)


@subroutine
def _finish_item(f: Ref) -> None:
    final_exponentiation.function(f)  # inline, for the call stack again
    send_result(f)


def batch_entry(pairing: str, size: int) -> Callable[[], None]:
    @subroutine
    def next_batch(*, of: str) -> None:
        results = local("results", GT_WORDS, items=size)
        take(size)
        _miller_loops(results, of=of)
        _finish_item.each()(results)

    return lambda: next_batch.while_items_remain()(of=pairing)
