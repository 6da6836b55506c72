"""Whole programs: the entries that a job can start."""
