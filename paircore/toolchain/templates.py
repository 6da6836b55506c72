"""The .in files, from which headers and READMEs are written."""

import re
from pathlib import Path
from string import Template

_LINES = r"((?:(?!%(?:if|else|end)\b).*\n)*)"
_INNERMOST = re.compile(rf"^%if (\w+)\n{_LINES}(?:%else\n{_LINES})?%end\n", re.M)


def filled(path: Path, **values: object) -> str:
    """Fills each $name. Lines between `%if name`, `%else` and `%end` are chosen by that value."""
    text = path.read_text(encoding="utf-8")
    while _INNERMOST.search(text):
        text = _INNERMOST.sub(lambda found: found[2 if values[found[1]] else 3] or "", text)
    return Template(text).substitute(values)
