"""A result becomes a report of blocks once, in `builders`. `text`, `markdown` and `html` draw any report."""
