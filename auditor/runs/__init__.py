"""Run folders, and the logs of other harnesses."""
