"""Our promise to users: a program written against a release keeps working in every later one. See README.md."""
