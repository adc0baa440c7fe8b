"""What a model is shown about a claim's subject."""
