"""Python: its two readers, its scopes and its imports."""
