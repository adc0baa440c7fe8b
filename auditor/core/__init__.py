"""Frozen types and pure functions; no I/O."""
