"""In every kind of JSON input, a key that was meant for paircore is refused, and a note is not."""

import json
from pathlib import Path

import click
import pytest

from paircore import InputError
from paircore.cli.commands import commands
from paircore.curves import curve_named
from paircore.formats import parse_pairs
from paircore.formats.curve_file import curve_text, parse_curve
from paircore.formats.job import parse_job
from paircore.formats.lines import read_lines
from paircore.formats.multiples import parse_multiple
from paircore.formats.snarkjs import parse_key, parse_proof
from tests.support.vectors import vectors

CURVE = curve_named("bn254")
LINES = json.loads((Path(__file__).parents[1] / "stored/lines-v1.json").read_text())
KEY = dict.fromkeys(["vk_alpha_1", "vk_beta_2", "vk_gamma_2", "vk_delta_2"]) | {"IC": [None]}


def lines_with(more):
    Path("in").write_text(json.dumps(LINES | more))
    return read_lines("in")


READERS = {
    "pairs": lambda more: parse_pairs({"pairs": []} | more, "in"),
    "pair": lambda more: parse_pairs({"pairs": [{"p": None, "q": None} | more]}, "in"),
    "precompute": lambda more: parse_pairs({"pairs": [{"q": None} | more]}, "in", needs_p=False),
    "mul": lambda more: parse_multiple({"k": 1, "g1": None} | more, "in"),
    "job": lambda more: parse_job({"inputs": []} | more, "in"),
    "curve": lambda more: parse_curve(json.loads(curve_text(CURVE)) | more, "in"),
    "lines": lines_with,
    "key": lambda more: parse_key(KEY | more, "in"),
    "proof": lambda more: parse_proof(dict.fromkeys(["pi_a", "pi_b", "pi_c"]) | more, "in"),
}


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(kind, key):
    with pytest.raises(InputError, match=r"^in: ") as caught:
        READERS[kind]({key: [1, 2]})
    return str(caught.value)


@pytest.mark.parametrize(
    ("kind", "meant", "keys"),
    [
        ("pairs", "pairing", "paring Pairing PAIRING pairings pairing_type pairingName"),
        ("pairs", "curve", "Curve cruve curv curve_name curveId \uff43urve \u0441urve"),
        ("pairs", "pairs", "pair Pairs pairs2"),
        ("pair", "q", "Q q2 g2 G2"),
        ("precompute", "p", "P g1"),
        ("mul", "g2", "G2 g_2 g22 2g g2_point q"),
        ("mul", "gt", "GT Gt gT g_t"),
        ("mul", "k", "K k2 scalar"),
        ("job", "options", "option Options optoins opts flags"),
        ("job", "items", "item itmes num_items count"),
        ("job", "entry", "Entry entyr entry_point entries"),
        ("curve", "aliases", "alias"),
        ("curve", "gt", "GT"),
        ("lines", "validated", "Validated"),
        ("key", "nPublic", "npublic n_public"),
        ("proof", "protocol", "Protocol protocl"),
    ],
)
def test_a_slip_is_refused_with_the_key_that_was_meant(kind, meant, keys):
    for key in keys.split():
        assert refusal(kind, key).endswith(f'unknown key {key!a}; did you mean "{meant}"?')


@pytest.mark.parametrize("kind", READERS)
def test_no_option_of_a_command_is_passed_over_in_a_file(kind):
    readers = (commands.commands[name] for name in ("pair", "precompute", "mul", "run", "groth16"))
    options = (each for command in readers for each in command.params)
    flags = {f for x in options if isinstance(x, click.Option) for f in x.opts + x.secondary_opts}
    for flag in flags | {"skip_validation", "valdate"}:
        for key in (flag, flag.strip("-").replace("-", "_")):
            refusal(kind, key)


@pytest.mark.parametrize(
    ("kind", "key", "home"),
    [
        ("pairs", "k", "`mul`"),
        ("pairs", "q", 'inside "pairs"'),
        ("pair", "curve", "at the top"),
        ("pair", "pairing", "at the top"),
        ("mul", "pairs", "`pair`"),
        ("mul", "options", "`run`"),
        ("job", "pairing", "`pair`"),
    ],
)
def test_a_key_of_another_input_is_refused_with_its_home(kind, key, home):
    assert home in refusal(kind, key)


@pytest.mark.parametrize("kind", READERS)
def test_a_note_changes_nothing(kind):
    keys = "name id note _comment $schema description expected expected_g1 pairing_note outputs"
    keys += " output result ok source author title date time cycles valid tags url case index error"
    assert READERS[kind](dict.fromkeys(keys.split(), "x")) == READERS[kind]({})


def test_vectors_and_results_are_inputs():
    known = vectors("bn254")
    for case in known["cases"]:
        assert len(parse_pairs(case, "in").pairs) == len(case["pairs"])
        assert list(parse_multiple(case | {"k": 2}, "in").elements) == ["gt"]
    assert list(parse_multiple(known | {"k": 2}, "in").elements) == ["g1", "g2"]


@pytest.mark.parametrize("key", ["p", "r"])
def test_a_curve_file_that_states_its_primes_must_state_them_right(key):
    assert READERS["curve"]({key: hex(getattr(CURVE, key))}) == CURVE
    with pytest.raises(InputError, match=f"^in: {key}: the family and the seed give another"):
        READERS["curve"]({key: 7})
