"""What a sentence means by "uses", beyond the references that `uses` finds. docs/relations.md describes it.

All of it can confirm a claim. Finding none of it proves nothing.
"""

REACHED, THROUGH_CLIENT, BY_NAME = "reached", "through-client", "algorithm-named"
ITS_FILE, DECLARED, CONFIGURED = "its-file", "in-manifest", "configured"
ITS_LANGUAGE, MAIN_LANGUAGE = "its-language", "main-language"

# Whoever denies the use may mean a direct one, or know that a setting is idle. So these overrule no label.
ONLY_CONFIRMING = frozenset({REACHED, THROUGH_CLIENT, BY_NAME, ITS_FILE, DECLARED, CONFIGURED, ITS_LANGUAGE})
