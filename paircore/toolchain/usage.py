"""The time and memory that a cached folder took to build, kept in it for the manual's figures."""

import json
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

_FILE = "usage.json"
_RSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Usage(NamedTuple):
    seconds: float  # of wall time
    peak_bytes: int  # an upper bound: this process's peak so far, plus its largest tool's

    @staticmethod
    def load(folder: Path) -> "Usage":
        return Usage(*json.loads((folder / _FILE).read_text()))


@contextmanager
def metered(folder: Path) -> Iterator[None]:
    start = time.monotonic()
    yield
    peaks = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    usage = Usage(time.monotonic() - start, _RSS_BYTES * sum(peak.ru_maxrss for peak in peaks))
    (folder / _FILE).write_text(json.dumps(usage))
