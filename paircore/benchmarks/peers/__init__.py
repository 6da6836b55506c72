"""Other pairing libraries, built from their registries so that `bench` can time them."""
