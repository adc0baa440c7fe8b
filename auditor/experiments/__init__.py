"""Planning and running model experiments."""
