"""The jobs that verify a Groth16 proof on coded points."""

from paircore.jobs import fields
from paircore.jobs.layout import Field, Layout
from paircore.jobs.pairings import PADDING, lines_field
from paircore.jobs.signatures import VERDICT
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2, GT, Group
from paircore.microcode.options import Option
from paircore.microcode.programs import proofs

_SUM = Field("sum", "The sum of input[i] times IC[i + 1], as `msm` sent it. It is not checked", 2)


def _coded(design: Design, group: Group, *names: str) -> list[Field]:
    return [fields.coded(design.curve, name, group) for name in names]


def verify_layout(design: Design) -> Layout:
    first = *_coded(design, G1, "a", "c"), *_coded(design, G2, "b", "delta")
    second = *_coded(design, G1, "alpha", "ic0"), *_coded(design, G2, "beta", "gamma")
    return Layout(
        proofs.VERIFY,
        "Whether Groth16's equation holds",
        proofs.verify_program,
        proofs.VERIFY,
        None,
        (*first, *second, _SUM),
        VERDICT,
        allows=(Option.NO_VALIDATE,),
        checked_together=proofs.PAIRS,
    )


def prepared_layout(design: Design) -> Layout:
    curve, proof = design.curve, (*_coded(design, G1, "a", "c"), *_coded(design, G2, "b"))
    lines = Field(
        "key_lines",
        "The lines of delta and of gamma, by turns, as `precompute` sent them",
        proofs.FIXED_PAIRS * lines_field(curve).numbers,
    )
    about = "e(alpha, beta) e(IC[0], gamma), as `optimal-ate` sent it under PEER_POWER"
    return Layout(
        proofs.PREPARED,
        "Whether Groth16's equation holds, for a prepared key",
        proofs.prepared_program,
        proofs.PREPARED,
        None,
        (*proof, _SUM, lines, PADDING, Field("key_product", about, fields.numbers_in(curve, GT))),
        VERDICT,
        allows=(Option.NO_VALIDATE,),
        checked_together=2,
    )
