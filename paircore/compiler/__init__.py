"""From a traced program to an image for the core."""
