"""Scores and comparisons of saved trials."""
