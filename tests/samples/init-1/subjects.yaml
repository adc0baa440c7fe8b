# Each subject's files: paths, folders, globs or file::Symbol. An empty list leaves its facts unverifiable.
"reminders": []  # perhaps ["shelf/members.py"]
"search": ["shelf/search.py"]  # matched by name alone: check it
