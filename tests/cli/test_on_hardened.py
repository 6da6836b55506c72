"""Each command gives on `hardened` what it gives on `suite`, or says why it cannot."""

import json
from pathlib import Path

import pytest

from paircore.benchmarks.selection import Selection
from paircore.cli import main
from paircore.curves import curve_named
from paircore.jobs.session import Session
from tests.support.configurations import slow
from tests.support.kzg import SETUP, opening
from tests.support.multiples import cases
from tests.support.precompiles import balanced
from tests.support.proofs import forged
from tests.support.signatures import key, sign, tag
from tests.support.vectors import vectors

CURVE = curve_named("bls12-381")
STORED = Path(__file__).parents[1] / "stored"
COSTS = ("cycles", "table_cycles", "check_cycles", "subroutines")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """In a folder of inputs. It returns the status, and the JSON or else the one line of error."""
    monkeypatch.chdir(tmp_path)
    p, q = [*map(hex, CURVE.g1)], [[*map(hex, x)] for x in CURVE.g2]
    pairs = [{"p": p, "q": q}, {"p": None, "q": q}, {"p": p, "q": None}, *[{"p": p, "q": q}] * 3]
    for name, document in {
        "pairs": {"curve": CURVE.name, "pairs": pairs},
        "multiple": cases(CURVE.name)[-1][0],
        "zero": cases(CURVE.name)[-1][0] | {"k": 0},
    }.items():
        Path(name).write_text(json.dumps(document))
    Path("key").write_text(f"{5:064x}")

    def command(line, profile="hardened"):
        words = [*line.split(), "--profile", profile, "--json"]
        no_back_end = words[0] in ("compile", "abe") or "--on" in words
        status = main(words + ["--on", "model"] * (not no_back_end))
        printed = capsys.readouterr()
        if status > 1:
            assert len(printed.err.splitlines()) == 1
        return status, printed.err if status > 1 else json.loads(printed.out)

    return command


def require_same(run, line, status=0):
    """Returns what `hardened` printed."""
    outcomes = [run(line, profile) for profile in ("suite", "hardened")]
    assert [each for each, _ in outcomes] == [status] * 2, outcomes
    theirs, ours = (
        printed if status > 1 else {k: v for k, v in printed.items() if k not in COSTS}
        for _, printed in outcomes
    )
    assert ours == theirs, line
    return ours


@pytest.mark.parametrize(
    "line",
    [
        *("pair pairs", "mul multiple --comb"),
        *map(slow, ("pair pairs --each", "pair pairs --gt-power peer --no-validate")),
        *map(slow, ("mul multiple", "mul multiple --public", "mul zero", "mul zero --comb")),
        *(slow(f"hash --group {g} --message 61 --dst A --curve bls12-381") for g in ("g1", "g2")),
        slow("hash --group g2 --encode --message 61 --dst A --curve bls12-381"),
        slow("bls-prove --key key"),
        slow(f"bls-verify --batch {STORED / 'bls-batch.json'} --dst {tag('g1')}"),
    ],
)
def test_a_command_gives_the_same_answer(line, run):
    require_same(run, line)


@pytest.mark.slow
def test_the_known_refusals_are_the_same(run):
    for case in vectors(CURVE.name)["refused"]:
        Path("bad").write_text(json.dumps({"curve": CURVE.name, "pairs": case["pairs"]}))
        require_same(run, "pair bad", status=2)


@pytest.mark.slow
def test_stored_lines_are_the_same_and_give_the_same(run):
    for profile in ("suite", "hardened"):
        assert run(f"precompute pairs {profile}.json", profile)[0] == 0
    assert Path("suite.json").read_text() == Path("hardened.json").read_text()
    for each in ("", "--each"):
        require_same(run, f"pair pairs --lines hardened.json {each}")


@pytest.mark.slow
@pytest.mark.parametrize("error", [0, 1])
def test_verdicts_are_the_same(error, run):
    Path("input").write_text(balanced("eip2537", error).hex())
    require_same(run, "check --format eip2537 input", status=error)
    require_same(run, "precompile bls12-pairing input")
    vk, proof, _ = forged("bls12381", [3])
    for name, document in {"vk": vk, "proof": proof, "public": [str(3 + error)]}.items():
        Path(name).write_text(json.dumps(document))
    require_same(run, "groth16 vk proof public", status=error)
    Path("setup").write_text(SETUP.hex())
    claim = opening(9, 5, 7) | {"y": (7 + error).to_bytes(32)}
    options = " ".join(f"--{name} {value.hex()}" for name, value in claim.items())
    require_same(run, f"kzg-verify --setup setup {options}", status=error)
    for keys in ("g1", "g2"):
        claim = f"--pk {key(keys, 5 + error).hex()} --sig {sign(keys, [(5, b'a')]).hex()}"
        require_same(run, f"bls-verify {claim} --message 61 --dst {tag(keys)}", status=error)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["", "--comb", "--public"])
