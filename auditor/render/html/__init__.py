"""One self-contained HTML page from any documents. Builders make blocks of plain text; only templates make markup."""
