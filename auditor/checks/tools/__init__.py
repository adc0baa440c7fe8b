"""Gold tool calls against the functions that are offered."""
