"""What each job returns. Text, HTML and JSON are renderings of these types, and a field's name is its JSON key."""
