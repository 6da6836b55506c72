"""A short seeded slice of `make soak`."""

import re

import pytest
from click.testing import CliRunner

from paircore.targets.core import simulate
from tests.support.configurations import slow
from verification import rounds, soak


@pytest.mark.parametrize(
    "configuration",
    [
        *("bn258/compact/hmm", "bn258/fast/hmm", "bls12-381/fast/hmm", "bn254/fast/montgomery"),
        slow("bn254n/wide/hmm"),
        slow("bls12-381/hardened/hmm"),
    ],
)
def test_a_slice_of_the_soak_finds_no_mismatch(configuration):
    tally = soak.soak(configuration, seed=0, scale=0.001)
    assert set(tally) == {"cycles", "programs", "products", "aborts", "resets"}


def test_the_shares_add_up_to_every_target():
    for kind in soak.KINDS:
        assert sum(shares[kind] for shares in soak.SHARES.values()) == 100


def test_a_wrong_word_stops_the_soak_and_names_a_round_that_repeats_it(monkeypatch):
    runs = []

    def corrupting(rom, jobs, on):
        runs.append(jobs)
        outcomes = simulate(rom, jobs, "model")
        outcomes[-1].words[-1] ^= 1
        return outcomes

    monkeypatch.setattr(rounds, "simulate", corrupting)
    first = CliRunner().invoke(soak.main, ["--seed", "7"])
    again = CliRunner().invoke(soak.main, re.findall(r"ARGS=(\S+/7/0)", first.output))
    assert (first.exit_code, again.exit_code) == (1, 1)
    assert runs[0] == runs[1]
