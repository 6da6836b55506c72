"""Assembly for each instruction set, written out for one prime."""
