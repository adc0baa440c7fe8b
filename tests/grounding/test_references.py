"""The code-references pack, on real git repositories."""

import json

import pytest

from tests.support.git import Repo


def module(name):
    """Enough text of its own for git to follow a rename."""
    return "".join(f"{name}_{number} = {number}\n" for number in range(12))


CART = "from shop.base import Base\n\n\nclass Cart(Base):\n    def total(self):\n        return 0\n"
OLD_CART = (
    CART + "\n    def legacy(self):\n        pass\n\n    def save(self):\n        pass\n\n\ndef tax_rate():\n    pass\n"
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("references") / "shop")
    repo.first = repo.commit(
        {
            "shop/__init__.py": "",
            "shop/base.py": "class Base:\n    pass\n",
            "shop/cart.py": OLD_CART,
            "shop/pay.py": module("pay"),
            "shop/fax.py": "def send_fax():\n    pass\n\nclass Fax:\n    page_count = 0\n",
            "shop/old/a.py": module("a"),
            "shop/old/b.py": module("b"),
            "shop/long.py": "\n" * 40 + "def far_down():\n    pass\n",
            "shop/version.py": "VERSION = 1\n",
            "shop/empty.py": "",
        }
    )
    moves = {"shop/pay.py": None, "shop/billing.py": module("pay"), "shop/empty.py": None, "shop/other.py": ""}
    repo.renamed = repo.commit(moves, "Rename")
    folder = {"shop/old/a.py": None, "shop/old/b.py": None, "lib/new/a.py": module("a"), "lib/new/b.py": module("b")}
    repo.moved = repo.commit({"shop/billing.py": None, "money/billing.py": module("pay"), **folder}, "Move")
    repo.removed = repo.commit(
        {
            "shop/fax.py": None,
            "shop/version.py": None,
            ".gitignore": "version.py\n",
            "shop/cart.py": CART,
            "shop/base.py": "class Base:\n    def save(self):\n        self.saved = True\n",
            "money/tax.py": "def tax_rate():\n    pass\n",
        },
        "Remove",
    )
    return repo


def statuses(result):
    return {each["text"]: (each["status"], each["commit"]) for each in result["references"]}


def test_history_tells_stale_from_invented(audit, shop, tmp_path):
    expected = {
        "shop/cart.py": ("found", None),
        "cart.py": ("found", None),
        "shop/*.py": ("found", None),
        "Cart.total()": ("found", None),
        "Cart.save": ("found", None),
        "shop.cart.Cart": ("found", None),
        "shop/cart.py::Cart::total": ("found", None),
        "shop/pay.py": ("moved", shop.renamed),
        "shop/old/": ("moved", shop.moved),
        "shop/cart.py::tax_rate": ("moved", shop.removed),
        "shop/fax.py": ("gone", shop.removed),
        "fax.py": ("gone", shop.removed),
        "shop/empty.py": ("gone", shop.renamed),
        "Cart.legacy()": ("gone", shop.removed),
        "send_fax": ("gone", shop.removed),
        "shop.fax.send_fax": ("gone", shop.removed),
        "shop/version.py": ("unknown", None),
        "path/to/file.py": ("unknown", None),
        "Cart.invented": ("unknown", None),
        "os.getcwd()": ("unknown", None),
    }
    document = tmp_path / "AGENTS.md"
    document.write_text("".join(f"- `{text}`\n" for text in expected))
    result = audit.json("validate", document, "--repo", shop.path, exit_code=1)
    assert statuses(result) == expected
    assert [each["line"] for each in result["references"]] == list(range(1, len(expected) + 1))
    assert [each["path"] for each in result["references"][7:10]] == ["money/billing.py", "lib/new", "money/tax.py"]
    assert [each["location"]["line"] for each in result["findings"]] == list(range(8, 17))


@pytest.mark.parametrize(
    ("answer", "rules"),
    [
        ("`far_down` (in `shop/long.py`, lines 41-42)", []),
        ("`Base` is imported in `shop/cart.py` at line 1; `Base` (line 4)", []),
        ("`far_down` (in `shop/long.py`, lines 3-9)", ["misplaced-symbol"]),
        ("In long.py, the `far_down()` function (lines 3-9)", ["misplaced-symbol"]),
        ("shop/long.py:41-90", ["stale-reference"]),
        ("shop/long.py:41 and then shop/fax.py", ["stale-reference"]),
        ("See lines 90-95 of `long.py`.", ["stale-reference"]),
        ("[it](shop/long.py#L90)", ["stale-reference"]),
        ("`shop/cart.py` is short, unlike its caller (line 900)", []),
        ("https://example.invalid/shop/fax.py and /usr/lib/shop/fax.py", []),
        ("`Fax` is gone.", ["stale-reference"]),
        ("```\nclass Fax: ...\n```\nOur `Fax` has a `page_count`.", []),
        ("We deleted `shop/fax.py`. <!-- audit: ignore -->", []),
    ],
)
def test_lines_in_an_answer(audit, shop, tmp_path, answer, rules):
    dataset = tmp_path / "answers.jsonl"
    dataset.write_text(json.dumps({"question": "Where?", "answer": answer}))
    options = ("--repo", shop.path, "--rules", "code-references")
    result = audit.json("validate", dataset, *options, exit_code=int("stale-reference" in rules))
    assert [each["rule"] for each in result["findings"]] == rules


