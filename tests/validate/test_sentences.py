"""Claims in English, against a small project whose facts can be read off below."""

import csv
import json
import random
from collections import Counter
from pathlib import Path

import pytest

import auditor
from auditor.core.rows import Claim
from auditor.rules.loader import load_rules
from auditor.rules.planner import Planner
from tests.support.clones import CLONES, clone
from tests.support.facts import numbered, observe
from tests.support.git import Repo

CART = """\
import hmac
import re

LIMIT = 30

class Cart:
    def total(self, tax=0.2) -> int:
        if tax < 0:
            raise ValueError(tax)
        return hmac.new(re.escape("a"))

    @property
    def size(self): ...

class GiftCart(Cart): ...
"""
NAMES = """a/b.py b.py B.java go.mod Cargo.toml a.json A.json docs/ a/b re r R Cart cart CART cart_2 _x a.b A.b a.B
shop Shop int None python a-b f() @f a.py:3 a.py::f 30 _ class i64"""
CLAIMS = {
    "true": [
        "The `Cart` class is defined in `shop/cart.py`.",
        "Cart is a class defined in cart.py",
        "`GiftCart` is a class that inherits from `Cart`.",
        "`total` is a method of `Cart`.",
        "By default, the `tax` argument of `Cart.total` is 0.2.",
        "In the Shop codebase, `Cart.total` can raise Python's built-in `ValueError`.",
        "`Cart` is a class with a `size` property.",
        "`cart.py` sets `LIMIT` to 30.",
        "**`Cart`** (in `cart.py`) has a `total` method that returns an `int`.",
        "`Cart` is the base class of `GiftCart`.",
        "`Cart` has a `total()` method and a `size` property.",
        "`Cart`'s `total` method raises a `ValueError`; it returns an `int`.",
        "In `Cart.total`, `tax` defaults to 0.2.",
        "`LIMIT` is set to 30 in `cart.py`.",
        "`cart.py` imports both `re` and `hmac`, but not `csv`.",
        "`cart.py` imports neither `csv` nor `json`.",
        "`cart.py` imports `csv` or `re`.",
        "`cart.py` doesn't use `pickle` to store carts.",
        "`Cart` has no `discount` method.",
        "`cart.py` no longer imports `csv`.",
        "`cart.py` has never imported `json`.",
        "`csv` was once imported by `shop/cart.py`.",
        "`cart.py:2` exists",
        "Shop depends on httpx.",
        "`Cart.total` returns a number.",
        "`cart.py` uses the standard library's `hmac` module.",
    ],
    "false": [
        "`Cart` is a subclass of `GiftCart`.",
        "`Cart.total` is a property.",
        "`cart.py` imports `re`, `hmac` and `csv`.",
        "`cart.py` only uses `pickle`.",
        "`cart.py` uses `pickle` to store carts.",
        "`Cart.total` always raises `TimeoutError` if the file is missing.",
        "`Cart` inherits from `dict` and is easy to use.",
        "When the cart is empty, `Cart.total` will raise `TimeoutError`.",
        "`cart.py` uses threading.",
        "cart.py uses dataclasses and enum",
        "`GiftCart` extends `B`.",
        "`Cart` has a static method `total`.",
        "`requirements.txt` requires requests.",
        "`cart.py` never imported `csv`.",
        "`cart.py` no longer imports `re`.",
        "The `tax` parameter of `Cart.total` defaults to 0.1.",
        "The project depends on `numpy`.",
    ],
    # What was not understood could make each of these either true or false.
    "unverifiable": [
        "`cart.py` only uses `re`.",
        "`cart.py` uses `hmac` to sign cookies.",
        "`cart.py` does not use `hmac` to sign cookies.",
        "`Cart.total` raises `ValueError` if the file is missing.",
        "`cart.py` defines the `LIMIT` method.",
        "If the tax is negative, `Cart.total` does not call `hmac.new` but raises `ValueError`.",
        "On Windows, `LIMIT` is 60 and `cart.py` uses `re`.",
        "`GiftCart` extends `Cart` and is easy to use.",
        "`cart.py` uses `pickle` indirectly.",
        "`cart.py` uses `pickle` through another module.",
        "`cart.py` imports `json` or it fails.",
        "`cart.py` imports `json` in older versions.",
        "`cart.py` does not import `re` and `json`.",
        "`cart.py` did not import `re`.",
        "No module uses `json`.",
        "`cart.py` may import `json`.",
        "`LIMIT` is 60 on Windows.",
        "The size of `LIMIT` is 5.",
        "`cart.py` uses recursion.",
        "`cart.py` uses TLS.",
        "`cart.py` defines two classes.",
        "`cart.py` defines middleware.",
        "`Cart.total` takes a `float` argument.",
        "`Cart` implements OAuth.",
        "`Path` is a class.",
        "It is false that `cart.py` uses `re`.",
        "Shop requires Python.",
        "`cart.py` calls the regex module's `escape` function.",
    ],
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("sentences") / "shop")
    repo.commit({"shop/__init__.py": "", "shop/cart.py": "import csv\n", "requirements.txt": "httpx>=0.27\n"})
    repo.commit({"shop/cart.py": CART})
    return repo


