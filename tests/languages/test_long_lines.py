"""In a file with a long line, nodes are placed by their texts. The parser's own places are the reference."""

import re

import pytest

from auditor.languages.mentions import find_mentions

SAMPLES = {
    "python": "# é total\nrows = [' total', f\"{total!r} total\\n\", r'r', total . total, \\\n  (total]\n#",
    "typescript": "const total = `total ${total + 'total'} é`; /* total */ let r = /r total/r; f(total\n//",
    "rust": 'fn r() { let total = r#"r"#; m!(total, "a\\ttotal"); b"b"; \'r\' } /// total\n//',
    "go": 'package p\nfunc total() { total := `total `; f("\\ttotal é", total) }\n//',
    "java": 'class Total { String total = """\n  total é\n  """ + total; char t = \'t\'; }\n//',
}


def mentions(text, grammar, word):
    found = find_mentions(text, grammar, word)
    return [(each.role, each.line, each.node.kind(), each.node.range().start.index) for each in found]


@pytest.mark.parametrize(("grammar", "text"), SAMPLES.items())
def test_a_long_comment_changes_no_mention(grammar, text):
    for word in set(re.findall(r"\w+", text)):
        expected = mentions(text, grammar, word)
        assert expected
        assert mentions(text + " -" * 5000, grammar, word) == expected
