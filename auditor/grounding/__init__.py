"""Checks on rows that point into a repository: patches, test ids, gold locations and prose that cites code."""
