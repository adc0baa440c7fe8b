"""False needs proof: across a project, in the past, at the second reading, and whatever a source file holds."""

import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import auditor
from auditor.engine.engine import Engine
from auditor.engine.setting import Place, Setting
from auditor.languages.python.fast_reader import FastParse
from auditor.languages.python.matching import PythonMatcher
from auditor.rules.plan import Check
from tests.support.facts import fact, numbered, observe, observe_one, write_facts
from tests.test_limits import run

PROJECTS = yaml.safe_load((Path(__file__).parent / "projects.yaml").read_text(encoding="utf-8"))


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return Place(folder, None)


def check_of(subject, relation, value):
    options = {"unquoted": True, "abbreviated": True} if value.endswith("?") else {}
    if relation.startswith("is "):
        relation, options = "defines", {"kind": relation.removeprefix("is ")}
    return Check(relation, value.removesuffix("?"), subject, options)


@pytest.mark.parametrize("name", PROJECTS)
def test_small_projects(name, tmp_path):
    place, facts = write(tmp_path, PROJECTS[name]["files"]), PROJECTS[name]["facts"]
    with Engine(Setting()) as engine:
        tasks = [(place, check_of(*each[:3])) for each in facts]
        first, second = engine.observe_all(tasks), engine.second_reading(tasks)
    told = [
        [*each[:3], str(seen.outcome), str(seen.reason)][: len(each)] for each, seen in zip(facts, first, strict=True)
    ]
    assert not "\n".join(" ".join(each) for each in told if each not in facts)
    assert all(seen.witnesses for seen in first if seen.outcome in ("true", "ambiguous"))
    for each, one, other in zip(facts, first, second, strict=True):
        assert other.outcome == one.outcome or (other.outcome == "unverifiable" and one.outcome != "true"), each


def test_the_output_says_what_a_subject_was_taken_to_mean(repo):
    repo.commit(PROJECTS["subjects"]["files"])
    seen = observe(repo, fact("uses", "Gift.save", "json"), fact("uses", "shop", "json"), fact("uses", "src", "json"))
    assert [each.get("meant") for each in seen] == ["src/shop/cart.py::Cart.save", "src/shop", None]


def test_a_path_that_was_once_real_is_not_the_end_of_another(repo):
    repo.commit({"cart.py": "def f(): ...", "src/gone.py": "import csv"})
    repo.commit({"cart.py": None, "src/cart.py": "def f(): ...", "src/gone.py": None})
    assert observe_one(repo, "defines", "cart.py", "f")["observed"] == "false"
    assert observe_one(repo, "defines", "cart.py", "f", tense="past")["reason"] == "file-renamed"
    assert observe_one(repo, "imports", "gone.py", "csv", tense="past")["reason"] == "file-deleted"


def test_the_past_and_drift_follow_a_change_in_another_file(repo):
    first = repo.commit(
        {
            "base.py": "WAIT = 30\nclass Base(dict): ...",
            "a.py": "from base import *\nclass A(Base): ...\ndef f(wait=WAIT): ...",
        }
    )
    change = repo.commit({"base.py": "WAIT = 60\nclass Base: ..."})
    repo.commit({"a.py": "from base import *\nclass A(Base): ...\ndef f(wait=WAIT): ...\n# later"})
    facts = [fact("inherits", "A", "dict"), fact("has_default", "a.py::f", "wait=30")]
    past = observe(repo, *({**each, "tense": "past"} for each in facts))
    assert [(each["observed"], each["history"]["removed_by"]["commit"]) for each in past] == [("true", change)] * 2
    drifted = auditor.drift(numbered(facts), repo=str(repo), rev=first, to="HEAD")
    assert [each["commit"] for each in drifted["facts"]] == [change] * 2


