"""What an agent file states, and the paths in its commands, diagrams and globs."""

import random

import pytest

from auditor.grounding.citations import find_citations
from auditor.grounding.statements import find_statements
from tests.grounding.test_references import module
from tests.support.git import Repo

PROJECT = (
    "[project]\nname = 'shop'\nversion = '2.0'\nrequires-python = '>=3.11'\n"
    "[project.optional-dependencies]\npg = ['psycopg']\n"
)
RATE = "def tax_rate():\n    pass\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("agents") / "shop")
    kept = ["internal/kept/a.go", "internal/kept/b.go", "prompts/base/intro.md", "web/src/app.ts"]
    gone = ["internal/old/a.go", "prompts/base1.md", "web/src/menu/a.ts", "bin/tool/a.sh", "serve.py"]
    files = {path: module(f"name{number}") for number, path in enumerate([*kept, *gone])}
    moving = {"shop/fax.py": module("fax"), "shop/pay.py": module("pay"), "shop/cart.py": RATE + module("cart")}
    manifests = {"go.mod": "module shop\ngo 1.25\n", "tools/go.mod": "module tools\ngo 1.22\n"}
    first = {"pyproject.toml": PROJECT.replace("3.11", "3.9"), "shop/limits.py": "RETRIES = 3\n", "a/x.py": module("x")}
    repo.commit({**files, **moving, **manifests, **first, "b/x.py": module("x")})
    moves = {"shop/fax.py": None, "legacy/fax.py": module("fax"), "shop/pay.py": None, "shop/billing.py": module("pay")}
    repo.moved = repo.commit({**moves, "shop/cart.py": module("cart"), "shop/tax.py": RATE, "a/x.py": None})
    last = dict.fromkeys([*gone, "legacy/fax.py", "shop/tax.py", "b/x.py"])
    repo.removed = repo.commit({**last, "pyproject.toml": PROJECT})
    return repo


@pytest.fixture
def check(audit, shop, tmp_path):
    def run(text, name="AGENTS.md", exit_code=1):
        (tmp_path / name).write_text(text)
        return audit.json("validate", tmp_path / name, "--repo", shop.path, exit_code=exit_code)

    return run


def stale(result):
    return [each["details"]["reference"] for each in result["findings"] if each["rule"] == "stale-reference"]


FALSE = [
    "Go 1.24+",
    "**Language:** Python 3.10+, typer, rich",
    "**Go**: 1.24 or later (see the manifest)",
    "Requires Python >= 3.10.",
    "Python 3.9",
    "The project has a `redis` extra.",
    'Install with `pip install -e ".[pg,redis]"`.',
    "Retries are few. `RETRIES` is 5.",
]
UNREPORTED = [
    "Go 1.25+",
    "Python 3.8",
    "**Version:** 1.0",
    "Use Go 1.24.",
    "Do not use Go 1.24.",
    "The project should have a `redis` extra.",
    "If the build fails, the project has a `redis` extra.",
    "TODO: `RETRIES` is 5.",
    "[ ] `RETRIES` is 5.",
    "`RETRIES` was 5.",
    "The project uses Redis.",
    "`shop/limits.py` uses `zlib`.",
    "`RETRIES` is 5. <!-- audit: ignore -->",
    "Sandboxes offer:\n  - Python 3.7+",
    "> Go 1.24+",
    "x\n\n## Roadmap\n\nThe project has a `redis` extra.",
    "x\n\n## `tools/`\n\nGo 1.22+",
]


def test_only_what_is_disproved_is_reported(check):
    findings = check("".join(f"- {each}\n" for each in [*FALSE, *UNREPORTED]))["findings"]
    assert [(each["rule"], each["location"]["line"]) for each in findings] == [
        ("false-statement", line) for line in range(1, len(FALSE) + 1)
    ]
    assert findings[0]["witnesses"][0]["path"] == "go.mod"


def test_another_document_states_nothing(check):
    assert check("Go 1.24+", "CHANGELOG.md", exit_code=0)["findings"] == []


def test_a_nested_file_is_about_its_own_project(audit, shop):
    (shop.path / "tools/AGENTS.md").write_text("| Tool | Version |\n|---|---|\n| Go | 1.22+ |\n| Go | 1.21+ |\n")
    result = audit.json("validate", shop.path / "tools/AGENTS.md", "--repo", shop.path, exit_code=1)
    assert [each["location"]["line"] for each in result["findings"]] == [4]


def test_paths_in_commands(check):
    text = (
        "Run `go test ./internal/old` and `go vet ./internal/kept/...`.\n\n```sh\n$ go test ./internal/old/...\n"
        "python serve.py  # not bin/tool\ngo build -o bin/tool . && rm -rf internal/old\ngit checkout internal/old\n"
        "cd web && npx vitest src/menu src/app.ts\n```\n\n```python\nx = internal/old\n```\n"
    )
    assert stale(check(text)) == ["./internal/old", "./internal/old", "serve.py", "src/menu"]


