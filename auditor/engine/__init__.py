"""Observes checks over commits, time and workers."""
