"""Checkouts as people really have them. None may turn a true label false."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.facts import fact, observe, observe_one, write_facts
from tests.support.git import Repo

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'1' * 64}\nsize 12345\n"
DEFINES_F = fact("defines", "lib/a.py", "f")


@pytest.mark.parametrize("options", [(), ("--sparse-index",), ("--no-cone",)])
def test_a_sparse_checkout_is_read_whole(repo, options):
    repo.commit({"lib/a.py": "def f(): ...", "lib/deep/b.py": "import csv", "app/c.py": "import os"})
    repo.git("sparse-checkout", "set", *options, "app")
    repo.write({"app/c.py": "import re"})
    assert not (repo.path / "lib").exists()
    facts = [DEFINES_F, fact("imports", "lib", "csv"), fact("exists", None, "lib/deep"), fact("imports", ".", "re")]
    assert [each["observed"] for each in observe(repo, *facts, worktree=True)] == ["true"] * 4
    assert observe_one(repo, "imports", ".", "os", {"worktree": True})["observed"] == "false"


@pytest.mark.parametrize("folder_is_there", [True, False])
def test_a_submodule_that_is_not_initialised(repo, folder_is_there):
    commit = repo.commit({"main.py": ""})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},lib")
    repo.git("commit", "-qm", "add a submodule")
    if folder_is_there:
        (repo.path / "lib").mkdir()
    seen = observe(repo, DEFINES_F, fact("exists", None, "lib/a.py"), fact("defines", ".", "f"), worktree=True)
    assert {(each["observed"], each["reason"]) for each in seen} == {("unverifiable", "submodule")}


@pytest.mark.parametrize("worktree", [False, True])
def test_an_lfs_pointer_is_not_its_file(repo, worktree):
    repo.commit({"cities.csv": POINTER, "table.py": POINTER, "art/a.png": POINTER, "art/b.py": ""})
    facts = [fact("contains", "cities.csv", "Paris"), fact("contains", ".", "oid"), fact("defines", "table.py", "T")]
    assert {each["reason"] for each in observe(repo, *facts, worktree=worktree)} == {"lfs-pointer"}
    assert observe_one(repo, "uses", "art", "csv", {"worktree": worktree})["observed"] == "false"
    assert observe_one(repo, "exists", None, "cities.csv", {"worktree": worktree})["observed"] == "true"


# In each project, `compat` gives `total` or `Cart` a second name, which is all that the subjects spell.
RENAMED = {
    "compat.py": (
        {
            "core.py": "def total(): ...",
            "compat.py": "from core import total as add_up",
            "mid.py": "from compat import add_up as plus",
            "a.py": "from compat import add_up\n@add_up\ndef f():\n    add_up()",
            "b.py": "from mid import plus\nplus()  # The total.",
            "apart.py": "import core\nprint(core)",
        },
        ["a.py calls total", "a.py::f decorated_by total", "b.py calls total", "b.py uses total"],
    ),
    "compat.ts": (
        {
            "core.ts": "export function total() {}",
            "compat.ts": "export { total as addUp } from './core';",
            "mid.ts": "export { addUp as plus } from './compat';",
            "a.ts": "import { addUp } from './compat';\nfunction f() { addUp(); }",
            "b.ts": "import * as mid from './mid';\nmid.plus(); // The total.",
            "c.ts": "import * as compat from './compat';\ncompat.addUp();",
            "apart.ts": "import { gone } from '~/elsewhere';\ngone();",
        },
        ["a.ts uses total", "a.ts imports total", "a.ts::f calls total", "b.ts calls total", "c.ts calls total"],
    ),
    "src/compat.rs": (
        {
            "Cargo.toml": "[package]\nname = 'shop'",
            "src/lib.rs": "mod sums; mod compat; mod a; mod apart;",
            "src/sums.rs": "pub fn total() {}",
            "src/compat.rs": "pub use crate::sums::total as add_up;",
            "src/a.rs": "use crate::compat::add_up;\nfn f() { add_up(); }",
            "src/apart.rs": "use std::mem::swap;\nfn g() { swap(); }",
        },
        ["src/a.rs calls total", "src/a.rs::f uses total"],
    ),
    "compat/a.go": (
        {
            "go.mod": "module shop",
            "core/a.go": "package core\ntype Cart struct{}",
            "compat/a.go": 'package compat\nimport "shop/core"\ntype Basket = core.Cart',
            "compat/b.go": "package compat\nvar b Basket",
            "a.go": 'package main\nimport "shop/compat"\nvar b compat.Basket',
            "apart/a.go": 'package apart\nimport "fmt"\nvar s = fmt.Sprint(1)',
        },
        ["a.go uses Cart", "compat/b.go uses Cart"],
    ),
}


@pytest.mark.parametrize("compat", RENAMED)
def test_a_module_that_cannot_be_read_may_give_a_second_name(repo, compat):
    files, claims = RENAMED[compat]
    facts = [fact(relation, subject, value) for subject, relation, value in map(str.split, claims)]
    repo.commit(files)
    assert {each["observed"] for each in observe(repo, *facts)} <= {"true", "ambiguous"}
    repo.commit({compat: POINTER})
    assert [each["reason"] for each in observe(repo, *facts)] == ["lfs-pointer"] * len(facts)
    apart = next(path for path in files if "apart" in path)
    assert observe_one(repo, "calls", apart, "total")["observed"] == "false"


def test_a_module_that_cannot_be_read_may_have_given_a_second_name(repo):
    repo.commit(RENAMED["compat.ts"][0] | {"compat.ts": POINTER})
    repo.commit({"a.ts": "let a;"})
    assert observe_one(repo, "calls", "a.ts", "total", tense="past")["reason"] == "lfs-pointer"


@pytest.fixture
def monorepo(repo):
    repo.commit({".gitignore": "build/\n", "other/lib/a.py": "def g(): ..."})
    repo.pinned = repo.commit({"services/[shop]/lib/a.py": "def f(): ...", "services/[shop]/old.py": "x = 1\n" * 9})
    repo.git("mv", "services/[shop]/old.py", "services/[shop]/new.py")
    repo.broke = repo.commit({"services/[shop]/lib/a.py": ""})
    repo.write({"services/[shop]/build/made.py": "import csv", "services/[shop]/draft.py": "import re"})
    repo.folder = repo.path / "services" / "[shop]"
    return repo


def test_a_subfolder_is_read_at_the_pinned_commit(audit, monorepo, tmp_path):
    facts = [DEFINES_F, fact("imports", ".", "csv", False), fact("imports", ".", "re", False)]
    dataset = write_facts(tmp_path / "facts.json", facts, commit=monorepo.pinned)
    output = audit.json("validate", dataset, "--repo", monorepo.folder)
    assert (output["commit"], output["findings"]) == (monorepo.pinned, [])
    assert output["facts"][0]["witnesses"][0]["path"] == "lib/a.py"
    (drifted,) = audit.json("drift", dataset, "--repo", monorepo.folder, "--to", "HEAD", exit_code=1)["facts"]
    assert drifted["commit"] == monorepo.broke


def test_a_subfolder_has_its_own_history_and_ignored_files(monorepo):
    past = [fact("defines", "lib/a.py", name, tense="past") for name in "fg"]
    seen = observe(monorepo.folder, *past, fact("exists", None, "old.py", tense="past"))
    assert [each["reason"] for each in seen] == ["removed", "never", "file-renamed"]
    assert seen[2]["history"]["moved_to"] == "new.py"
    on_disk = observe(monorepo.folder, fact("imports", ".", "csv"), fact("imports", ".", "re"), worktree=True)
    assert [each["observed"] for each in on_disk] == ["false", "true"]


def test_a_folder_that_git_does_not_hold_is_a_plain_folder(monorepo):
    assert observe_one(monorepo.folder / "build", "imports", "made.py", "csv")["observed"] == "true"


@pytest.mark.parametrize(
    ("subject", "folder", "hint"),
    [
        ("new.py", ".", "they are under services/[shop]: pass --repo {repo}/services/[shop]"),
        ("other/lib/a.py", "services", "they are on disk in {repo}: pass --repo {repo}"),
        ("draft.py", "services/[shop]", "pass --worktree"),
        ("nowhere.py", ".", "check --repo and --subjects"),
    ],
)
def test_correct_refuses_when_no_subject_is_there(audit, monorepo, tmp_path, subject, folder, hint):
    facts = [fact("defines", subject, "x"), fact("defines", subject, "y", tense="past"), {"claim": "Hm.", "truth": 1}]
    facts += [fact("uses", None, "re"), {"claim": "`absent.py` defines handlers.", "truth": True}]
    dataset, out = write_facts(tmp_path / "facts.json", facts), tmp_path / "copy.json"
    message = audit.error("correct", dataset, "--repo", monorepo.path / folder, "--out", out)
    assert hint.format(repo=monorepo) in message and not out.exists()


def test_a_subject_of_the_past_is_a_subject(audit, monorepo, tmp_path):
    dataset = write_facts(tmp_path / "facts.json", [{"claim": "`old.py` once defined `y`.", "truth": True}])
    assert len(audit.json("correct", dataset, "--repo", monorepo, "--out", tmp_path / "copy.json")["changes"]) == 1


def test_correct_goes_on_when_told_that_the_subjects_are_gone(audit, monorepo, tmp_path):
    dataset = write_facts(tmp_path / "facts.json", [fact("defines", "old.py", "x")])
    (tmp_path / "rules.yaml").write_text("severity: {no-subject-found: off}")
    options = ("--repo", monorepo.folder, "--rules", tmp_path / "rules.yaml", "--out", tmp_path / "copy.json")
    assert len(audit.json("correct", dataset, *options)["changes"]) == 1


@pytest.mark.parametrize(("inverted", "warns"), [(10, True), (9, True), (3, False)])
def test_both_commands_say_when_nearly_every_label_would_flip(audit, repo, tmp_path, inverted, warns):
    repo.commit({"a.py": "".join(f"def f{n}(): ...\n" for n in range(0, 10, 2))})
    facts = [fact("defines", "a.py", f"f{n}", (n % 2 == 0) != (n < inverted)) for n in range(10)]
    dataset = write_facts(tmp_path / "facts.json", facts, n_total=11)
    findings = audit.json("validate", dataset, "--repo", repo, exit_code=1)["findings"]
    assert {each["rule"] for each in findings} == {"meta-count", *["mostly-mislabeled"] * warns}
    correct = ("correct", dataset, "--repo", repo, "--out", tmp_path / "copy.json")
    assert audit.json(*correct)["findings"] == findings
    assert all(each["message"] in audit(*correct).stdout for each in findings)


def test_a_rename_limit_does_not_make_a_deletion(repo):
    texts = {name: "".join(f"{name}_{line} = {line}\n" for line in range(30)) for name in "abc"}
    repo.commit({f"{name}.py": text for name, text in texts.items()})
    repo.commit({f"{name}.py": None for name in texts} | {f"{name}2.py": f"{text}#" for name, text in texts.items()})
    repo.git("config", "diff.renameLimit", "1")
    assert observe_one(repo, "exists", None, "a.py", tense="past")["history"]["moved_to"] == "a2.py"


def test_the_hook_reads_what_is_being_committed(repo, tmp_path):
    repo.commit({"lib/a.py": "def f(): ...", "b.py": ""})
    dataset = write_facts(tmp_path / "facts.json", [fact("defines", "lib", "f")])
    hook = repo.path / ".git" / "hooks" / "pre-commit"
    hook.parent.mkdir(exist_ok=True)
    settings = f"PYTHONPATH='{os.pathsep.join(sys.path)}:{Path.cwd()}' AUDIT_CACHE_DIR='{tmp_path}'"
    hook.write_text(f"#!/bin/sh\n{settings} '{sys.executable}' -m auditor validate '{dataset}' --staged\n")
    hook.chmod(0o755)
    repo.write({"lib/a.py": "", "lib/untracked.py": "def f(): ..."})
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        repo.git("commit", "-am", "move f into a file that is not added")
    assert "mislabeled F1" in refusal.value.stderr and "staged files" in refusal.value.stderr
    repo.write({"b.py": "x = 1", "lib/untracked.py": None})
    repo.git("add", "b.py")
    repo.git("commit", "-m", "leave the broken file unstaged")


@pytest.mark.parametrize("folder", ["acme/shop", "acme__shop", "shop", "shop.git"])
def test_a_folder_of_clones(tmp_path, folder):
    commit = Repo(tmp_path / folder).commit({"lib/a.py": "def f(): ..."})
    names = ["acme/shop", "https://example.invalid/acme/shop.git", "acme/absent"]
    seen = observe(tmp_path, *({**DEFINES_F, "repo": name, "rev": commit} for name in names))
    assert [each["reason"] for each in seen] == ["defined", "defined", "repo-not-found"]
    assert observe(tmp_path, {**DEFINES_F, "repo": "acme/absent"})[0]["reason"] == "repo-not-found"
