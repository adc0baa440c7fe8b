"""Python's rules for whether a place in the code is the name that a claim gives."""

from auditor.languages.python.matching import calling, defining, importing, places, using
from auditor.languages.search import Matcher


class PythonMatcher(Matcher):
    uses = staticmethod(using.uses)
    imports = staticmethod(importing.imports)
    defines = staticmethod(defining.defines)
    calls = staticmethod(calling.calls)
    accounts_for = staticmethod(places.accounts_for)
