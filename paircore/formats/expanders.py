"""The hash functions that a suite of RFC 9380 may name, which are those of at least 256 bits."""

import hashlib
from collections.abc import Callable
from typing import Any

DEFAULT_EXPANDER = "XMD:SHA-256"
EXPANDERS: dict[str, Callable[[], Any]] = {
    DEFAULT_EXPANDER: hashlib.sha256,
    "XMD:SHA-384": hashlib.sha384,
    "XMD:SHA-512": hashlib.sha512,
    "XMD:SHA3-256": hashlib.sha3_256,
    "XMD:SHA3-384": hashlib.sha3_384,
    "XMD:SHA3-512": hashlib.sha3_512,
    "XOF:SHAKE-128": hashlib.shake_128,
    "XOF:SHAKE-256": hashlib.shake_256,
}
