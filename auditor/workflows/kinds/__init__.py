"""Datasets whose rows are not labelled claims. Each module here but `base` is one kind, and has `KIND`."""
