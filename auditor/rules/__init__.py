"""Rule files and the engine that turns a claim into an observation."""