def test_a_precompiles_terms_give_the_same_sum(method, run):
    point = b"".join(number.to_bytes(64) for number in CURVE.g1)
    terms = point + b"\xff" * 32 + bytes(128) + b"\7" * 32 + point + bytes(32)
    Path("input").write_text(terms.hex())
    require_same(run, f"mul --format eip2537 input {method}")


@pytest.mark.slow
def test_encryption_runs_on_the_core_unasked_and_opens_on_a_cpu(run):
    Path("text").write_text("for a and c")
    for line in (
        "setup pub master",
        "keygen pub master user --attributes a,c",
        "encrypt pub text sealed --policy a",
        "decrypt pub user sealed opened",
    ):
        status, printed = run(f"abe {line}")
        assert (status, printed["on"]) == (0, "model") and printed["cycles"]
    assert run("abe decrypt pub user sealed again", "suite")[0] == 0
    assert Path("opened").read_text() == Path("again").read_text() == "for a and c"


def test_decryption_gives_the_key_only_to_jobs_that_mask_it(run, monkeypatch, capsys):
    Path("text").write_text("for two")
    for line in ("setup pub master", "keygen pub master user --attributes a,c"):
        assert run(f"abe {line}")[0] == 0
    policy = ["--policy", "2 of (a, b, c)", "--on", "model", "--profile", "suite"]
    assert main(["abe", "encrypt", "pub", "text", "sealed", *policy]) == 0
    capsys.readouterr()
    tasks, answer = [], Session.answer
    monkeypatch.setattr(
        Session, "answer", lambda self, task: tasks.append(task) or answer(self, task)
    )
    assert run("abe decrypt pub user sealed opened")[0] == 0
    assert Path("opened").read_text() == "for two"
    ciphertext_rows, key_points, root = ("public-sums", 2), ("multiply", 3), ("multiply", 1)
    assert [(task.entry, task.items) for task in tasks if task.entry != "mixed-product"] == [
        ciphertext_rows,
        key_points,
        root,
    ]


@pytest.mark.slow
def test_an_image_runs_and_is_listed(run):
    Path("job").write_text('{"entry": "random", "items": 2, "inputs": []}')
    assert run("compile --curve bls12-381 --program suite image")[0] == 0
    first, second = run("run image job")[1]["outputs"]
    assert first != second
    assert "check_signature_g2:" in "".join(run("listing --image image")[1]["listing"])
    assert "needs an entropy port" in run("run image job --on x86-64")[1]


@pytest.mark.slow
def test_the_commands_that_measure_take_it(run):
    swept = run("sweep --curve bls12-381 --vary hardened=false,true")[1]["rows"]
    cycles = [row["cycles"] for row in swept]
    rows = run("bench --curve bls12-381 --operation pairing")[1]["rows"]
    assert cycles[0] < cycles[1] == rows[0]["cycles"]
    assert run("demo")[1]["table4"][-1]["name"] == "optimal-ate"


def test_bench_leaves_it_out_unless_it_is_named():
    def cores(*systems):
        selection = Selection([CURVE.name], ["pairing"], systems, ["model"], [], [], None, None)
        return [choice.system.name for choice in selection.choices(CURVE)]

    assert "fast" in cores() and "hardened" not in cores()
    assert cores("hardened") == ["hardened"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pair pairs --coordinates affine", "cannot be affine"),
        ("pair pairs --pairing beta-weil", "holds no beta-weil"),
        ("pair pairs --cores 2", "cannot be hardened"),
        ("pair pairs --cores 2 --each", "a cluster cannot be hardened"),
        ("bls-prove --key key --on x86-64", "only a core can be hardened"),
        ("abe setup pub master --on x86-64", "only a core can be hardened"),
    ],
)
def test_what_it_cannot_do_is_refused(line, cause, run):
    status, said = run(line)
    assert status == 2 and cause in said