def ask(repo, claims, **options):
    return observe(repo, *({"claim": claim, "truth": True} for claim in claims), **options)


@pytest.mark.parametrize("expected", CLAIMS)
def test_what_is_observed(shop, expected):
    seen = ask(shop, CLAIMS[expected])
    assert {each["claim"]: (each["observed"], each["reason"]) for each in seen if each["observed"] != expected} == {}


def test_the_output_says_which_part_was_checked(shop):
    claim = "`Cart.total` always raises `ValueError` if the tax is negative."
    result = auditor.validate(numbered([{"claim": claim, "truth": True}]), shop.path)
    (fact,) = result["facts"]
    assert fact["clauses"] == [
        {"words": "`Cart.total` always raises `ValueError`", "observed": "true"},
        {"words": "always", "observed": None},
        {"words": "if the tax is negative", "observed": None},
    ]
    assert "shop/cart.py:9" in str(result) and "not checked: “if the tax is negative”" in str(result)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", '[build-system]\nrequires = []\n[project]\nname = "till"\ndependencies = ["left"]'),
        ("Cargo.toml", '[package]\nname = "till"\n[dependencies]\nleft = "1"'),
        ("package.json", '{"name": "@acme/till", "dependencies": {"left": "1"}}'),
        ("go.mod", "module example.invalid/acme/till/v2\nrequire example.invalid/left v1.0.0"),
    ],
)
def test_a_project_goes_by_the_name_in_its_manifest(repo, path, text):
    repo.commit({path: text})
    seen = ask(repo, ["Till depends on `left`.", "Django depends on `left`."])
    assert [each["observed"] for each in seen] == ["true", "unverifiable"]


def test_waivers_still_know_the_rules_by_their_released_names(shop, tmp_path):
    claims = {
        "says-does": "`shop/cart.py` defines `f`.",
        "says-does-not": "`shop/cart.py` does not use `re`.",
        "says-did": "`shop/cart.py` once used `json`.",
        "says-is-done-in": "`f` is defined in `shop/cart.py`.",
        "says-was-done-in": "`f` was called in `shop/cart.py`.",
        "says-exists": "`shop/till.py` exists.",
    }
    rules = tmp_path / "rules.yaml"
    rules.write_text("waivers:\n" + "".join(f"  - {{rule: {name}, reason: {name}}}\n" for name in claims))
    assert [each["waived"] for each in ask(shop, claims.values(), rules=rules)] == list(claims)
    rules.write_text("severity: {says-did: off}")
    assert [each["rule"] for each in ask(shop, claims.values(), rules=rules)].index(None) == 2


