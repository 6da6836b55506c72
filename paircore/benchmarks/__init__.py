"""Our cores and CPU builds, measured beside other libraries and the papers' figures."""
