"""`make leakage`: fixed-against-random t-tests on the RTL's switching activity."""
