"""Snapshots, blobs and history of a subject repository."""
