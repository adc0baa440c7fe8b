import json

import pytest

from tests.support.git import Repo
from tests.support.server import server  # noqa: F401

FILLER = "".join(f"STEP_{number} = {number}\n" for number in range(40))
STORE = f'''"""One day this may use sqlite3."""
import json
from .text import slug

{FILLER}
def save(note):
    return json.dumps(slug(note))

{FILLER.replace("STEP", "SIZE")}
def load(text):
    return text
'''
CLI = "import sys\nfrom app import store\n\ndef main():\n    store.save(sys.argv[1])\n"
TEXT = "import re\n\ndef slug(text):\n    return re.sub(' ', '-', text)\n"


def fact(key, relation, subject, value, truth, **more):
    verb = f"once had {relation}" if more.get("tense") == "past" else relation
    claim = f"{subject} {verb} {value}"
    return {"id": key, "claim": claim, "truth": truth, "relation": relation, "subject": subject, "value": value, **more}


FACTS = [
    fact("F1", "uses", "app/store.py", "json", True),
    fact("F2", "uses", "app/store.py", "sqlite3", False),
    fact("F3", "uses", "app/store.py", "sys", False),
    fact("F4", "defines", "app/store.py", "load", True),
    fact("F5", "imports", "app/text.py", "re", True),
    fact("F6", "calls", "app/cli.py", "print", False),
]


@pytest.fixture(scope="session")
def subject(tmp_path_factory):
    """Three commits. `pinned` is the second, so the third is the future."""
    repo = Repo(tmp_path_factory.mktemp("subject") / "repo")
    first = {"app/__init__.py": "", "app/store.py": STORE + "\ndef purge(): ...\n", "app/cli.py": CLI}
    repo.commit({**first, "app/text.py": TEXT, "app/legacy.py": "def migrate(): ...\n"}, "Start")
    repo.pinned = repo.commit({"app/store.py": STORE, "app/legacy.py": None}, "Tidy up")
    later = {"app/store.py": STORE + "\ndef from_future(): ...\n", "app/future.py": "from app import store\n"}
    repo.commit(later, "A future commit")
    return repo


class Lab:
    """A dataset, and the arguments that run it."""

    def __init__(self, audit, folder, subject):
        self.audit, self.subject = audit, subject
        self.dataset, self.out = folder / "facts.json", folder / "run"
        self.facts, self.fact = [dict(each) for each in FACTS], fact

    def arguments(self, *more):
        self.dataset.write_text(json.dumps({"_meta": {"commit": self.subject.pinned}, "facts": self.facts}))
        return ["run", self.dataset, "--repo", self.subject, "--out", self.out, *more]

    def run(self, *more, exit_code=0):
        return self.audit.json(*self.arguments(*more), exit_code=exit_code)

    def prompts(self, *arms, more=()):
        flags = [word for arm in arms for word in ("--arm", arm)]
        document = self.run("--dry-run", "--model", "baseline/constant", *flags, *more)
        return {(each["id"], each["arm"]): each for each in document["prompts"]}

    def evidence(self, arm, *more):
        return {key: each["evidence"] for (key, _), each in self.prompts(arm, more=more).items()}


@pytest.fixture
def lab(audit, tmp_path, subject):
    return Lab(audit, tmp_path, subject)
