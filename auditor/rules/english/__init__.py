"""Claims in plain English. Rule files supply the phrases; this package supplies the grammar around them."""