@pytest.mark.parametrize(
    "diagram",
    [
        "shop-repo/\n├── internal/\n│   ├── kept/\n│   └── old/  # Old\n│       └── a.go\n└── web/\n",
        ".\n|-- internal\n|   |-- kept\n|   `-- old\n`-- web\n",
        "internal/\n  kept/   The rest\n    a.go\n  old/\n",
        "├── kept/\n└── old/\n",
    ],
)
def test_a_diagram_has_one_finding_for_a_folder_that_is_gone(check, diagram):
    (found,) = stale(check(f"```\n{diagram}```\n"))
    assert found.rstrip("/").endswith("old")


def test_a_diagram_of_something_else(check):
    check("```\nmy-app/\n├── serve.py\n├── views.py\n├── models.py\n└── urls.py\n```\n", exit_code=0)


def test_a_rename_in_a_diagram_is_mended_in_place(audit, shop, tmp_path):
    text = "```\nshop/\n├── pay.py\n└── cart.py\n```\n\n`go test ./shop/pay.py`\n"
    (tmp_path / "AGENTS.md").write_text(text)
    audit("correct", tmp_path / "AGENTS.md", "--repo", shop.path, "--out", tmp_path / "new.md")
    assert (tmp_path / "new.md").read_text() == text.replace("pay.py", "billing.py")


def test_what_is_said_to_be_gone_is_no_finding(check):
    told = "- `shop/fax.py` (deleted)\n- `shop/tax.py` was removed.\n- The cart, formerly in `legacy/fax.py`\n"
    assert stale(check(f"{told}- `internal/old/` removes deleted rows\n")) == ["internal/old/"]


def test_a_folder_that_is_said_to_be_empty_is_no_finding(check):
    told = "In `web/*/menu/`. Currently empty.\n\n`bin/tool/` (empty for now)\n\nThe `legacy/` folder is empty.\n\n"
    others = "`internal/old/`: empty rows are dropped\n\n`shop/tax.py` is empty.\n"
    assert stale(check(told + others)) == ["internal/old/", "shop/tax.py"]
    assert len(stale(check(told.replace("empty", "full")))) == 3


def test_a_file_to_create_and_a_short_path_are_no_findings(audit, repo):
    repo.commit({"mcp/tools/a.py": module("a"), "helpers.py": module("helpers"), "src/app/cli.py": module("cli")})
    repo.commit({"mcp/tools/a.py": None, "src/app/mcp/tools/a.py": module("a"), "helpers.py": None})
    text = "Start at `src/app/cli.py`.\n\nSee `mcp/tools/`. Create helpers in `helpers.py`.\n\n`pytest mcp/tools/a.py`"
    repo.write({"AGENTS.md": text})
    assert stale(audit.json("validate", repo.path / "AGENTS.md", exit_code=1)) == ["mcp/tools/a.py"]


def test_what_a_tool_makes_and_a_function_that_was_nested_last(audit, repo):
    repo.commit({".tool/notes/a.md": "a", "a.py": RATE, "package.json": "{}", "b.py": "NOTES = '.tool/notes'\n"})
    repo.commit({".tool/notes/a.md": None, "a.py": "def register():\n    def tax_rate(): ...\n"})
    removed = repo.commit({"a.py": "def register(): ...\n"})
    repo.write(
        {"AGENTS.md": "`.tool/notes/`, `tax_rate`, and `scripts` in `package.json`", "package.json": '{"scripts": {}}'}
    )
    (found,) = audit.json("validate", repo.path / "AGENTS.md", "--worktree", exit_code=1)["findings"]
    assert (found["details"]["reference"], found["commit"]) == ("tax_rate", removed)


def test_globs(check, shop):
    result = check("`prompts/base*.md`, `prompts/**/*.md`, `*.sh`, `docs/*.md`, `kept/*.go`, `shop/{cart,fax}.py`")
    assert [each["status"] for each in result["references"]] == [
        *("gone", "found", "unknown", "unknown", "found", "found", "gone")
    ]
    assert result["references"][0]["commit"] == shop.removed


def test_the_removal_of_the_last_copy_is_blamed(check, shop):
    references = check("`shop/fax.py`, `shop/cart.py::tax_rate`, `a/x.py`")["references"]
    assert [(each["status"], each["commit"]) for each in references] == [("gone", shop.removed)] * 3
    assert "moved to legacy/fax.py, and was removed" in references[0]["detail"]


@pytest.mark.parametrize("seed", range(3))
def test_any_text_is_read_and_each_citation_stands_where_it_says(seed):
    pieces = [
        "```\n",
        "\n",
        "├── ",
        "│   ",
        "  ",
        "a/",
        "b.py",
        "cd ",
        "go ",
        "`",
        "- ",
        "# ",
        ": ",
        "1.2+",
        "{a,b}",
        ".",
    ]
    rng = random.Random(seed)
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=25))
        assert all(1 <= each.line <= text.count("\n") + 1 for each in find_statements(text))
        for each in find_citations(text):
            assert not (each.path and each.is_spelt_out) or text[each.start : each.path_end].strip("./") in each.text
