"""The `fpga` profile. The slow tests also run it as one of the configurations."""

import pytest

from paircore import pair
from paircore.curves import curve_named
from paircore.errors import InputError
from paircore.machine import load_profile


def test_it_pairs_in_a_millisecond_and_a_half_at_75_mhz():
    result = pair(curve="bls12-381", profile="fpga", on="rtl", validate=False)
    assert tuple(result.gt) == curve_named("bls12-381").gt
    assert result.cycles <= 112_500


@pytest.mark.parametrize("keys", ["digit_bits = 64", "digit_bits = 32\nserial_words = true"])
def test_a_core_with_no_time_for_the_stages_is_refused(keys, tmp_path):
    (tmp_path / "deep.toml").write_text(f"deep_pipeline = true\n{keys}\n")
    with pytest.raises(InputError, match="deep_pipeline needs"):
        load_profile(tmp_path / "deep.toml")
