"""A relation or a language is one module: nothing else knows its name, and adding one needs no other edit."""

import ast
import re
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path

import auditor
from auditor.relations.registry import built_in_relations

SOURCE = Path(auditor.__file__).parent
PYTHON_LORE = re.compile(r"\A\.?py[iw]?\Z|\A\.py\b|\\\.py|\(\?:py\b|__init__|__future__|\Apython\Z|def\|class")


@cache
def modules():
    return {path.relative_to(SOURCE).as_posix(): ast.parse(path.read_text("utf-8")) for path in SOURCE.rglob("*.py")}


def outside(folder):
    return ((name, tree) for name, tree in modules().items() if not name.startswith(folder))


def compared_names(tree):
    """The relations' names that are compared with, matched on, or made the keys of a table."""
    relations = built_in_relations()
    assigned = {
        node.targets[0].id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }

    def names(node):
        node = assigned.get(node.id) if isinstance(node, ast.Name) else node
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "frozenset":
            return names(node.args[0])
        items = getattr(node, "elts", [node])
        return [item.value for item in items if isinstance(item, ast.Constant) and item.value in relations]

    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and not (isinstance(node.ops[0], ast.In | ast.NotIn) and names(node.left)):
            yield from (name for side in (node.left, *node.comparators) for name in names(side))
        elif isinstance(node, ast.MatchValue):
            yield from names(node.value)
        elif isinstance(node, ast.Dict) and len(keys := [name for key in node.keys for name in names(key)]) > 2:
            yield from keys


def python_lore(tree):
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes) and id(node) not in docstrings:
            yield from PYTHON_LORE.findall(node.value if isinstance(node.value, str) else node.value.decode("latin-1"))
        elif isinstance(node, ast.Attribute) and node.attr in ("is_python", "stdlib_module_names", "kwlist"):
            yield node.attr
        elif isinstance(node, ast.ImportFrom) and node.module.startswith(("auditor.languages.python", "libcst")):
            yield node.module


def test_the_searches_find_what_they_look_for():
    planted = ast.parse("_KINDS = ('uses', 'x')\nif op in _KINDS or op == 'calls' or path.endswith('.py'): ...")
    assert (list(compared_names(planted)), list(python_lore(planted))) == (["uses", "calls"], [".py"])


def test_only_relations_compare_a_relations_name():
    # promptfoo has a `contains` of its own, tools have `calls`, and the wording of claims has English verbs.
    others = outside(("relations/", "runs/importers/", "checks/tools/", "generators/wording.py"))
    assert {name: found for name, tree in others if (found := list(compared_names(tree)))} == {}


def test_only_languages_know_python():
    # Gold programs are Python, and a question may mention a file of any language.
    others = outside(("languages/", "checks/programs/", "datasets/item_inference.py"))
    assert {name: found for name, tree in others if (found := list(python_lore(tree)))} == {}


RELATION = """
from auditor.core.observations import FALSE, TRUE, Observation
from auditor.relations.relation import Relation

class StartsWith(Relation):
    name = "starts_with"

    def check(self, file, query):
        if file.text.startswith(query.value):
            return Observation(TRUE, "starts", (file.witness(1),))
        return Observation(FALSE, "absent")

RELATION = StartsWith()
"""
LANGUAGE = """
from auditor.core.observations import TRUE
from auditor.languages import outline as o
from auditor.languages.language import WholeParse
from auditor.languages.resolver import Resolver
from auditor.languages.search import Matcher, SearchableLanguage, Sighting

class Imports(Matcher, Resolver):
    def __init__(self, project=None):
        self.project = project

    def imports(self, search):
        return (Sighting(TRUE, "imported", (it.line,)) for it in search.index.imports if it.module == search.value)

    uses = defines = calls = imports

    def resolve(self, record, importer):
        return list(filter(None, [self.project.snapshot.find(f"{record.module}.toy")]))

class Toy(SearchableLanguage):
    name, title, suffixes, matcher, resolver = "toy", "Toy", (".toy",), Imports(), Imports

    def parse(self, text):
        return WholeParse(o.Outline(tuple(o.Import(*each) for each in enumerate(text.split(), 1)), (), ()))

LANGUAGES = (Toy(),)
"""


def test_one_new_module_adds_a_relation_or_a_language(repo, tmp_path):
    repo.commit({"a.toy": "b", "b.toy": "c", "c.toy": "old"})
    repo.commit({"c.toy": "new"})
    for path, text in {"relations/starts_with.py": RELATION, "languages/toy/__init__.py": LANGUAGE}.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(text)
    (tmp_path / "rules.yaml").write_text(
        "extends: [code-facts]\nrules: {mine: {select: {relation: begins}, truth: {starts_with: $value}}}"
    )
    script = f"""
        import auditor.languages, auditor.relations
        auditor.languages.__path__.append("languages")
        auditor.relations.__path__.append("relations")
        asked = [
            ("starts_with", "*.toy", "new", "now"), ("begins", "c.toy", "old", "now"),
            ("begins", "c.toy", "old", "past"),
            ("imports", "a.toy", "b", "now"), ("imports", "a.toy", "c", "now"), ("depends_on", "a.toy", "c.toy", "now"),
        ]
        fields = ("relation", "subject", "value", "tense")
        facts = [dict(zip(fields, each), id=str(each), claim=str(each), truth=True) for each in asked]
        print(*(each.observed for each in auditor.validate(facts, {str(repo)!r}, rules=["rules.yaml"]).facts))
    """
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["true", "false", "true", "true", "false", "true"], done.stderr
