"""Keeps the record of figures, and writes the manual's tables from it.

docs/figures.md says how to use it.
"""
