"""A pairing processor with its compiler, golden model and tools.

The names here are the public interface. Everything in the subpackages may change.
"""

from paircore.api.curves import CurveFacts, FoundCurve, find_curve, list_curves, show_curve
from paircore.api.listing import listing
from paircore.api.pairing import PairResult, pair
from paircore.errors import InputError, MismatchError, PaircoreError, ToolError

__all__ = [
    "CurveFacts",
    "FoundCurve",
    "InputError",
    "MismatchError",
    "PairResult",
    "PaircoreError",
    "ToolError",
    "find_curve",
    "list_curves",
    "listing",
    "pair",
    "show_curve",
]
