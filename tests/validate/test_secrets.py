"""Values in settings files, and private keys, are checked but never shown, sent or cached."""

import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.subjects.secrets import without_secrets

BODY = "MIIEvFAKE" + "Ab1+" * 14 + "\nzFAKE9=="
KEY = f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----\n"
FILES = {
    ".env": "DB_PASSWORD=hunter2FAKE\nPORT=5432\n",
    "deploy/.env.production": 'export TOKEN="one\nFAKE=two"\n# DB_PASSWORD=oldFAKE\n',
    ".env.py": 'DB_PASSWORD = "pyFAKE"\n',
    "deploy/server.pem": KEY,
    "deploy/account.json": json.dumps({"private_key": KEY}),
    "config/master.key": "00FAKE\n",
    "app.py": 'import os\nx = os.environ["DB_PASSWORD"]\n',
}
FACTS = [
    ("contains", ".env", "DB_PASSWORD", True),
    ("contains", ".env", "5432", True),
    ("contains", "deploy", "two", True),
    ("contains", "deploy/account.json", "private_key", True),
    ("exists", "deploy/server.pem", "deploy/server.pem:2", True),
    ("has_value", ".env.py::DB_PASSWORD", '"other"', False),
    ("contains", ".", "nowhere", False),
]


def test_a_committed_secret_reaches_no_output(audit, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIT_CACHE_DIR", str(tmp_path / "cache"))
    repo.commit({".env": "DB_PASSWORD=earlierFAKE\n"})
    repo.commit(FILES)
    rows = [dict(zip(("relation", "subject", "value", "truth"), fact, strict=True)) for fact in FACTS]
    facts = tmp_path / "facts.json"
    facts.write_text(json.dumps([{"id": f"F{at}", "claim": f"claim {at}", **row} for at, row in enumerate(rows)]))
    checked = audit.json("validate", facts, "--repo", repo)
    assert checked["facts"][0]["witnesses"][0]["text"] == "DB_PASSWORD=[hidden]"
    arms = ("--arm", "file", "--arm", "graph+git", "--arm", "anchors")
    audit("run", facts, "--repo", repo, *arms, "--model", "baseline/constant", "--out", tmp_path / "run")
    prompts = "".join(path.read_text() for path in (tmp_path / "run").iterdir())
    assert "PORT=[hidden]" in prompts
    cached = [zlib.decompress(path.read_bytes()) for path in tmp_path.glob("cache/outlines/*/*")]
    assert "FAKE" not in f"{checked}{prompts}{cached}"


@pytest.mark.parametrize(
    "path, text, shown",
    [
        (".env", "A=1\n\nexport b_c = 'x' # y\nEMPTY=\n", "A=[hidden]\n\nexport b_c = [hidden]\nEMPTY=\n"),
        ("a/.env.local", 'A="1\nB=2"\nC=3', "A=[hidden]\n[hidden]\nC=[hidden]"),
        (
            "prod.env",
            "A=1\\\nB=2\n# was hunter2\n#C=3\nabc12==",
            "A=[hidden]\n[hidden]\n[hidden]\n#C=[hidden]\n[hidden]",
        ),
        (".ssh/id_ed25519", "abc\n", "[hidden]\n"),
        ("a.txt", KEY + "after", KEY.replace(BODY, "[hidden]\n[hidden]") + "after"),
        (".ssh/id_ed25519.pub", "abc", "abc"),
        ("environment.py", "A=1", "A=1"),
        ("pem.py", (code := 'if line == "-----BEGIN PRIVATE KEY-----":\n    read_key()'), code),
    ],
)
def test_what_is_hidden(path, text, shown):
    assert without_secrets(path, text) == shown


@given(st.lists(st.text("§ \t=#\"'`\\\n", max_size=12), max_size=5))
def test_no_value_shows_and_lines_keep_their_numbers(values):
    text = "\n".join(f"NAME={value}" for value in values)
    shown = without_secrets(".env", text)
    assert "§" not in shown
    assert shown.count("\n") == text.count("\n")
