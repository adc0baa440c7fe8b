"""Maths in answers: finding it, and comparing it by value."""
