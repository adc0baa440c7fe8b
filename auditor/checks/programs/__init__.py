"""Gold that is a Python program with tests."""
