"""How far a grader can be trusted, and what its grades show."""
