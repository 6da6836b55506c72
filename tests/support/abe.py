"""A folder of keys, and the `paircore abe` commands run in it on the interpreter."""

import shutil
from pathlib import Path

import pytest

import paircore
from paircore.cli import main
from paircore.microcode.design import Design
from paircore.targets.choice import chosen_curve
from tests.support.interpreted import CORE_WORDS, Interpreted

POLICY, DATA = "médecin chef and (a or b)", b"attack at dawn"


def interpret(patch):
    def target(curve, **_):
        return Interpreted(Design(chosen_curve(curve), CORE_WORDS))

    patch.setattr("paircore.api.abe.choose_target", target)


@pytest.fixture(scope="session")
def abe_issued(tmp_path_factory):
    """`key` opens `sealed`. `chief` and `clerk` each hold half of what it takes."""
    folder = tmp_path_factory.mktemp("abe")
    with pytest.MonkeyPatch.context() as patch:
        interpret(patch)
        patch.chdir(folder)
        paircore.abe_setup("pub", "master", curve="bn254n")
        for key, names in {"key": "médecin chef,a", "chief": "médecin chef", "clerk": "a"}.items():
            paircore.abe_keygen("pub", "master", key, attributes=names)
        Path("data").write_bytes(DATA)
        paircore.abe_encrypt("pub", "data", "sealed", policy=POLICY)
    return folder


@pytest.fixture
def abe_folder(abe_issued, tmp_path, monkeypatch):
    shutil.copytree(abe_issued, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def abe(abe_folder, monkeypatch, capsys):
    """Runs a command, and returns what it printed. One that fails must change no file."""
    interpret(monkeypatch)

    def run(words, *more, status=0):
        before = contents()
        assert main(["abe", *words.split(), *more]) == status, capsys.readouterr().err
        printed = capsys.readouterr()
        if status:
            assert contents() == before
            assert len(printed.err.strip().splitlines()) == 1
        return printed.out + printed.err

    return run


def contents():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}
