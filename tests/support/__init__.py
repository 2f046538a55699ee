"""Small fonts and a loopback site, for tests and benchmarks."""
