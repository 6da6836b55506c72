"""The extension fields that G2 and GT lie in."""
