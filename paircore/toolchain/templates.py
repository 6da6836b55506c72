"""The .in files, from which headers and READMEs are written."""

import re
from pathlib import Path
from string import Template

_SECTION = re.compile(r"^%if (\w+)\n(.*?)(?:^%else\n(.*?))?^%end\n", re.M | re.S)


def filled(path: Path, **values: object) -> str:
    """Fills each $name. Lines between `%if name`, `%else` and `%end` are chosen by that value."""
    text = path.read_text(encoding="utf-8")
    chosen = _SECTION.sub(lambda found: found[2 if values[found[1]] else 3] or "", text)
    return Template(chosen).substitute(values)
