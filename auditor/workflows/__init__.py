"""One module per user job. Each returns the job's JSON document."""
