"""Fact generators. They propose; the rule engine labels."""
