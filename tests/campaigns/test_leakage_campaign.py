"""Seeded samples of `make leakage`."""

import math
from dataclasses import replace

import mpmath
import numpy as np
import pytest
from click.testing import CliRunner

pytest.importorskip("scalib")

from tests.support.campaigns import simulator_tools  # noqa: F401 (a fixture)
from verification.campaigns import SEED
from verification.leakage.__main__ import main
from verification.leakage.campaign import EXPERIMENTS, run
from verification.leakage.ttest import ALPHA, Welch, threshold


def test_hardened_shows_the_public_signature_and_not_the_key():
    result = run(EXPERIMENTS["hardened/fixed-message"], 192, SEED)
    assert not result.leaks and result.first_exceeded is None
    assert result.judged > 0.9 * len(result.scores)
    assert result.scores[result.judged :].max() > result.threshold


def test_with_random_messages_no_cycle_of_hardened_shows_the_key():
    result = run(EXPERIMENTS["hardened/random-messages"], 128, SEED)
    assert not result.leaks and result.judged == len(result.scores)


@pytest.mark.parametrize(
    "name", ["suite/fixed-message", "suite/random-messages", "hardened/reused-shares"]
)
def test_the_key_shows_without_fresh_shares(name):
    assert run(EXPERIMENTS[name], 64, SEED).leaks


def test_the_command_draws_and_fails_on_a_leak_that_must_not_be(monkeypatch, tmp_path):
    name, picture = "suite/fixed-message", tmp_path / "leakage.png"
    arguments = [name, "--scale", "0.064", "--plot", picture]
    assert CliRunner().invoke(main, arguments).exit_code == 0 and picture.stat().st_size
    monkeypatch.setitem(EXPERIMENTS, name, replace(EXPERIMENTS[name], leaks=False))
    assert f"{name} leaks" in CliRunner().invoke(main, arguments).stderr


@pytest.mark.parametrize("group", [12, 100, 10_000])
def test_the_threshold_keeps_a_false_alarm_anywhere_just_below_alpha(group):
    points, freedom = 200_000, group - 1
    x = freedom / (freedom + threshold(points, group) ** 2)
    with mpmath.workdps(60):
        both_tails = mpmath.betainc(freedom / 2, 0.5, 0, x, regularized=True)
    assert 0.5 * ALPHA < points * both_tails < 1.01 * ALPHA
    assert threshold(1, 10_000) == 4.5


def test_a_point_that_never_varies_leaks_only_if_the_groups_differ():
    groups, test = [0, 1] * 20, Welch()
    test.add(np.array([[7, 7 + group] for group in groups], np.int16), groups)
    assert list(test.scores()) == [0, math.inf]
