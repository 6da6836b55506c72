"""A library's symbols have its curve in their names, so that a program may link several."""

import re
from collections.abc import Iterable

from paircore.curves import Curve

RUNNING, PAIRING = ("run", "run_pulled"), ("pairing", "check")

_PRIVATE = (
    *("adx", "constants", "enter", "fold", "from_integer", "hmm_product", "invert"),
    *("invert_integer", "is_zero", "portable_montgomery", "portable_multiply", "portable_reduce"),
    *("receive", "receive_flag", "receive_public_flag", "require", "run", "select", "send", "take"),
    *("test_odd", "test_zero", "to_integer"),
)


def c_name(curve: Curve) -> str:
    return re.sub("[^a-z0-9]", "_", curve.name.lower())


def private_names(curve: Curve, assembly: str) -> dict[str, str]:
    """Macros for C and for the assembly, whose own symbols they include."""
    own = re.findall(r"\.globl pc_(\w+)", assembly)
    return {f"pc_{name}": f"pc_{c_name(curve)}_{name}" for name in (*_PRIVATE, *own)}


def public_names(curve: Curve) -> str:
    names = (*PAIRING, *RUNNING)
    return "\n".join(f"#define paircore_{x} paircore_{c_name(curve)}_{x}" for x in names)


def plain_aliases(curve: Curve, names: Iterable[str]) -> str:
    """For callers that do not read the header, such as other languages."""
    lines = []
    for name in names:
        own = f"paircore_{c_name(curve)}_{name}"
        attributes = f'weak, alias("{own}"), visibility("default")'
        lines += [f"#undef paircore_{name}", f"extern __typeof__({own}) paircore_{name}"]
        lines += [f"    __attribute__(({attributes}));"]
    return "".join(f"{line}\n" for line in lines)
