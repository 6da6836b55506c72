"""Every part that a domain separation tag names is read, or the tag is refused."""

import pytest

from paircore import InputError
from paircore.formats.tags import parse_tag

SUITE = "BLS12381G2_XMD:SHA-256_SSWU_RO_"
SHA = "XMD:SHA-256"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("MYAPP-V1", (None, None, SHA, None, None)),
        ("PAIRCORE-ABE-V01-ATTRIBUTE", (None, None, SHA, None, None)),
        ("MY_NU_BLS_2024:ISBN978-P256-SHA512", (None, None, SHA, None, None)),
        (f"QUUX-V01-CS02-with-{SUITE}", ("BLS12381", "g2", SHA, "SSWU", False)),
        (f"FROM-BN254G1-TO-{SUITE}MORE", ("BLS12381", "g2", SHA, "SSWU", False)),
        (f"myapp{SUITE}", ("BLS12381", "g2", SHA, "SSWU", False)),
        ("BN254G1_XOF:SHAKE128_SVDW_NU:V02_", ("BN254", "g1", "XOF:SHAKE-128", "SVDW", True)),
        ("a_bls12_381_g1_xmd:sha-512_sswu_nu", ("bls12_381", "g1", "XMD:SHA-512", "SSWU", True)),
        ("BN254NG2_XMD:SHA3-256", ("BN254N", "g2", "XMD:SHA3-256", None, None)),
        ("APP-BLS12381G1-V2", ("BLS12381", "g1", SHA, None, None)),
        ("BN254GT_XMD:SHA-256_SVDW_RO_", ("BN254", "gt", SHA, "SVDW", False)),
        ("APPXMD:SHA-512", (None, None, "XMD:SHA-512", None, None)),
        ("APP_SVDW_NU_", (None, None, SHA, "SVDW", True)),
        ("APP_G2_XMD:SHA-256_SSWU_RO_", (None, "g2", SHA, "SSWU", False)),
        ("APP-FOOG1_XMD:SHA-256_SSWU_RO_", ("FOO", "g1", SHA, "SSWU", False)),
        ("A-secp256k1_XMD:SHA-256_SSWU_RO_", ("secp256k1", None, SHA, "SSWU", False)),
        (
            "A-edwards25519_XMD:SHA-512_ELL2_NU_",
            ("edwards25519", None, "XMD:SHA-512", "ELL2", True),
        ),
    ],
)
def test_each_part_of_a_suite_is_read(text, parts):
    tag = parse_tag(text.encode())
    assert (tag.curve, tag.group, tag.expander, tag.map, tag.encode) == parts


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *(
            (SUITE.replace(SHA, name), f"names the expander '{name}'")
            for name in ("XMD:KECCAK-256", "XMD:SHA-1", "XOF:SHA-256", "FOO:SHA-256", "SHA-512")
        ),
        (SUITE.replace("RO", "XX"), "names the encoding 'XX'"),
        (SUITE.replace("RO", "NUL"), "names the encoding 'NUL'"),
        (SUITE + SUITE.replace("G2", "G1"), "'XMD' is out of place"),
        (SUITE.replace(":", "_"), "'XMD' is out of place"),
        ("BLS_SIG_BLS12381G2-SHA256-SSWU-RO_POP_", "'SSWU' is out of place"),
        ("APP-BLS12381G1-SHA512", "'SHA512' is out of place"),
        ("BLS12-381-SHAKE-256", "'SHAKE' is out of place"),
        ("BLS12381G1-BN254G1", "names both 'BLS12381' and 'BN254'"),
    ],
)
def test_a_suite_that_cannot_be_followed_is_refused(text, cause):
    with pytest.raises(InputError, match=f"^dst: {cause}"):
        parse_tag(text.encode())


@pytest.mark.parametrize(
    ("scheme", "texts"),
    [
        ("POP", [f"BLS_SIG_{SUITE}{end}" for end in ("POP_", "POP", "POP:NUL_", "POP2_", "POP_A")]),
        ("AUG", [f"BLS_SIG_{SUITE}{end}" for end in ("AUG_", "AUG", "AUG:v2_", "AUG_POP_")]),
        ("NUL", [f"BLS_SIG_{SUITE}{end}" for end in ("NUL_", "NUL", "NUL:POP_", "NUL_POP_")]),
        (None, [f"BLS_SIG_{SUITE}{end}" for end in ("", "pop_", "APP_POP_", "POP_NUL_")]),
        (None, [f"BLS_POP_{SUITE}POP_", f"POP_{SUITE}", "MYAPP-V1", "MY_POP_APP", "K_POP"]),
        (None, ["APP_POPCORN_", "APP_AUGUST_", "APP_NUL_POP_"]),
        ("POP", ["APP_POP_", "APP_POP:v2_", f"APP_AUG_2025_BLS_SIG_{SUITE}POP_"]),
        ("AUG", ["APP_AUG_", "APP_AUG:v2_", f"BLS_SIG_{SUITE}APP_AUG_"]),
    ],
)
def test_the_scheme_starts_the_field_after_the_suite(scheme, texts):
    for text in texts:
        found = parse_tag(text.encode()).scheme
        assert (found and found.value) == scheme, text
