"""Independent computations side by side, so that each fills the others' waits for the multiplier.

A computation is a generator. It yields wherever it needs a long step that all have in common.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import TypeVar

_Request = TypeVar("_Request")


def rounds(*computations: Iterator[_Request]) -> Iterator[list[_Request]]:
    """What they ask for, which the caller must do before it takes the next round."""
    for requests in zip_longest(*computations):
        yield [request for request in requests if request is not None]
