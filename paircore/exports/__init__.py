"""Folders that stand alone: the RTL with its driver, or a library for a CPU."""
