"""Jobs over any number of pairs in fixed memory, around a Miller loop for one chunk of them."""

from collections.abc import Callable

from paircore.compiler.trace import Ref, Subroutine, local, subroutine, take
from paircore.microcode.design import Design
from paircore.microcode.field.gt import gt_multiply, gt_send, send_is_one
from paircore.microcode.field.tower import GT_WORDS, gt_words
from paircore.microcode.options import Option
from paircore.microcode.pairing.final_exponentiation import final_exponentiation

_RESERVED_WORDS = 3 * GT_WORDS + 22  # three Fp12 values, and a Miller step's temporaries
_MAX_CHUNK = 64  # past this, sharing more squarings gains under 1%


def chunk_size(design: Design, item_words: int, reserved: int = _RESERVED_WORDS) -> int:
    """How many items fit in storage at once. What is `reserved` grows with the degree."""
    spare = design.words - reserved * gt_words(design.curve) // GT_WORDS
    return min(max(spare // item_words, 1), _MAX_CHUNK)


def finish(f: Ref) -> None:
    final_exponentiation(f)
    send_result(f)


def send_result(f: Ref) -> None:
    gt_send.when(Option.IS_ONE, is_set=False)(f)
    send_is_one.when(Option.IS_ONE)(f)


def finish_product(total: Ref, name: str, miller_loop: Subroutine, chunk: int) -> None:
    """Multiplies in the items that remain, a chunk at a time, and sends the product's pairing."""

    @subroutine
    def next_chunk(total: Ref, *, of: str) -> None:
        f = local("f", gt_words())
        take(chunk)
        miller_loop(f)
        gt_multiply(total, total, f)

    next_chunk.while_items_remain()(total, of=name)
    finish(total)


def entry_points(name: str, miller_loop: Subroutine, chunk: int) -> dict[str, Callable[[], None]]:
    """`name` multiplies all the pairings, with one final exponentiation; `name each` does not."""

    def product() -> None:
        total = local("total", gt_words())
        take(chunk)
        miller_loop(total)
        finish_product(total, name, miller_loop, chunk)

    @subroutine
    def next_pairing(*, of: str) -> None:
        f = local("f", gt_words())
        take(1)
        miller_loop(f)
        finish(f)

    return {name: product, f"{name} each": lambda: next_pairing.while_items_remain()(of=name)}
