import signal

import pytest

from paircore.machine import profile_names
from paircore.microcode.programs.pairings import PAIRINGS, pairings_on
from paircore.targets.choice import configure
from tests.support.abe import (
    abe,  # noqa: F401 (fixtures)
    abe_folder,  # noqa: F401 (fixtures)
    abe_issued,  # noqa: F401 (fixtures)
)
from tests.support.configurations import CONFIGURATIONS


def pytest_configure(config):
    """The manual gives the built-in profiles' sizes, so no test may pass on a larger core."""
    outgrown = f"the program outgrows the profile ({'|'.join(profile_names())});"
    config.addinivalue_line("filterwarnings", f"error:{outgrown}:UserWarning")


@pytest.fixture(scope="session", autouse=True)
def own_state(tmp_path_factory):
    """An export notes its Python among the user's state."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def foreground():
    """A shell starts a background job with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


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
