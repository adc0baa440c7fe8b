"""What the readers of TypeScript, Go, Rust and Java share."""
