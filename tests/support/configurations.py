"""The machines under test. Every bench and every test of the core runs on each of them."""

import pytest

SIZES = ("compact", "fast", "turbo")


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def _configuration(*marks: pytest.MarkDecorator, **options: str):
    """`options` go to both `configure` and `pair`."""
    return pytest.param(options, marks=marks, id="-".join(options.values()))


# Each costs two Verilator builds; pass pytest.mark.slow to keep one out of `make test`.
CONFIGURATIONS = [
    _configuration(curve="bn258", profile="compact"),
    _configuration(curve="bn258", profile="turbo"),
    _configuration(curve="bls12-381", profile="fast"),
    _configuration(curve="bn254", profile="fast", multiplier="montgomery"),
    _configuration(curve="bn254n", profile="wide"),
    # The default, on which most other tests run. It has no part that those above lack.
    _configuration(pytest.mark.slow, curve="bn258", profile="fast"),
    _configuration(pytest.mark.slow, curve="bn254", profile="fast"),
    _configuration(pytest.mark.slow, curve="bn254", profile="compact"),
    _configuration(pytest.mark.slow, curve="bn254", profile="turbo"),
    _configuration(pytest.mark.slow, curve="bn254", profile="turbo", multiplier="montgomery"),
    _configuration(pytest.mark.slow, curve="bn254b", profile="compact", multiplier="montgomery"),
    _configuration(pytest.mark.slow, curve="bn446", profile="fast"),  # tiles, in several passes
    _configuration(pytest.mark.slow, curve="bls12-377", profile="fast"),
    _configuration(pytest.mark.slow, curve="bls12-381", profile="compact"),  # six beats
    _configuration(pytest.mark.slow, curve="bls12-381", profile="fpga"),
    _configuration(pytest.mark.slow, curve="bn258", profile="fpga"),
    _configuration(pytest.mark.slow, curve="bn254", profile="fpga", multiplier="montgomery"),
    _configuration(pytest.mark.slow, curve="bls12-443", profile="fast"),
    _configuration(pytest.mark.slow, curve="bls12-443", profile="turbo"),
    _configuration(pytest.mark.slow, curve="bls12-381", profile="wide"),
    _configuration(pytest.mark.slow, curve="bn258", profile="wide"),  # it divides by shifts
    _configuration(pytest.mark.slow, curve="bn254", profile="wide", multiplier="montgomery"),
    _configuration(pytest.mark.slow, curve="bls12-381", profile="hardened"),
]
