"""The rule language: its schema, its loader, and the compiler from a rule to a check."""