def test_random_sentences_agree_with_plain_logic(shop):
    chance, imported = random.Random(7), {"re", "hmac"}

    def statement():
        names = chance.sample(["re", "hmac", "json", "os"], chance.randint(1, 3))
        joint, negated = chance.choice(["and", "or"]), chance.random() < 0.4
        joint = "or" if negated else joint
        listed = ", ".join(f"`{name}`" for name in names[:-1]) + f" {joint} " * (len(names) > 1) + f"`{names[-1]}`"
        verb = chance.choice(["does not import", "doesn't use", "never imports"] if negated else ["imports", "uses"])
        return f"{verb} {listed}", (all if joint == "and" else any)(name in imported for name in names) != negated

    cases = {}
    for _ in range(200):
        parts = [statement() for _ in range(chance.randint(1, 3))]
        joint = chance.choice([", and ", " but ", "; it ", ", and `cart.py` "])
        cases[f"`shop/cart.py` {joint.join(words for words, _ in parts)}."] = all(truth for _, truth in parts)
    seen = ask(shop, cases)
    assert [each["claim"] for each in seen if each["observed"] != str(cases[each["claim"]]).lower()] == []


def test_no_jumble_of_words_breaks_the_reader():
    chance, planner = random.Random(11), Planner(load_rules(), project_names=lambda: ["shop"])
    sentences = [claim.split() for claims in CLAIMS.values() for claim in claims]
    oddities = [*'`",;.\0é', "``", "` `", "'s", "::", "`::`", "`/`", "`.`", "and " * 30, "`@`", "`:1`"]
    selected = 0
    for _ in range(3000):
        words = chance.choice(sentences) + chance.choice(sentences)[chance.randrange(9) :]
        words[chance.randrange(len(words))] = chance.choice(chance.choice([oddities, *sentences[:3]]))
        selected += planner.plan(Claim("1", " ".join(words))).rule is not None
    assert selected > 300


def test_a_sentence_read_before_with_other_names_gets_the_same_plan():
    chance, planner = random.Random(3), Planner(load_rules(), project_names=lambda: ["shop"])
    names = NAMES.split()
    sentences = [claim.split("`") for claims in CLAIMS.values() for claim in claims if "project" not in claim]
    for pieces in chance.choices(sentences, k=3000):
        text = "`".join(chance.choice(names) if position % 2 else piece for position, piece in enumerate(pieces))
        # A row with a subject of its own is always read afresh.
        remembered, fresh = planner.plan(Claim("1", text)), planner.plan(Claim("1", text, subject="?"))
        assert json.dumps(remembered) == json.dumps(fresh).replace('"?"', "null"), text


@pytest.mark.parametrize(
    ("phrase", "problem"),
    [
        ("{subject} use {value}", "present tense"),
        ("{subject} uses {value: pakage}", "did you mean 'package'"),
        ("{subject} uses (a|{value})", "only words"),
        ("{subject} uses {value", "cannot read '{'"),
    ],
)
def test_a_mistake_in_a_phrase_has_a_line(audit, tmp_path, phrase, problem):
    (tmp_path / "rules.yaml").write_text(f"rules:\n  mine:\n    truth: {{uses: $value}}\n    says: ['{phrase}']")
    message = audit.error("rules", "list", tmp_path / "rules.yaml")
    assert "rules.yaml:4" in message and problem in message


@pytest.mark.parametrize("file", sorted((Path(__file__).parent / "quiz").glob("*.tsv")), ids=lambda file: file.stem)
def test_quiz_claims_about_public_repositories(file):
    with file.open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    for name in sorted({row["repo"] for row in rows}):
        clone(name)  # Skips the test if it is missing.
    counts = Counter(fact.status for fact in auditor.validate(rows, CLONES).facts)
    assert counts["mislabeled"] == 0 and counts["confirmed"] >= 0.75 * len(rows), counts
