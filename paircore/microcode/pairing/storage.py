"""How a batch and the final exponentiation divide a design's storage."""

from paircore.curves import BLS12
from paircore.microcode.design import TEMPORARIES, Design
from paircore.microcode.field.tower import GT_WORDS, gt_words
from paircore.microcode.pairing.pair import PAIR_WORDS


def batch_size(design: Design) -> int:
    """How many separate pairings run side by side. Only affine ones gain from it."""
    item = PAIR_WORDS + 2 * GT_WORDS + 1  # f is held twice, and the shared inversion takes a word
    spare = design.words - GT_WORDS - TEMPORARIES  # R-ate has a second value
    return max(spare // item, 1) if design.affine else 1


def room_for_powers(design: Design) -> int:
    """How many values a power may keep, beside the batch and the hard part's own."""
    held = batch_size(design) + (3 if design.curve.family == BLS12 else 4)
    words = design.words * GT_WORDS // gt_words(design.curve)
    return max((words - TEMPORARIES) // GT_WORDS - held, 0)
