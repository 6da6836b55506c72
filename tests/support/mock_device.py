"""The protocol library on a mock device, for C tests of what the host does."""

from paircore.exports.driver import DRIVER
from paircore.jobs.catalog import all_layouts
from paircore.jobs.layout import Each
from paircore.microcode.design import Design
from paircore.protocols.descriptor import PROTOCOLS, descriptor_source, used_by_library
from paircore.targets.choice import configure
from tests.support.cpus import DRIVERS

INCLUDES = f"-I{PROTOCOLS}", f"-I{DRIVER}", f"-I{DRIVERS}", "-I."
LIBRARY = *sorted(PROTOCOLS.glob("*.c")), DRIVER / "pcaxi_scalar.c"


def mock_sources(folder, curve="bls12-381", profile=None):
    """Writes what tests/c/mock_device.c includes. Returns the compiler's arguments."""
    machine = configure(curve, profile)
    design, words = Design.of(machine), machine.arithmetic.integer_words
    layouts = used_by_library(all_layouts(design))
    results = (f"{{{x.result.numbers * words}, {isinstance(x.output, Each):d}}}" for x in layouts)
    (folder / "described.h").write_text(
        descriptor_source(design, words, [(x, entry) for entry, x in enumerate(layouts)])
        + f"\nstatic const result results[] = {{{', '.join(results)}}};\n"
    )
    return *INCLUDES, DRIVERS / "mock_device.c", *LIBRARY
