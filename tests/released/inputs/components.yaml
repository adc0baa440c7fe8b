search: [shelf/search.py]
reminders: [shelf/mail.py]
