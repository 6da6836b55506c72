"""The microcode source: pairings as plain formulas, for any curve and any back end."""
