"""An option is obeyed or refused, and its help states the default that the command has."""

import pytest

import paircore
from paircore.api.abe import DEFAULT_ABE_CURVE
from paircore.api.signatures import SIGNATURE_CURVE
from paircore.cli import main
from paircore.curves import DEFAULT_CURVE, built_in_curves


@pytest.mark.parametrize(
    ("command", "defaults"),
    [
        *((command, [DEFAULT_CURVE]) for command in ("pair", "mul", "export")),
        *((command, []) for command in ("hash", "check", "groth16", "run", "abe decrypt")),
        ("bls-verify", [SIGNATURE_CURVE]),
        ("abe setup", [DEFAULT_ABE_CURVE]),
    ],
    ids=str,
)
def test_help_names_no_curve_but_the_commands_own_default(command, defaults, capsys):
    assert main([*command.split(), "--help"]) == 0
    text = "".join(capsys.readouterr().out.split())
    assert [curve.name for curve in built_in_curves() if curve.name in text] == defaults


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *(
            (f"{command} --on x86-64 --profile trubo", "unknown profile 'trubo'")
            for command in ("pair", "demo", "listing", "export out", "bench", "abe setup a b")
        ),
        ("pair --pairing beta-weil --gt-power peer", "for --gt-power to change"),
        ("pair --pairing beta-weil --squaring full", "for --squaring to change"),
        ("bench --no-validate", "No such option"),
        (
            "bench --system published --curve bn254n --operation pairing --multiplier hmm",
            "the filters leave none",
        ),
    ],
)
def test_an_option_that_would_change_nothing_is_refused(line, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(line.split()) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["run_image", "listing", "export"])
def test_a_misspelt_keyword_beside_an_image_is_an_error(name, tmp_path):
    image = tmp_path / "a.img"
    (tmp_path / "a.py").write_text(
        "from paircore.language import entry\n\n@entry\ndef nothing():\n    pass\n"
    )
    paircore.compile_image(tmp_path / "a.py", image)
    given = {"folder": tmp_path / "out"} if name == "export" else {}
    with pytest.raises(TypeError, match="kernal"):
        getattr(paircore, name)(image=image, kernal="asm", **given)
