"""Other people's test vectors, which live beside the checkout and not in it."""

import json
import os
from pathlib import Path

import pytest

_BESIDE = Path(__file__).resolve().parents[3] / "shared/vectors/public"
FOLDER = Path(os.environ.get("PAIRCORE_PUBLIC_VECTORS", _BESIDE))


def public_path(name):
    if not FOLDER.is_dir():
        pytest.skip("needs the public test vectors: set PAIRCORE_PUBLIC_VECTORS")
    return FOLDER / name


def public_json(name):
    return json.loads(public_path(name).read_text())
