"""Listing, describing and finding curves."""

from dataclasses import dataclass
from pathlib import Path

from paircore.compiler.estimate import estimate
from paircore.curves import G1, G2, Curve, built_in_curves, search
from paircore.curves.families import Family
from paircore.curves.security import security
from paircore.curves.seeds import format_sum
from paircore.curves.validity import seed_problem
from paircore.errors import InputError
from paircore.formats.curve_file import (
    checked_name,
    curve_text,
    load_curve,
    parse_curve,
    signed_integer,
)
from paircore.formats.output import Output, writing
from paircore.formats.place import Place, require_choice
from paircore.formats.text import parse_json
from paircore.machine import DEFAULT_PROFILE, Profile, build_machine, load_profile
from paircore.machine.hmm import Hmm
from paircore.machine.profile import profile_file
from paircore.microcode.options import Option
from paircore.microcode.programs.pairings import pairing_program
from paircore.toolchain.progress import activity
from paircore.toolchain.roms import built_in_code


@dataclass(frozen=True)
class CurveFacts:
    """y^2 = x^3 + b over Fp, with the tower u^2 = beta, w^(degree / 2) = xi[0] + xi[1] u."""

    curve: str
    aliases: tuple[str, ...]
    family: str
    seed: str
    p_bits: int
    r_bits: int
    security: str
    multiplier: str  # the default
    why_not_hmm: str | None
    p: int
    r: int
    b: int
    beta: int
    xi: tuple[int, int]
    twist: str
    g1: G1
    g2: G2
    degree: int = 12  # of the embedding


@dataclass(frozen=True)
class FoundCurve:
    facts: CurveFacts
    profile: str
    multiplier: str
    estimated_cycles: int  # one optimal ate pairing, without validation


def list_curves() -> list[CurveFacts]:
    return [show_curve(curve) for curve in built_in_curves()]


def show_curve(curve: str | Path | Curve) -> CurveFacts:
    """`curve` is a name, an alias or a curve file."""
    it, profile = load_curve(curve), load_profile(DEFAULT_PROFILE)
    return CurveFacts(
        curve=it.name,
        aliases=it.aliases,
        family=it.family.name,
        seed=format_sum(it.seed),
        p_bits=it.p.bit_length(),
        r_bits=it.r.bit_length(),
        security=security(it),
        multiplier=build_machine(it, profile).multiplier,
        why_not_hmm=Hmm(it, profile).misfit(),
        degree=it.degree,
        **{key: getattr(it, key) for key in ("p", "r", "b", "beta", "xi", "twist", "g1", "g2")},
    )


def find_curve(
    family: str,
    bits: int | None = None,
    out: str | Path | None = None,
    *,
    seed: int | str | None = None,
    name: str | None = None,
    profile: str | Path = DEFAULT_PROFILE,
    multiplier: str | None = None,
    force: bool = False,
) -> FoundCurve:
    """A curve whose p has at least `bits` bits, or the curve of one `seed`, saved as `out`."""
    require_choice("family", family.lower(), search.FAMILIES)
    kind, size = search.FAMILIES[family.lower()], load_profile(profile)
    name = None if name is None else checked_name(name, Place("--name"))
    if (bits is None) == (seed is None):
        raise InputError("give either --bits, to search, or --seed, to try one seed")
    outputs = [] if out is None else [Output(out, force=force, inputs=[profile_file(profile)])]
    with writing(*outputs) as drafts:
        if bits is not None:
            with activity(f"Searching for a {kind.name} seed"):
                curve = _search(kind, bits, name, size)
        else:
            curve = _derive(kind, signed_integer(seed, Place("--seed")), name)
        text = curve_text(curve)
        curve = parse_curve(parse_json(text, "--name"), "--name")  # the checks of `--curve`
        machine = build_machine(curve, size, multiplier)
        image = built_in_code(pairing_program, machine)
        cycles = estimate(image, machine, entry=0, options=1 << Option.NO_VALIDATE).total()
        for draft in drafts:
            draft.write(text)
    return FoundCurve(show_curve(curve), size.name, machine.multiplier, cycles)


def _derive(family: Family, seed: int, name: str | None) -> Curve:
    if problem := seed_problem(family, seed):
        raise InputError(f"seed {format_sum(seed)[:80]}: {problem}")
    name = name or f"{family.name}-{family.p(seed).bit_length()}-{seed % (1 << 16):04x}"
    return search.derive(name, family, seed)


def _search(family: Family, bits: int, name: str | None, profile: Profile) -> Curve:
    """A division by shifts gains the most, and u^2 = -1 comes next. Only a small |s| has one."""
    curves = []
    for seed in search.seeds(family, bits):
        curves.append(_derive(family, seed, name))
        if curves[-1].beta == -1:
            break
    if not curves:
        raise InputError(f"no {family.name} seed near a power of two gives {bits} bits; try more")
    return min(curves, key=lambda curve: (not Hmm(curve, profile).divides_by_shifts, -curve.beta))
