import pytest
from configurations import CONFIGURATIONS

from paircore.api.configuration import configure


@pytest.fixture(params=CONFIGURATIONS)
def options(request):
    return request.param


@pytest.fixture
def machine(options):
    return configure(**options)
