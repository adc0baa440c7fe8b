"""The client for OpenAI-compatible services."""
