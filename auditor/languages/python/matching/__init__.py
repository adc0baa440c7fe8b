"""Python's rules for whether a place in the code is the name that a claim gives. This package is its `Matcher`."""

from auditor.languages.python.matching.calling import calls
from auditor.languages.python.matching.defining import defines
from auditor.languages.python.matching.importing import imports
from auditor.languages.python.matching.places import accounts_for
from auditor.languages.python.matching.using import uses

__all__ = ["accounts_for", "calls", "defines", "imports", "uses"]
