"""A pairing processor with its compiler, golden model and tools.

The names here are the public interface. Everything in the subpackages may change.
"""

from paircore.api.listing import listing
from paircore.api.pairing import PairResult, pair
from paircore.errors import InputError, MismatchError, PaircoreError, ToolError

__all__ = [
    "InputError",
    "MismatchError",
    "PairResult",
    "PaircoreError",
    "ToolError",
    "listing",
    "pair",
]
