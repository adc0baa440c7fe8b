why: There are more packs, and code-facts has more rules.
text:
  --format text: "team-rules.yaml\n  relies-on                  label    \n\ncode-facts\n\
    \  uses                       label    Executable code in the subject refers to\
    \ the value.\n  imports                    label    An import statement in the\
    \ subject names the value or a submodule of it.\n  defines                   \
    \ label    The subject defines the value at module level, or as Class.member.\n\
    \  calls                      label    A call in the subject resolves to the value.\n\
    \  depends-on                 label    A chain of imports inside the repository\
    \ leads from the subject to the value.\n  contains                   label   \
    \ The value stands as a whole word in the subject, in any kind of file.\n  matches\
    \                    label    The value is an ast-grep pattern that matches in\
    \ the subject.\n  exists                     label    The value is a path in the\
    \ tree.\n  exists-in-subject          label    The value is a path in the tree,\
    \ or in the subject's folder.\n  subject-exists             label    With no value,\
    \ the subject is a path in the tree.\n  other-relation             label    Any\
    \ other relation, such as one that a package adds.\n  says-subject-does      \
    \    label    A sentence such as \"The parser uses re\", where the `subject` field\
    \ says which files the parser is.\n  says-holds-a-path          label    `docs/`\
    \ contains `a.md`: a file in a folder, or the text of its name.\n  says-holds-a-module\
    \        label    `shop` has a `cart` module: proved by its file, and disproved\
    \ by nothing.\n  says-defines               label    `a/b.py` defines `f`, or\
    \ `Cart` has a method `total`.\n  says-depends-on-a-package  label    The project,\
    \ or its manifest, depends on a package.\n  says-requires              label \
    \   A manifest declares a package as a dependency.\n  says-package-depends-on\
    \    label    A package of the repository depends on another, by its manifest\
    \ or by its imports.\n  says-does                  label    `a/b.py` uses, imports,\
    \ defines, calls, contains or depends on `x`.\n  says-imports-from          label\
    \    `a/b.py` imports `quote` from `urllib.parse`.\n  says-is-done-in        \
    \    label    `f` is used, imported, called or contained in `a/b.py`.\n  says-is-defined-in\
    \         label    `f` is defined in `a/b.py`.\n  says-exists                label\
    \    `a/b.py` exists.\n  says-lies-in               label    `b.py` is in `a/`.\n\
    \  says-lives-in              label    `Cart` lives in `shop/cart.py`. Where it\
    \ is only named, readers differ.\n  says-is-a-kind-in          label    `Cart`\
    \ is a class defined in `shop/cart.py`.\n  says-is-a                  label  \
    \  `Cart` is a class, a function, a property, an enum or another kind of definition.\n\
    \  says-inherits              label    `GiftCart` is a subclass of `Cart`.\n \
    \ says-implements            label    `Cart` implements an interface, or a member.\n\
    \  says-overrides             label    `GiftCart` overrides `total`: disproved\
    \ when it has no such member, and proved by nothing.\n  says-is-decorated    \
    \      label    `total` is decorated with `cache`.\n  says-is-bound          \
    \    label    `Cart.empty` is a class method, or a static method.\n  says-is-deprecated\
    \         label    `parse` is deprecated: proved by a mark, and disproved by nothing.\n\
    \  says-has-default           label    The `timeout` parameter of `get` defaults\
    \ to 30.\n  says-defaults-to           label    In `get`, `timeout` defaults to\
    \ 30. It may be a parameter or an attribute.\n  says-has-parameter         label\
    \    `get` takes a `timeout` parameter.\n  says-takes                 label  \
    \  `get` takes `timeout`: proved by a parameter of that name, and disproved by\
    \ nothing.\n  says-has-value             label    `LIMIT` is set to 30.\n  says-sets\
    \                  label    `settings.py` sets `LIMIT` to 30.\n  says-raises \
    \               label    `load` raises `KeyError`.\n  says-returns           \
    \    label    `total` returns an `int`.\n  says-is-one                label  \
    \  `Color` is an `IntEnum`: proved by inheritance, and disproved by nothing.\n\
    \  valid-at-commit-late       warning  The fact holds at valid_at_commit, not\
    \ just before it.\n  valid-at-commit-wrong      warning  The fact holds at valid_at_commit,\
    \ or at least at its parent.\n  removed-at-commit-wrong    warning  The fact no\
    \ longer holds at removed_at_commit.\n\nbuilt in\n  duplicate-id             \
    \  error    Two rows have the same id.\n  contradictory-labels       error   \
    \ The same claim appears with opposite labels.\n  duplicate-claim            warning\
    \  The same claim appears twice.\n  bad-row                    error    A row\
    \ cannot be read as the others are.\n  overlap                    error    A row\
    \ is also, or nearly, in the dataset that --against names.\n  meta-count     \
    \            warning  A count in _meta disagrees with the rows.\n  thin-category\
    \              warning  A category has too few true or false facts to measure.\n\
    \  value-not-code             warning  A true fact's value is not code in its\
    \ subject.\n  label-leak                 warning  A field, the row order, or the\
    \ claim's length or words predict the label.\n  not-checked                warning\
    \  Rows whose clone, history or tests could not be read. They have not passed.\n\
    \  misplaced-symbol           warning  A symbol is not at the lines that are cited\
    \ with it.\n  unknown-location           warning  A gold location that history\
    \ has never held.\n  unaccepted-reading         warning  A verdict rests on a\
    \ reading that no person has accepted.\n  stale-waiver               warning \
    \ A waiver no longer matches anything.\n  unused-rule                warning \
    \ A rule in your own file selects no row.\n  no-subject-found           warning\
    \  No fact's subject is in the repository.\n  mostly-mislabeled          warning\
    \  Nearly every label would flip, as at a wrong revision.\n  pin-ignored     \
    \           warning  A commit is pinned, but the folder has no history.\n  fingerprint-mismatch\
    \       error    The dataset is not the one that --expect-fingerprint names.\n\
    \n"
