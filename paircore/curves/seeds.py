"""Seeds as papers write them: sums such as -2^74+3128."""

import re

_TERM = r"(?:2\^[0-9]{1,3}|0x[0-9a-f]{1,200}|[0-9]{1,200})"
_SUM = rf"[-+]?{_TERM}(?:[-+]{_TERM})*"
_MAX_TERMS = 6
_SMALL = 1 << 14


def parse_sum(text: str) -> int | None:
    """The value of powers of two, decimal and 0x hex, added up; None if it is anything else."""
    compact = "".join(text.split()).lower().replace("**", "^").replace("\N{MINUS SIGN}", "-")
    if bracketed := re.fullmatch(rf"([-+]?)\(({_SUM})\)", compact):
        return int(f"{bracketed[1]}1") * _add_up(bracketed[2])
    return _add_up(compact) if re.fullmatch(_SUM, compact) else None


def _add_up(text: str) -> int:
    def value(term: str) -> int:
        if term.startswith("2^"):
            return 1 << int(term[2:])
        return int(term, 16 if term.startswith("0x") else 10)

    return sum(int(f"{sign}1") * value(term) for sign, term in re.findall(f"(-?)({_TERM})", text))


def nearest_power(number: int) -> int:
    """The m for which 2^m is nearest to the number's magnitude."""
    size = abs(number)
    return min(size.bit_length() - 1, size.bit_length(), key=lambda m: abs(size - 2**m))


def format_sum(number: int) -> str:
    """A few powers of two and a small rest where that is enough, and else decimal."""
    terms, rest = [], number
    while rest:
        if abs(rest) < _SMALL:
            terms.append(f"{rest:+}")
            break
        sign, power = (1 if rest > 0 else -1), nearest_power(rest)
        terms.append(f"{2 * sign:+}^{power}")
        rest -= sign << power
    return "".join(terms).lstrip("+") if 0 < len(terms) <= _MAX_TERMS else str(number)
