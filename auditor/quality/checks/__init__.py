"""What a rule's `check` can name. Each module here has `Arguments` and `run(rule, arguments)`: see `row_rules`."""
