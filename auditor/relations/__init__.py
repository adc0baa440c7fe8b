"""What a claim can say of its subject, one module for each relation."""
