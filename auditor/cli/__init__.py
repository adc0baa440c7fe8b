"""Options in, rendering out."""
