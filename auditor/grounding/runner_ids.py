"""The ids by which pytest, unittest and SymPy's runner name a test."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple


class Form(Enum):
    NODE = auto()  # pytest: tests/test_a.py::TestA::test_b[case]
    DOTTED = auto()  # unittest and Django: test_b (a.tests.TestA), or a.tests.TestA.test_b
    NAME = auto()  # SymPy: test_b
    DESCRIPTION = auto()  # unittest prints the first line of a test's docstring in place of its name.


class TestId(NamedTuple):
    text: str
    form: Form
    # The file of a NODE.
    path: str = ""
    # The modules, classes and function, outermost first.
    names: tuple[str, ...] = ()
    # Why no runner could have printed it.
    fault: str = ""


_NODE = re.compile(r"(?P<path>[^\s:\[\]]+\.\w+)(?P<names>::[^\[]*)?(?P<case>\[.*)?", re.DOTALL)
_UNITTEST = re.compile(r"(?P<name>\w+) \((?P<owner>\w+(?:\.\w+)+)(?P<end>\)(?: [(\[].*)?)?", re.DOTALL)
_DOTTED = re.compile(r"(?:\w+\.)+test\w*")
_NAME = re.compile(r"(?P<name>[Tt]est\w*)(?:/\S*)?")
_PROGRESS = re.compile(r"\[ *\d+%\]|\d+%\]|[\W_]*$")


def read_test_ids(texts: Sequence[str]) -> list[TestId]:
    """The ids of one task, which come from one runner."""
    ids = [_read(text) for text in texts]
    forms = {each.form for each in ids}
    if Form.NODE in forms and Form.DOTTED not in forms and any(each.names for each in ids if each.form is Form.NODE):
        stray = "is no pytest id, as the others are"
        return [each._replace(fault=each.fault or stray) if each.form is Form.DESCRIPTION else each for each in ids]
    return ids


def _read(text: str) -> TestId:
    bare = text.strip()
    if _PROGRESS.match(bare):
        return TestId(text, Form.DESCRIPTION, fault="is a runner's progress marker" if bare else "is empty")
    if (node := _NODE.fullmatch(bare)) and (node["names"] or "/" in node["path"]):
        # Before version 4, pytest wrote `()` for the instance of a class.
        names = tuple(name for name in (node["names"] or "").split("::")[1:] if name != "()")
        is_cut = node["case"] and not bare.endswith("]")
        fault = "is cut short inside its [parameters]" if is_cut else "has an empty name" if "" in names else ""
        return TestId(text, Form.NODE, node["path"].replace("\\", "/").removeprefix("./"), names, fault)
    if (case := _UNITTEST.fullmatch(bare)) and case["name"].startswith("test"):
        names = (*case["owner"].removesuffix(f".{case['name']}").split("."), case["name"])
        return TestId(text, Form.DOTTED, "", names, "" if case["end"] else "is cut short inside its (class)")
    if _DOTTED.fullmatch(bare):
        return TestId(text, Form.DOTTED, "", tuple(bare.split(".")))
    if name := _NAME.fullmatch(bare):
        return TestId(text, Form.NAME, "", (name["name"],))
    return TestId(text, Form.DESCRIPTION)
