"""`audit run`: one pipeline, and a module for each kind of dataset that it can ask."""