def test_gold_locations_are_read_at_each_rows_commit(audit, shop, tmp_path):
    spans = {"shop/cart.py": ["imports", "Cart.legacy"], "shop/pay.py": []}
    rows = {
        "then": (shop.first, spans),
        "now": (shop.removed, spans),
        "as-text": (shop.removed, json.dumps(["shop/cart.py::Cart", "shop/cart.py:5-60"])),
        "typo": (shop.removed, ["shop/kart.py"]),
        "empty": (shop.removed, {}),
        "no-commit": ("0" * 40, spans),
    }
    dataset = tmp_path / "gold.json"
    dataset.write_text(
        json.dumps([{"instance_id": id, "base_commit": rev, "spans": cell} for id, (rev, cell) in rows.items()])
    )
    result = audit.json("validate", dataset, "--repo", shop.path, "--rules", "code-references", exit_code=1)
    assert sorted((each["ids"][0], each["rule"]) for each in result["findings"]) == [
        ("as-text", "stale-reference"),
        ("empty", "empty-gold"),
        ("no-commit", "not-checked"),
        ("now", "stale-reference"),
        ("now", "stale-reference"),
        ("typo", "unknown-location"),
    ]


def test_documents_need_no_flag_and_count_from_their_own_folder(audit, repo, monkeypatch):
    repo.commit({"web/src/app.py": module("app"), "lib/util.py": module("util")})
    gone = repo.commit({"web/src/app.py": None, "AGENTS.md": "# Notes\n\n`lib/util.py`\n"})
    repo.write({"web/CLAUDE.md": "Intro.\n\nSee [util](../lib/util.py)\nand `src/app.py`.\n", "lib/util.py": None})
    monkeypatch.chdir(repo.path)
    assert statuses(audit.json("validate", "AGENTS.md")) == {"lib/util.py": ("found", None)}
    assert statuses(audit.json("validate", "AGENTS.md", "--worktree", exit_code=1)) == {"lib/util.py": ("gone", None)}
    repo.write({"lib/tools.py": module("util")})
    repo.git("add", "lib")
    assert statuses(audit.json("validate", "AGENTS.md", "--staged", exit_code=1)) == {"lib/util.py": ("moved", None)}
    sarif = json.loads(audit("validate", "AGENTS.md", "web/CLAUDE.md", "--format", "sarif", exit_code=1).stdout)
    (problem,) = sarif["runs"][0]["results"]
    assert gone[:7] in problem["message"]["text"]
    place = {"artifactLocation": {"uri": "web/CLAUDE.md"}, "region": {"startLine": 4}}
    assert problem["locations"] == [{"physicalLocation": place}]


def test_a_method_goes_with_its_class_or_despite_a_namesake(audit, repo):
    method = "    def total(self):\n        pass\n"
    repo.commit({"a.py": f"class Cart:\n{method}", "b.py": f"class Cart:\n{method}class Bill:\n{method}"})
    changed = repo.commit({"a.py": f"class Basket:\n{method}", "b.py": f"class Cart: pass\nclass Bill:\n{method}"})
    repo.write({"AGENTS.md": "a.py::Cart.total and b.py::Cart.total"})
    result = audit.json("validate", repo.path / "AGENTS.md", exit_code=1)
    assert list(statuses(result).values()) == [("gone", changed)] * 2


def test_the_end_of_a_path_is_shorthand_only_in_an_answer(audit, repo, tmp_path):
    repo.commit({"shop/pay.py": module("pay")})
    moved = repo.commit({"shop/pay.py": None, "src/shop/pay.py": module("pay"), "src/lib/new.py": ""})
    text = "shop/pay.py and lib/new.py"
    (tmp_path / "AGENTS.md").write_text(text)
    (tmp_path / "answers.jsonl").write_text(json.dumps({"answer": text}))
    document = audit.json("validate", tmp_path / "AGENTS.md", "--repo", repo.path, exit_code=1)
    assert statuses(document) == {"shop/pay.py": ("moved", moved), "lib/new.py": ("found", None)}
    answers = audit.json("validate", tmp_path / "answers.jsonl", "--repo", repo.path, "--rules", "code-references")
    assert set(statuses(answers).values()) == {("found", None)}


def test_the_wrong_repository_is_named(audit, shop, tmp_path):
    (tmp_path / "AGENTS.md").write_text(" ".join(f"src/{name}.py" for name in "abcde"))
    result = audit.json("validate", tmp_path / "AGENTS.md", "--repo", shop.path)
    assert [each["rule"] for each in result["findings"]] == ["no-subject-found"]


