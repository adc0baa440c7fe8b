"""Saved runs of any harness, read into one shape. Nothing here writes, or knows the current labels."""
