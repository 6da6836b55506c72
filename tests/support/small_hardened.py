"""A hardened core with small memories, and a program for it whose answer is random."""

import paircore

PROFILE = "hardened = true\nregisters = 32\nconstant_words = 16\nprogram_words = 512\n"
SOURCE = """
from paircore.language import *

@entry
def masked():
    mask = local("mask")
    mask[0] = random()
    send(receive() * constant(3) + mask[0])
    send(mask[0])

@entry
def triple():
    send(receive() * constant(3))
"""


def small_image(folder):
    (folder / "masked.py").write_text(SOURCE)
    (folder / "small.toml").write_text(PROFILE)
    image = folder / "masked.img"
    paircore.compile_image(
        folder / "masked.py", image, curve="bn254", profile=folder / "small.toml"
    )
    return image