def test_a_shallow_clone_is_not_a_pass(audit, shop, tmp_path):
    shop.git("clone", "-q", "--depth=1", shop.path.as_uri(), str(tmp_path / "shop"))
    (tmp_path / "shop/AGENTS.md").write_text("`shop/fax.py`")
    result = audit.json("validate", tmp_path / "shop/AGENTS.md")
    assert [each["rule"] for each in result["findings"]] == ["not-checked"]
    assert "shallow" in result["references"][0]["detail"]


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("cart.ts", "export class Cart {{\n  total() {{}}\n{}}}\n|  legacy() {{}}\n"),
        ("cart.go", "package shop\ntype Cart struct{{}}\nfunc (c Cart) total() {{}}\n{}|func (c Cart) legacy() {{}}\n"),
        ("cart.rs", "struct Cart;\nimpl Cart {{\n  fn total() {{}}\n{}}}\n|  fn legacy() {{}}\n"),
        ("Cart.java", "class Cart {{\n  void total() {{}}\n{}}}\n|  void legacy() {{}}\n"),
    ],
)
def test_symbols_in_every_language(audit, repo, path, template):
    source, method = template.split("|")
    repo.commit({path: source.format(method.format())})
    removed = repo.commit({path: source.format("")})
    repo.write({"AGENTS.md": f"`Cart.total()`, `Cart::legacy`, `Cart.invented` and `{path}::legacy`"})
    assert statuses(audit.json("validate", repo.path / "AGENTS.md", exit_code=1)) == {
        "Cart.total()": ("found", None),
        "Cart::legacy": ("gone", removed),
        "Cart.invented": ("unknown", None),
        f"{path}::legacy": ("gone", removed),
    }


def test_correct_changes_the_moved_paths_and_no_other_byte(audit, shop, tmp_path):
    template = (
        "\ufeff# Café\r\n\r\n* `{0}`, [pay](./{0}#L2) and {0}:3.  \r\n* `{1}/`, `{2}::tax_rate`, `{3}`\r\n"
        "* `shop/pay.py` became `money/billing.py`; `shop/fax.py` is gone.\r\n\r\n```sh\r\npython {0}\r\n```"
    )
    old = template.format("shop/pay.py", "shop/old", "shop/cart.py", r"shop\\pay.py").encode()
    document, copy = tmp_path / "AGENTS.md", tmp_path / "copy.md"
    document.write_bytes(old)
    result = audit.json("correct", document, "--repo", shop.path, "--out", copy, exit_code=1)
    new = template.format("money/billing.py", "lib/new", "money/tax.py", r"money\\billing.py")
    assert copy.read_bytes() == new.encode()
    assert document.read_bytes() == old
    assert [each["text"] for each in result["still_stale"]] == ["shop/pay.py", "shop/fax.py"]
    lineage = json.loads((tmp_path / "copy.md.lineage.json").read_text())["lineage"]
    assert {each["commit"] for each in lineage[0]["changes"]} == {shop.renamed, shop.moved, shop.removed}


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.json"])
def test_correct_keeps_a_datasets_own_spelling(audit, shop, tmp_path, name):
    row = (
        '{"answer": "Caf\\u00e9: `PATH`",  "gold": [ "PATH:1-2","shop/cart.py" ], '
        '"expected_spans": {"PATH" :["pay_1"]}, "locations": "[\'PATH\',  \'shop/cart.py\']"}'
    )
    text = f"{row}\n" if name.endswith("l") else f"[\n{row}\n]\n"
    dataset, copy = tmp_path / name, tmp_path / f"copy-{name}"
    dataset.write_text(text.replace("PATH", "shop/pay.py"))
    audit("correct", dataset, "--repo", shop.path, "--rules", "code-references", "--out", copy)
    assert copy.read_text() == text.replace("PATH", "money/billing.py")


def test_drift_names_the_commit_of_each_reference(audit, shop, tmp_path):
    document = tmp_path / "AGENTS.md"
    document.write_text("`shop/pay.py`, `Cart.legacy`, `Cart.total`, `money/tax.py` and `path/to/x.py`")
    options = ("--repo", shop.path, "--rev", shop.first, "--to")
    assert statuses(audit.json("drift", document, *options, "HEAD", exit_code=1)) == {
        "shop/pay.py": ("moved", shop.renamed),
        "Cart.legacy": ("gone", shop.removed),
    }
    assert "0 references changed" in audit("drift", document, *options, shop.first).stdout


def test_each_result_makes_a_page(audit, shop, tmp_path):
    document = tmp_path / "AGENTS.md"
    document.write_text("`shop/pay.py` and `shop/fax.py`")
    more = {"validate": (), "correct": ("--out", tmp_path / "copy.md"), "drift": ("--rev", shop.first, "--to", "HEAD")}
    for command, options in more.items():
        words = (command, document, "--repo", shop.path, *options)
        assert "money/billing.py" in audit(*words, exit_code=1).stdout
        (tmp_path / "result.json").write_text(audit(*words, "--format", "json", exit_code=1).stdout)
        audit("report", tmp_path / "result.json", "--out", tmp_path / f"{command}.html")
        assert "money/billing.py" in (tmp_path / f"{command}.html").read_text()
