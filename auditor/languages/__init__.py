"""What source code says. Parser nodes never leave this package."""
