"""IHP's SG13G2 Liberty files: from PDK_ROOT, or downloaded once at a pinned commit."""

import hashlib
import os
from collections.abc import Mapping
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from paircore.errors import ToolError
from paircore.synthesis.library import Library
from paircore.toolchain.cache import cached

COMMIT = "5cccb161f7492697cfa52eb14dc03beb00bdca9e"
URL = f"https://raw.githubusercontent.com/IHP-GmbH/IHP-Open-PDK/{COMMIT}"
_REMEDY = "set PDK_ROOT to a checkout of github.com/IHP-GmbH/IHP-Open-PDK"
_LARGEST_FILE = 16 << 20


def sg13g2() -> Library:
    lines = Path(__file__).with_name("sg13g2.sha256").read_text().splitlines()
    digests = {name: digest for digest, name in map(str.split, lines)}
    chosen = os.environ.get("PDK_ROOT")
    root = Path(chosen).expanduser() if chosen else download(URL, digests)
    slow, typical = (root / name for name in digests if "stdcell" in name)
    # Other releases of the PDK have other macros.
    macros = tuple(root / name for name in digests if "sram" in name and (root / name).is_file())
    for path in (typical, slow):
        if not path.is_file():
            raise ToolError(f"{path} is missing: {_REMEDY}")
    if not macros:
        raise ToolError(f"{root} has no SRAM macros: {_REMEDY}")
    return Library(typical, slow, macros)


def download(url: str, digests: Mapping[str, str]) -> Path:
    """The cached folder of these files, each checked against its SHA-256 digest."""

    def fetch(folder: Path) -> None:
        for name, digest in digests.items():
            try:
                with urlopen(f"{url}/{name}", timeout=30) as response:
                    content = response.read(_LARGEST_FILE)
            except (OSError, HTTPException) as error:
                raise ToolError(f"cannot download the SG13G2 PDK ({error}): {_REMEDY}") from error
            if hashlib.sha256(content).hexdigest() != digest:
                raise ToolError(f"{url}/{name} does not have its pinned SHA-256: {_REMEDY}")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

    return cached("pdk", [f"{digest} {name}" for name, digest in digests.items()], fetch)
