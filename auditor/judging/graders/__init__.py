"""From a response to its grade: by keywords, by rules, or by a model."""
