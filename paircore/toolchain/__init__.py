"""Finds outside tools, and builds ROMs, simulators and libraries into the cache."""
