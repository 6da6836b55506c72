import pytest
from abe_support import abe, abe_folder, abe_issued  # noqa: F401 (fixtures)
from configurations import CONFIGURATIONS

from paircore.api.configuration import configure
from paircore.microcode.pairings import PAIRINGS, pairings_on


@pytest.fixture(params=CONFIGURATIONS)
def options(request):
    return request.param


@pytest.fixture
def machine(options):
    return configure(**options)


@pytest.fixture(params=PAIRINGS)
def pairing(request, machine):
    if request.param not in pairings_on(machine.curve):
        pytest.skip(f"{machine.curve.name} has no {request.param} pairing")
    return request.param
