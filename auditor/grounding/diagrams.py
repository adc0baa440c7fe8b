"""The files and folders that a tree diagram draws, with lines or by indentation alone."""

import re
from typing import NamedTuple

from auditor.files.text import split_lines

_LINE = re.compile(
    r"(?P<lines>[\s│┃|>]*+(?P<branch>[├└┣┗╰][─━]*+|[`+\\]?-{2,}+)?\s*+)(?:[\U0001F300-\U0001FAFF]\ufe0f?\s*)?"
    r"(?P<name>[\w@.*\[(/][\w@.*+/\[\]()-]*+)(?P<rest>\s.*|,.*|)",
    re.DOTALL,
)
_COMMENT = re.compile(r"\s*(?:$|#|//|[-–—←→(<]|\s\s)")


class Node(NamedTuple):
    # Where its own name stands.
    start: int
    end: int
    # From the diagram's top.
    path: str


def nodes(source: str) -> list[Node]:
    """Empty for a block that is no diagram."""
    found, above, at, branches, lines, is_nested = [], list[tuple[int, str]](), 0, 0, 0, False
    for line in split_lines(source):
        start, at = at, at + len(line)
        if not line.strip(" \t\r\n│|>.") or line.lstrip(" >").startswith(("```", "~~~", "#")):
            continue
        lines += 1
        node = _LINE.fullmatch(line)
        if node is None or not (_COMMENT.match(node["rest"]) or re.search(r"/$|\.\w+$", node["name"])):
            # What hangs from a name that cannot be read, such as `<plugin>/`, has no known path.
            if unread := re.match(r"[\s│┃|]*+[├└┣┗╰][─━]*+\s*+", line):
                above = [*(each for each in above if each[0] < unread.end()), (unread.end(), "")]
            continue
        depth, name = node.start("name"), node["name"].strip("/") or "."
        above = [each for each in above if each[0] < depth]
        path = name if not above else above[-1][1] and f"{above[-1][1]}/{name}"
        # Without lines, only a name that ends in a slash is known for a folder.
        if not node["branch"] and above and not re.search(r"[./]", node["name"]):
            continue
        branches += bool(node["branch"])
        is_nested = is_nested or bool(above and path)
        above.append((depth, path if node["branch"] or node["name"].endswith("/") or not above else ""))
        if path and name.strip("."):
            found.append(Node(start + depth, start + node.end("name"), path.removeprefix("./")))
    is_indented = is_nested and 2 * len(found) > lines and source[found[0].end - 1] == "/"
    return found if branches or is_indented else []