# Ways to reach `shop.cart.total`: the import, the expression, and any other files.
_WAYS = [
    ("import shop.cart", "shop.cart.total", {}),
    ("import shop.cart as c", "c.total", {}),
    ("from shop import cart", "cart.total", {}),
    ("from shop.cart import total as t", "t", {}),
    ("from shop.cart import *", "total", {}),
    ("lazy from shop.cart import total", "total", {}),
    ("from shop import total", "total", {"shop/__init__.py": "from .cart import total"}),
    ("import shop", "shop.add_up", {"shop/__init__.py": "from .cart import total as add_up"}),
    ("from shop.api import add_up", "add_up", {"shop/api.py": "from . import cart\nadd_up = cart.total"}),
    ("from shop.api import *", "add_up", {"shop/api.py": "from .cart import total as add_up"}),
    ("from shop.b import z", "z", {"shop/a.py": "from .cart import total as y", "shop/b.py": "from .a import y as z"}),
    ("from shop.api import c", "c.total", {"shop/api.py": "from . import cart as c"}),
    ("from shop import cart", "getattr(cart, 'total')", {}),
    ("from shop import cart", "vars(cart)['total']", {}),
    ("import importlib", "importlib.import_module('shop.cart').total", {}),
    ("import sys, shop.cart", "sys.modules['shop.cart'].total", {}),
    ("import operator, shop", "operator.attrgetter('cart.total')(shop)", {}),
    ("from shop.cart import total", "ｔotal", {}),
]
_CALLS = [
    "{}()",
    "({})()",
    "f = {}\nf()",
    "def g(f={}): f()",
    "[f() for f in [{}]]",
    "class A:\n    f = staticmethod({})\nA.f()",
    "x = f'{{{}()}}'",
    "(lambda: {}())()",
    "(f := {})()",
]


@settings(max_examples=120)
@given(
    st.sampled_from(_WAYS),
    st.sampled_from(_CALLS),
    st.sampled_from(["", "src/", "libs/x/src/"]),
    st.booleans(),
    st.booleans(),
)
def test_a_true_use_in_any_form_is_never_false(tmp_path_factory, way, call, root, has_init, in_function):
    line, reached, others = way
    code = call.replace("'", '"').format(reached)
    if in_function:
        code = "def main():\n" + "".join(f"    {each}\n" for each in code.split("\n"))
    package = {**({"shop/__init__.py": ""} if has_init else {}), "shop/cart.py": "def total(): ...", **others}
    files = {root + path: text for path, text in package.items()} | {"app/main.py": f"{line}\n{code}\n"}
    place, subject = write(tmp_path_factory.mktemp("way"), files), "app/main.py" + "::main" * in_function
    with Engine(Setting()) as engine:
        for relation in ("uses", "calls"):
            for value in ("shop.cart.total", "cart.total", "total"):
                assert engine.observe(place, Check(relation, value, subject)).outcome != "false", (relation, value)
        assert engine.observe(place, Check("calls", "shop.cart.other", subject)).outcome == "false"


SOURCE = "import re\nimport csv\n# json\nclass A:\n    def f(self): return re.compile('a')\n"
# What a faulty first reader might make of the same lines.
LOOKALIKE = "import re, json\nre.compile(json); import csv\n\ndef g(): ..."


def test_the_second_reading_stops_a_false_that_the_first_reader_is_sure_of(repo, monkeypatch):
    repo.commit({"a.py": SOURCE})
    for name in ("uses", "imports", "defines", "calls"):
        monkeypatch.setattr(PythonMatcher, name, lambda *_: iter(()))
    monkeypatch.setattr(PythonMatcher, "accounts_for", lambda *_: True)
    wrong = [("uses", "re"), ("imports", "csv"), ("defines", "A.f"), ("calls", "re.compile")]
    right = [("uses", "json"), ("defines", "re"), ("imports", "compile"), ("calls", "csv")]
    with Engine(Setting()) as engine:
        tasks = [(Place(repo.path, None), Check(op, value, "a.py")) for op, value in wrong + right]
        assert {seen.outcome for seen in engine.observe_all(tasks)} == {"false"}
        assert [seen.outcome for seen in engine.second_reading(tasks)] == ["unverifiable"] * 4 + ["false"] * 4


