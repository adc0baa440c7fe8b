"""Records, their schema, fingerprints and lineage."""
