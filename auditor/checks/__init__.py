"""The general functions that rules can call. `rules/entry-points.toml` names them."""