def test_the_second_reading_stops_a_true_that_the_first_reader_is_sure_of(tmp_path, monkeypatch):
    source = (
        "import re, json\ndef f(re, x: json.JSONEncoder): return re.compile('a')  # csv\nclass A:\n    def g(self): ..."
    )
    place = write(tmp_path, {"a.py": source})
    monkeypatch.setattr(FastParse, "__init__", lambda self, text, parse=FastParse.__init__: parse(self, LOOKALIKE))
    wrong = [("uses", "re"), ("calls", "re.compile"), ("uses", "json"), ("imports", "csv"), ("defines", "g")]
    with Engine(Setting()) as engine:
        tasks = [(place, Check(op, value, "a.py")) for op, value in wrong]
        assert {seen.outcome for seen in engine.observe_all(tasks)} == {"true"}
        assert "true" not in {seen.outcome for seen in engine.second_reading(tasks)}


def test_a_near_miss_changes_no_label(repo):
    repo.commit({"a.py": "import csv\ndef f(settings): return settings['SIZE']"})
    result = auditor.correct(numbered([fact("uses", "a.py", "SIZE"), fact("uses", "a.py", "csv")]), repo=str(repo))
    assert [(each["id"], each["after"]) for each in result["changes"]] == [("F2", None)]


HARD_FILES = {
    "nested.py": "import re\nx = " + "[1," * 3000 + "re.I" + "]" * 3000,
    "chain.py": "import re\nx = re" + ".a()" * 10_000,
    "branches.py": "import re\nre = 1\nif a: re\n" + "elif a: pass\n" * 5000,
    "strings.py": "import re\nre = 1\nx = re, (" + "'a'\n" * 20_000 + ")",
    "negated.py": "import re\nx = " + "-" * 10_000 + "re.I",
    "table.py": "import re\nx = re.I, [\n" + "(1,2,3,4,5,6),\n" * 480_000 + "]",
}


def test_no_source_file_takes_the_audit_down(repo, tmp_path):
    repo.commit({**HARD_FILES, "a.py": SOURCE})
    asked = [("uses", "re"), ("calls", "re.a"), ("has_value", "1"), ("matches", "re.I"), ("depends_on", "csv")]
    facts = [
        fact(op, path + "::x" * (op == "has_value"), value, truth=False) for path in HARD_FILES for op, value in asked
    ]
    path = write_facts(tmp_path / "facts.json", [fact("uses", "a.py", "re", truth=False), *facts])

    done = run("correct", path, "--repo", repo.path, "--out", tmp_path / "new.json", "--format", "json", "--jobs", "1")
    assert done.returncode == 1, done.stderr
    result = json.loads(done.stdout)
    assert result["changes"][0]["id"] == "F1"
    reasons = {each["claim"]: each["reason"] for each in result["unverifiable"]}
    assert {"nested.py uses re", "chain.py uses re"} <= reasons.keys()
    assert reasons["table.py uses re"] == "file-too-large"


@pytest.mark.parametrize(
    ("supplier", "user", "relation", "value"),
    [
        ("import json as codec", "from compat import codec\ncodec.loads('1')", "uses", "json"),
        ("from json import loads", "from compat import loads\nloads('1')", "uses", "json"),
        ("from json import loads as parse", "from compat import parse\nparse('1')", "calls", "json.loads"),
        ("import json\nparse = json.loads", "from compat import parse\nparse('1')", "calls", "json.loads"),
        ("class Cart: ...\nBasket = Cart", "from compat import Cart\nCart()", "uses", "Basket"),
    ],
)
def test_a_second_name_is_followed_in_a_large_folder_and_in_the_past(repo, supplier, user, relation, value):
    others = {f"app/m{number}.py": "x = 1" for number in range(20)}
    repo.commit({"compat.py": supplier, "app/a.py": user, "old.py": user, **others})
    repo.commit({"old.py": "x = 1"})
    asked = [("app/a.py", "now"), ("app", "now"), ("old.py", "past"), ("old.py", "now"), ("app/m1.py", "past")]
    rows = [{"subject": subject, "tense": tense, "relation": relation, "value": value} for subject, tense in asked]
    rows = [{"id": number, "claim": str(number), "truth": True, **row} for number, row in enumerate(rows)]
    alone, *others = (fact.observed for fact in auditor.validate(rows, repo.path).facts)
    assert alone != "false" and others == [alone, alone, "false", "false"]
