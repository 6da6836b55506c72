"""The jobs that make and verify BLS signatures. `group` is that of the signatures."""

from paircore.jobs import fields
from paircore.jobs.layout import Each, Field, Layout, Part
from paircore.jobs.multiples import secret_scalar
from paircore.microcode.design import Design, Source
from paircore.microcode.groups import G1, Points
from paircore.microcode.groups.recoding import variable_comb
from paircore.microcode.groups.weights import WEIGHT_BITS
from paircore.microcode.options import Option
from paircore.microcode.programs import signatures
from paircore.microcode.programs.catalog import suite_program
from paircore.microcode.programs.signing import RANDOM

VERDICT = Field("verdict", "1 if the equation holds, and 0 if not", numbers=1)
_WEIGHT = Field("weight", "Random bits, which no signer can have foreseen", flags=WEIGHT_BITS)
_TRUSTING = (Option.NO_VALIDATE,)


def _layout(
    design: Design, group: Points, name: str, about: str, source: Source, *inputs: Part
) -> Layout:
    chunk = signatures.keys_in_chunk(design, batch=name == "bls-batch")
    return Layout(
        f"{name} {group}",
        about,
        source,
        f"{name} {group}",
        "keys",
        inputs,
        VERDICT,
        allows=_TRUSTING,
        checked_together=chunk if group is G1 else 1,
    )


def _key_and_signature(design: Design, group: Points) -> tuple[Field, Field]:
    key = fields.coded(design.curve, "key", signatures.key_group(group))
    return key, fields.coded(design.curve, "signature", group)


def verify_layout(design: Design, group: Points) -> Layout:
    source = signatures.verify_g1_program if group is G1 else signatures.verify_g2_program
    about = f"Whether one signature in {group.name.upper()} is that of each key on its hash"
    key, signature = _key_and_signature(design, group)
    item = Each((key, fields.hashed(group)))
    return _layout(design, group, "bls-verify", about, source, signature, item)


def batch_layout(design: Design, group: Points) -> Layout:
    source = signatures.batch_g1_program if group is G1 else signatures.batch_g2_program
    about = f"Whether every signature in {group.name.upper()} is that of its key on its hash"
    item = Each((*_key_and_signature(design, group), fields.hashed(group), _WEIGHT))
    return _layout(design, group, "bls-batch", about, source, item)


def sign_layout(design: Design, group: Points) -> Layout:
    """A hardened core's. A `key` that is not the scalar's own fails the check, as a fault does."""
    name, u = f"bls-sign {group}", fields.hashed(group)
    about = f"The signature in {group.name.upper()} on a hash, once it has verified under `key`"
    scalar = secret_scalar(design, "scalar", variable_comb(design, group))
    inputs = u, scalar, _key_and_signature(design, group)[0], u
    result = fields.result(design.curve, "result", group)
    return Layout(name, about, suite_program, name, None, inputs, result, allows=_TRUSTING)


def random_layout(design: Design) -> Layout:
    """A hardened core's."""
    bits = design.curve.p.bit_length() - 1
    number = Field("random", "A uniform number, a bit shorter than p", 1, shape=(("bits", bits),))
    about = "Numbers from the entropy port, with which to share and blind a scalar"
    return Layout(RANDOM, about, suite_program, RANDOM, "numbers", (), Each((number,)))
