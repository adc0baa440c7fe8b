"""A model proposes what free claims mean. The engine or a person decides."""
