"""What a subject's files hold that is never shown or sent. Checks still read it, so no verdict changes."""

import re

HIDDEN = "[hidden]"

_SETTINGS_FILE = re.compile(r"(?:^|/)(?:\.env[^/]*|[^/]+\.env|\.envs/.+)$", re.IGNORECASE)
_KEY_FILE = re.compile(r"(?:\.(?:key|p8|p12|pfx|ppk|jks)|(?:^|/)id_(?:[rd]sa|ecdsa|ed25519)[\w-]*)$", re.IGNORECASE)
# An assignment, whose value may run over lines, or else any other line. The end of a Base64 line is no assignment.
_SETTING = re.compile(
    r"""^(?P<name>[ \t]*+(?:\#[ \t]*+)?(?:export[ \t]++)?(?![\w+/]*[a-z][\w+/]*=+$)[A-Za-z_][\w.-]*+[ \t]*+(?:=|:[ \t]))
        (?P<value>[ \t]*+(?:"(?:\\[\s\S]|[^"\\])*+|'[^']*+|`[^`]*+)?(?:\\\n|.)*+)
        |^.+""",
    re.MULTILINE | re.VERBOSE,
)
# Code that only names the header has no long run of Base64 after it.
_PRIVATE_KEY = re.compile(
    r"(BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5})(?=.{0,300}?[A-Za-z0-9+/]{40})(.*?)(?=-{4,5} ?END |\Z)",
    re.DOTALL,
)
_BASE64 = re.compile(r"(?<!\\)[A-Za-z0-9+/=]{2,}")
_LINE = re.compile(r"\S.*")


def is_secret_file(path: str) -> bool:
    return bool(_SETTINGS_FILE.search(path) or _KEY_FILE.search(path))


def without_secrets(path: str, text: str) -> str:
    """With a settings file's values hidden, and a private key wherever it stands. Every line keeps its number."""
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(lambda key: key[1] + _BASE64.sub(HIDDEN, key[2]), text)
    if _SETTINGS_FILE.search(path):
        return _SETTING.sub(lambda line: (line["name"] or "") + _hide(line["value"] if line["name"] else line[0]), text)
    return _hide(text) if _KEY_FILE.search(path) else text


def _hide(text: str) -> str:
    return _LINE.sub(HIDDEN, text)
