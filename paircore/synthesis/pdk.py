"""IHP's SG13G2 files: from PDK_ROOT, or downloaded once at a pinned commit."""

import hashlib
import os
from collections.abc import Iterable, Mapping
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
_TYPICAL, _SLOW = "typ_1p20V_25C", "slow_1p08V_125C"


def sg13g2() -> Library:
    (slow, typical), macros = files(Path(__file__).with_name("sg13g2.sha256"))
    pairs = {x: x.with_name(x.name.replace(_TYPICAL, _SLOW)) for x in macros if _TYPICAL in x.name}
    if not pairs:
        raise ToolError(f"the PDK of {typical} has no SRAM macros: {_REMEDY}")
    _require(pairs.values())
    return Library(typical, slow, tuple(pairs), tuple(pairs.values()))


def files(pinned: Path) -> tuple[list[Path], list[Path]]:
    """The standard cells' files and the macros' files, of those in a list of SHA-256 digests."""
    digests = {name: digest for digest, name in map(str.split, pinned.read_text().splitlines())}
    chosen = os.environ.get("PDK_ROOT")
    root = Path(chosen).expanduser() if chosen else download(URL, digests)
    cells = [root / name for name in digests if "stdcell" in name]
    _require(reversed(cells))
    # Other releases of the PDK have other macros.
    return cells, [root / name for name in digests if "sram" in name and (root / name).is_file()]


def _require(paths: Iterable[Path]) -> None:
    for path in paths:
        if not path.is_file():
            raise ToolError(f"{path} is missing: {_REMEDY}")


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
