"""The public names, which `paircore` imports from here when one is first used."""

from paircore.api.abe import AbeResult, abe_decrypt, abe_encrypt, abe_keygen, abe_setup
from paircore.api.bench import bench
from paircore.api.checks import CheckResult
from paircore.api.compilation import CompileResult, compile_image
from paircore.api.curves import CurveFacts, FoundCurve, find_curve, list_curves, show_curve
from paircore.api.ethereum import (
    KzgSetup,
    PrecompileResult,
    check,
    kzg_prepare,
    kzg_verify,
    precompile,
)
from paircore.api.export import ExportResult, export
from paircore.api.groth16 import Groth16Result, PreparedKey, groth16, groth16_prepare
from paircore.api.hashing import HashResult, hash_to_curve
from paircore.api.lines import PrecomputeResult, precompute
from paircore.api.listing import listing
from paircore.api.multiplication import MulResult, mul
from paircore.api.pairing import PairResult, pair
from paircore.api.points import PointsResult, add_points, compress, decompress, msm
from paircore.api.running import RunResult, run_image
from paircore.api.signatures import (
    BlsResult,
    VerifyResult,
    bls_aggregate,
    bls_check_proof,
    bls_keygen,
    bls_prove,
    bls_sign,
    bls_verify,
    bls_verify_batch,
)
from paircore.api.soc import SocResult, soc
from paircore.api.sweep import sweep
from paircore.api.synthesis import SynthResult, synth
from paircore.benchmarks.plot import plot, plot_times
from paircore.benchmarks.rows import BenchResult
from paircore.benchmarks.sheet import write_csv
from paircore.benchmarks.sweep import SweepResult
from paircore.benchmarks.table4 import table4
from paircore.errors import (
    InputError,
    MismatchError,
    PaircoreError,
    ToolError,
    UnsatisfiedPolicyError,
)
