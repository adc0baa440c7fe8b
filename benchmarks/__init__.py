"""Whole-process timings, each beside its baseline. `make bench` runs them; docs/performance.md explains them."""
