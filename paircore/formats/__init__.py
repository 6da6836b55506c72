"""The files that paircore reads and writes."""

from paircore.formats.numbers import to_hex
from paircore.formats.pairs import MAX_PAIRS, Pair, PairsInput, parse_pairs, read_pairs

__all__ = ["MAX_PAIRS", "Pair", "PairsInput", "parse_pairs", "read_pairs", "to_hex"]
