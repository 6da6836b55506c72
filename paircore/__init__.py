"""A pairing processor with its compiler, golden model and tools.

The names here are the public interface. Everything in the subpackages may change.
"""

from paircore.api.bench import BenchResult, bench, write_csv
from paircore.api.checks import CheckResult, check, groth16
from paircore.api.curves import CurveFacts, FoundCurve, find_curve, list_curves, show_curve
from paircore.api.export import ExportResult, export
from paircore.api.lines import PrecomputeResult, precompute
from paircore.api.listing import listing
from paircore.api.pairing import PairResult, pair
from paircore.api.plot import plot, plot_times
from paircore.api.synthesis import SynthResult, synth
from paircore.api.table4 import table4
from paircore.errors import InputError, MismatchError, PaircoreError, ToolError

__all__ = [
    "BenchResult",
    "CheckResult",
    "CurveFacts",
    "ExportResult",
    "FoundCurve",
    "InputError",
    "MismatchError",
    "PairResult",
    "PaircoreError",
    "PrecomputeResult",
    "SynthResult",
    "ToolError",
    "bench",
    "check",
    "export",
    "find_curve",
    "groth16",
    "list_curves",
    "listing",
    "pair",
    "plot",
    "plot_times",
    "precompute",
    "show_curve",
    "synth",
    "table4",
    "write_csv",
]
