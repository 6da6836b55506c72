"""Fixed arguments: the lines of each Q, computed once and streamed in afterwards."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from paircore.api.inputs import Pairs, agreed_curve, agreed_pairing, take_pairs, with_generators
from paircore.curves import G2
from paircore.formats.lines import LINES_FILE, lines_json, most_points
from paircore.formats.output import Output, writing
from paircore.formats.place import Place
from paircore.jobs.pairings import LINE_NUMBERS, lines_field, lines_of
from paircore.jobs.session import Session
from paircore.machine.profile import DEFAULT_PROFILE, profile_file
from paircore.microcode.programs.pairings import PAIRINGS
from paircore.targets.choice import Where, choose_target


@dataclass(frozen=True)
class PrecomputeResult:
    points: int  # distinct ones
    lines: int  # for each
    cycles: int | None  # None on a CPU
    curve: str


def precompute(
    pairs: Pairs,
    out: str | Path,
    *,
    curve: str | None = None,
    validate: bool = True,
    **where: Unpack[Where],
) -> PrecomputeResult:
    """Computes the optimal ate lines of each q in `pairs`, and writes them to `out`."""
    given = take_pairs(pairs, needs_p=False)
    chosen = agreed_curve(curve, [(given.curve, given.source)])
    chosen.require_degree_12("precompute")
    target = choose_target(chosen, **where)
    if agreed_pairing(None, given, chosen) != PAIRINGS[0]:
        raise Place(given.source)["pairing"].refusal(f"lines are for {PAIRINGS[0]} only")
    if pairs is None:
        given = with_generators(given, chosen)
    place = Place(given.source)["pairs"]
    places: dict[G2 | None, Place] = {}
    for index, pair in enumerate(given.pairs):
        places.setdefault(pair.q, place[index]["q"])
    size, session = lines_field(chosen).numbers, Session(target, validate)
    if len(places) > (most := most_points(chosen, size)):
        raise place.refusal(f"{len(places)} distinct q, and a lines file has room for {most}")
    inputs = [pairs, profile_file(where.get("profile") or DEFAULT_PROFILE)]
    with writing(Output(out, LINES_FILE, inputs=inputs)) as (draft,):
        table = dict(zip(places, lines_of(session, list(places.items())), strict=True))
        draft.write(lines_json(table, chosen, validate))
    return PrecomputeResult(len(table), size // LINE_NUMBERS, session.cycles, chosen.name)
