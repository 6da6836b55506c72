"""Choices that several tests of cycle counts share."""

TRUSTED = {"on": "model", "validate": False, "gt_power": "peer"}
