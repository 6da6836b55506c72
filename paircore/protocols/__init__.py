"""The arithmetic on scalars that protocols leave to the host."""
