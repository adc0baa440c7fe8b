"""The Python interface: a function for each command. Import these names from `auditor` itself.

Bad input raises AuditError, where the command would exit with 2.
"""
