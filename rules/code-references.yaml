version: 2
description: The paths, symbols and lines that a Markdown file, a prose answer or a gold-location field cites, and what an agent file states.

layout:
  when: columns == ["id", "text"] && file.lowerAscii().matches(r"\.(md|markdown|mdc|mdx)$")

dataset:
  kind: rows
  columns: {id: [instance_id], rev: [base_commit, commit, commit_id, commit_sha]}

rules:
  stale-reference:
    description: What is cited is still there. What history never held may be an example, and fails nothing.
    assert: >-
      references_hold(
        ["text", "question", "claim", "*answer*", "explanation", "rationale", "reference", "content", "body", "memory",
         "gold*"],
        ["gold", "gold*_file*", "gold*_path*", "gold*_location*", "gold*_span*", "gold*_symbol*", "expected_file*",
         "expected_location*", "expected_span*", "relevant_file*", "location", "locations"])
    tests:
      there:
        files: &cart {shop/cart.py: "class Cart:\n    def total(self):\n        return 0\n"}
        row: {text: "`Cart.total()` is in `shop/cart.py`, lines 2-3."}
        expect: pass
      an-example:
        files: *cart
        row: {text: Run `pytest path/to/test_file.py`.}
        expect: pass
      moved:
        history: [*cart]
        files: {shop/cart.py: null, store/basket.py: "class Cart:\n    def total(self):\n        return 0\n"}
        row: {text: See shop/cart.py.}
        expect: fail
        message: moved to store/basket.py
      a-method-that-is-gone:
        history: [*cart]
        files: {shop/cart.py: "class Cart:\n    pass\n"}
        row: {gold: {shop/cart.py: [Cart.total]}}
        expect: fail
        message: was removed
      lines-past-the-end:
        files: *cart
        row: {gold: ["shop/cart.py:10-20"]}
        expect: fail
        message: has 3 lines

  false-statement:
    description: The source disproves no plain statement of an agent file. Instructions and wishes are not checked.
    when: >-
      has(row.id) && has(row.text) && string(row.id).lowerAscii().matches(
        r"(^|/)(agents?|claude|gemini|copilot-instructions)([._-][^/]*)?\.md$|\.mdc$")
    assert: statements_hold("text")
    advice: say what holds now, or take it out
    tests:
      a-version-that-is-too-old:
        files: &go {go.mod: "module shop\ngo 1.25"}
        row: {id: AGENTS.md, text: "- **Language:** Go 1.24+"}
        expect: fail
        message: the manifest has
      an-instruction:
        files: *go
        row: {id: AGENTS.md, text: Keep the examples working with Go 1.24.}
        expect: pass
      an-extra-that-is-gone:
        files: {pyproject.toml: "[project.optional-dependencies]\npg = ['psycopg']"}
        row: {id: CLAUDE.md, text: The project has a `redis` extra.}
        expect: fail

  empty-gold:
    description: Each gold-location field names something. A map that lists only its paths is a warning.
    each: >-
      gold_fields(
        ["gold", "gold*_file*", "gold*_path*", "gold*_location*", "gold*_span*", "gold*_symbol*", "expected_file*",
         "expected_location*", "expected_span*", "relevant_file*", "location", "locations"])
    assert: not_empty([it])
    advice: fill it in, or drop the row; no answer can be scored against it
    tests:
      filled:
        row: {gold: [shop/cart.py]}
        expect: pass
      empty:
        row: {expected_spans: {}}
        expect: fail
      a-file-and-nothing-in-it:
        row: {expected_spans: {shop/cart.py: []}}
        expect: fail
