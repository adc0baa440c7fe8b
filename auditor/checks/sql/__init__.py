"""Gold that is SQL."""
