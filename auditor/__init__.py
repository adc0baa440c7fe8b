"""Checks the ground truth of LLM evaluations."""
