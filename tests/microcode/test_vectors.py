"""Known answers and known refusals, which come from outside the compiler and the models."""

import pytest

from paircore import pair
from paircore.microcode.programs.pairings import PAIRINGS
from tests.support.configurations import CONFIGURATIONS
from tests.support.pairing_jobs import generators, pairs_in_a_chunk
from tests.support.vectors import NOT_IN_THE_ROM, flaw, only_pair, refusal, vectors


def on_every_configuration(section):
    return [
        pytest.param(options, entry, marks=each.marks, id=f"{each.id}-{entry['name']}")
        for each in CONFIGURATIONS
        for options in each.values
        for entry in vectors(options["curve"])[section]
        if entry.get("pairing") not in NOT_IN_THE_ROM
    ]


@pytest.mark.parametrize(("options", "case"), on_every_configuration("cases"))
def test_the_rtl_gives_every_known_answer(options, case):
    assert pair(case, on="rtl", **options).gt == tuple(int(n, 16) for n in case["gt"])


@pytest.mark.parametrize(("options", "entry"), on_every_configuration("refused"))
def test_the_rtl_refuses_every_bad_pair_with_its_cause(machine, options, entry):
    cause = flaw(machine.curve, only_pair(entry))
    assert f"pairs[0].{cause}" in refusal(entry, on="rtl", **options)


def test_a_bad_pair_among_good_ones_is_named_under_every_pairing(machine, options, pairing):
    curve, count = machine.curve, pairs_in_a_chunk(machine) + 2
    # Each entry moves on by one, so that all places in a chunk, and a second chunk, are met.
    for turn, entry in enumerate(vectors(curve.name)["refused"], start=PAIRINGS.index(pairing)):
        pairs, index = [generators(machine)] * count, turn % count
        pairs[index] = only_pair(entry)
        message = refusal(pairs, pairing=pairing, on="model", **options)
        assert f"pairs[{index}].{flaw(curve, pairs[index])}" in message, entry["name"]


def test_no_validate_leaves_out_every_check_but_the_range(machine, options):
    by_cause = {
        flaw(machine.curve, only_pair(entry)): entry
        for entry in vectors(machine.curve.name)["refused"]
    }
    for cause, entry in by_cause.items():
        if "out of range" in cause:
            assert cause in refusal(entry, validate=False, on="model", **options)
        else:
            assert pair(entry, validate=False, on="model", **options).pairs == 1