json:
- path:
  - --format json
  - packs
  value:
  - arithmetic
  - code-facts
  - code-references
  - extractive
  - items
  - memory-claims
  - multiple-choice
  - scenarios
  - swe-bench
- path:
  - --format json
  - rules
  value:
  - name: relies-on
    file: team-rules.yaml
    type: truth
    severity: null
    description: ''
    cases: 1
  - name: uses
    file: code-facts
    type: truth
    severity: null
    description: Executable code in the subject refers to the value.
    cases: 5
  - name: imports
    file: code-facts
    type: truth
    severity: null
    description: An import statement in the subject names the value or a submodule
      of it.
    cases: 2
  - name: defines
    file: code-facts
    type: truth
    severity: null
    description: The subject defines the value at module level, or as Class.member.
    cases: 3
  - name: calls
    file: code-facts
    type: truth
    severity: null
    description: A call in the subject resolves to the value.
    cases: 2
  - name: depends-on
    file: code-facts
    type: truth
    severity: null
    description: A chain of imports inside the repository leads from the subject to
      the value.
    cases: 2
  - name: contains
    file: code-facts
    type: truth
    severity: null
    description: The value stands as a whole word in the subject, in any kind of file.
    cases: 2
  - name: matches
    file: code-facts
    type: truth
    severity: null
    description: The value is an ast-grep pattern that matches in the subject.
    cases: 2
  - name: exists
    file: code-facts
    type: truth
    severity: null
    description: The value is a path in the tree.
    cases: 2
  - name: exists-in-subject
    file: code-facts
    type: truth
    severity: null
    description: The value is a path in the tree, or in the subject's folder.
    cases: 2
  - name: subject-exists
    file: code-facts
    type: truth
    severity: null
    description: With no value, the subject is a path in the tree.
    cases: 2
  - name: other-relation
    file: code-facts
    type: truth
    severity: null
    description: Any other relation, such as one that a package adds.
    cases: 1
  - name: says-subject-does
    file: code-facts
    type: truth
    severity: null
    description: A sentence such as "The parser uses re", where the `subject` field
      says which files the parser is.
    cases: 2
  - name: says-holds-a-path
    file: code-facts
    type: truth
    severity: null
    description: '`docs/` contains `a.md`: a file in a folder, or the text of its
      name.'
    cases: 1
  - name: says-holds-a-module
    file: code-facts
    type: truth
    severity: null
    description: '`shop` has a `cart` module: proved by its file, and disproved by
      nothing.'
    cases: 1
  - name: says-defines
    file: code-facts
    type: truth
    severity: null
    description: '`a/b.py` defines `f`, or `Cart` has a method `total`.'
    cases: 3
  - name: says-depends-on-a-package
    file: code-facts
    type: truth
    severity: null
    description: The project, or its manifest, depends on a package.
    cases: 2
  - name: says-requires
    file: code-facts
    type: truth
    severity: null
    description: A manifest declares a package as a dependency.
    cases: 1
  - name: says-package-depends-on
    file: code-facts
    type: truth
    severity: null
    description: A package of the repository depends on another, by its manifest or
      by its imports.
    cases: 1
  - name: says-does
    file: code-facts
    type: truth
    severity: null
    description: '`a/b.py` uses, imports, defines, calls, contains or depends on `x`.'
    cases: 6
  - name: says-imports-from
    file: code-facts
    type: truth
    severity: null
    description: '`a/b.py` imports `quote` from `urllib.parse`.'
    cases: 1
  - name: says-is-done-in
    file: code-facts
    type: truth
    severity: null
    description: '`f` is used, imported, called or contained in `a/b.py`.'
    cases: 1
  - name: says-is-defined-in
    file: code-facts
    type: truth
    severity: null
    description: '`f` is defined in `a/b.py`.'
    cases: 3
  - name: says-exists
    file: code-facts
    type: truth
    severity: null
    description: '`a/b.py` exists.'
    cases: 2
  - name: says-lies-in
    file: code-facts
    type: truth
    severity: null
    description: '`b.py` is in `a/`.'
    cases: 1
  - name: says-lives-in
    file: code-facts
    type: truth
    severity: null
    description: '`Cart` lives in `shop/cart.py`. Where it is only named, readers
      differ.'
    cases: 1
  - name: says-is-a-kind-in
    file: code-facts
    type: truth
    severity: null
    description: '`Cart` is a class defined in `shop/cart.py`.'
    cases: 1
  - name: says-is-a
    file: code-facts
    type: truth
    severity: null
    description: '`Cart` is a class, a function, a property, an enum or another kind
      of definition.'
    cases: 2
  - name: says-inherits
    file: code-facts
    type: truth
    severity: null
    description: '`GiftCart` is a subclass of `Cart`.'
    cases: 1
  - name: says-implements
    file: code-facts
    type: truth
    severity: null
    description: '`Cart` implements an interface, or a member.'
    cases: 1
  - name: says-overrides
    file: code-facts
    type: truth
    severity: null
    description: '`GiftCart` overrides `total`: disproved when it has no such member,
      and proved by nothing.'
    cases: 1
  - name: says-is-decorated
    file: code-facts
    type: truth
    severity: null
    description: '`total` is decorated with `cache`.'
    cases: 1
  - name: says-is-bound
    file: code-facts
    type: truth
    severity: null
    description: '`Cart.empty` is a class method, or a static method.'
    cases: 1
  - name: says-is-deprecated
    file: code-facts
    type: truth
    severity: null
    description: '`parse` is deprecated: proved by a mark, and disproved by nothing.'
    cases: 1
  - name: says-has-default
    file: code-facts
    type: truth
    severity: null
    description: The `timeout` parameter of `get` defaults to 30.
    cases: 1
  - name: says-defaults-to
    file: code-facts
    type: truth
    severity: null
    description: In `get`, `timeout` defaults to 30. It may be a parameter or an attribute.
    cases: 1
  - name: says-has-parameter
    file: code-facts
    type: truth
    severity: null
    description: '`get` takes a `timeout` parameter.'
    cases: 1
  - name: says-takes
    file: code-facts
    type: truth
    severity: null
    description: '`get` takes `timeout`: proved by a parameter of that name, and disproved
      by nothing.'
    cases: 1
  - name: says-has-value
    file: code-facts
    type: truth
    severity: null
    description: '`LIMIT` is set to 30.'
    cases: 1
  - name: says-sets
    file: code-facts
    type: truth
    severity: null
    description: '`settings.py` sets `LIMIT` to 30.'
    cases: 1
  - name: says-raises
    file: code-facts
    type: truth
    severity: null
    description: '`load` raises `KeyError`.'
    cases: 1
  - name: says-returns
    file: code-facts
    type: truth
    severity: null
    description: '`total` returns an `int`.'
    cases: 1
  - name: says-is-one
    file: code-facts
    type: truth
    severity: null
    description: '`Color` is an `IntEnum`: proved by inheritance, and disproved by
      nothing.'
    cases: 1
  - name: valid-at-commit-late
    file: code-facts
    type: assert
    severity: warning
    description: The fact holds at valid_at_commit, not just before it.
    cases: 2
  - name: valid-at-commit-wrong
    file: code-facts
    type: assert
    severity: warning
    description: The fact holds at valid_at_commit, or at least at its parent.
    cases: 2
  - name: removed-at-commit-wrong
    file: code-facts
    type: assert
    severity: warning
    description: The fact no longer holds at removed_at_commit.
    cases: 2
  - name: duplicate-id
    file: built in
    type: finding
    severity: error
    description: Two rows have the same id.
    cases: 0
  - name: contradictory-labels
    file: built in
    type: finding
    severity: error
    description: The same claim appears with opposite labels.
    cases: 0
  - name: duplicate-claim
    file: built in
    type: finding
    severity: warning
    description: The same claim appears twice.
    cases: 0
  - name: bad-row
    file: built in
    type: finding
    severity: error
    description: A row cannot be read as the others are.
    cases: 0
  - name: overlap
    file: built in
    type: finding
    severity: error
    description: A row is also, or nearly, in the dataset that --against names.
    cases: 0
  - name: meta-count
    file: built in
    type: finding
    severity: warning
    description: A count in _meta disagrees with the rows.
    cases: 0
  - name: thin-category
    file: built in
    type: finding
    severity: warning
    description: A category has too few true or false facts to measure.
    cases: 0
  - name: value-not-code
    file: built in
    type: finding
    severity: warning
    description: A true fact's value is not code in its subject.
    cases: 0
  - name: label-leak
    file: built in
    type: finding
    severity: warning
    description: A field, the row order, or the claim's length or words predict the
      label.
    cases: 0
  - name: not-checked
    file: built in
    type: finding
    severity: warning
    description: Rows whose clone, history or tests could not be read. They have not
      passed.
    cases: 0
  - name: misplaced-symbol
    file: built in
    type: finding
    severity: warning
    description: A symbol is not at the lines that are cited with it.
    cases: 0
  - name: unknown-location
    file: built in
    type: finding
    severity: warning
    description: A gold location that history has never held.
    cases: 0
  - name: unaccepted-reading
    file: built in
    type: finding
    severity: warning
    description: A verdict rests on a reading that no person has accepted.
    cases: 0
  - name: stale-waiver
    file: built in
    type: finding
    severity: warning
    description: A waiver no longer matches anything.
    cases: 0
  - name: unused-rule
    file: built in
    type: finding
    severity: warning
    description: A rule in your own file selects no row.
    cases: 0
  - name: no-subject-found
    file: built in
    type: finding
    severity: warning
    description: No fact's subject is in the repository.
    cases: 0
  - name: mostly-mislabeled
    file: built in
    type: finding
    severity: warning
    description: Nearly every label would flip, as at a wrong revision.
    cases: 0
  - name: pin-ignored
    file: built in
    type: finding
    severity: warning
    description: A commit is pinned, but the folder has no history.
    cases: 0
  - name: fingerprint-mismatch
    file: built in
    type: finding
    severity: error
    description: The dataset is not the one that --expect-fingerprint names.
    cases: 0
