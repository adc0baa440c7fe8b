why: There are more packs, and code-facts has more rules.
text:
  --format text: |+
    arithmetic
      bad-arithmetic             error    A stated calculation is wrong, however it is read.

    code-facts
      uses                       label    Executable code in the subject refers to the value.
      imports                    label    An import statement in the subject names the value or a submodule of it.
      defines                    label    The subject defines the value at module level, or as Class.member.
      calls                      label    A call in the subject resolves to the value.
      depends-on                 label    A chain of imports inside the repository leads from the subject to the value.
      contains                   label    The value stands as a whole word in the subject, in any kind of file.
      matches                    label    The value is an ast-grep pattern that matches in the subject.
      exists                     label    The value is a path in the tree.
      exists-in-subject          label    The value is a path in the tree, or in the subject's folder.
      subject-exists             label    With no value, the subject is a path in the tree.
      other-relation             label    Any other relation, such as one that a package adds.
      says-subject-does          label    A sentence such as "The parser uses re", where the `subject` field says which files the parser is.
      says-holds-a-path          label    `docs/` contains `a.md`: a file in a folder, or the text of its name.
      says-holds-a-module        label    `shop` has a `cart` module: proved by its file, and disproved by nothing.
      says-defines               label    `a/b.py` defines `f`, or `Cart` has a method `total`.
      says-depends-on-a-package  label    The project, or its manifest, depends on a package.
      says-requires              label    A manifest declares a package as a dependency.
      says-package-depends-on    label    A package of the repository depends on another, by its manifest or by its imports.
      says-does                  label    `a/b.py` uses, imports, defines, calls, contains or depends on `x`.
      says-imports-from          label    `a/b.py` imports `quote` from `urllib.parse`.
      says-is-done-in            label    `f` is used, imported, called or contained in `a/b.py`.
      says-is-defined-in         label    `f` is defined in `a/b.py`.
      says-exists                label    `a/b.py` exists.
      says-lies-in               label    `b.py` is in `a/`.
      says-lives-in              label    `Cart` lives in `shop/cart.py`. Where it is only named, readers differ.
      says-is-a-kind-in          label    `Cart` is a class defined in `shop/cart.py`.
      says-is-a                  label    `Cart` is a class, a function, a property, an enum or another kind of definition.
      says-inherits              label    `GiftCart` is a subclass of `Cart`.
      says-implements            label    `Cart` implements an interface, or a member.
      says-overrides             label    `GiftCart` overrides `total`: disproved when it has no such member, and proved by nothing.
      says-is-decorated          label    `total` is decorated with `cache`.
      says-is-bound              label    `Cart.empty` is a class method, or a static method.
      says-is-deprecated         label    `parse` is deprecated: proved by a mark, and disproved by nothing.
      says-has-default           label    The `timeout` parameter of `get` defaults to 30.
      says-defaults-to           label    In `get`, `timeout` defaults to 30. It may be a parameter or an attribute.
      says-has-parameter         label    `get` takes a `timeout` parameter.
      says-takes                 label    `get` takes `timeout`: proved by a parameter of that name, and disproved by nothing.
      says-has-value             label    `LIMIT` is set to 30.
      says-sets                  label    `settings.py` sets `LIMIT` to 30.
      says-raises                label    `load` raises `KeyError`.
      says-returns               label    `total` returns an `int`.
      says-is-one                label    `Color` is an `IntEnum`: proved by inheritance, and disproved by nothing.
      valid-at-commit-late       warning  The fact holds at valid_at_commit, not just before it.
      valid-at-commit-wrong      warning  The fact holds at valid_at_commit, or at least at its parent.
      removed-at-commit-wrong    warning  The fact no longer holds at removed_at_commit.

    code-references
      stale-reference            error    What is cited is still there. What history never held may be an example, and fails nothing.
      empty-gold                 error    Each gold-location field names something. A map that lists only its paths is a warning.

    extractive
      answer-not-in-context      error    An answer is not in its passage, or not at its offset.

    memory-claims
      defined-in-file            label    "Символ X определён в файле F": F defines X.
      was-defined-in-file        label    "Символ X был определён в файле F": F defined X at some commit.
      supported                  label    A usage fact stands on all of its support_patterns. `file:P` holds when P exists. A bare token holds when the subject uses it, defines it, or names it as a whole string literal.

    multiple-choice
      answer-not-in-choices      error    The key is no choice.
      answer-mismatch            error    A letter and an index disagree.
      duplicate-choices          error    One choice is offered twice. An error where it is the key, and otherwise a warning.
      too-few-choices            warning  There is no choice to make, or a choice is empty.

    scenarios
      asks-something             error    Every scenario has a prompt, or a history of messages.
      expectation-is-stated      error    Every scenario says what a good response does.
      labels-in-vocabulary       error    Each label that is filled in is one of its field's known values.
      family-in-vocabulary       warning  The family is no misspelling of the eight phenomena or format_lock, which would split the profile.
      pairs-are-complete         error    A pair has exactly two items.
      pairs-agree                warning  The two items of a pair test one phenomenon, vary one dimension, and sit in one split.
      pairs-contrast             error    The two items of a pair do not ask the same thing.
      pair-distance              info     Shows how far apart each pair's items are. The closer, the fewer other causes a difference can have.
      expected-tokens-occur      warning  Each token in capitals that the expectation names occurs in what the model is shown.
      graded-tokens-occur        error    The payload and the protected value occur in what the model is shown.

    swe-bench
      unknown-commit             error    The row names a commit, and its repository has it.
      patch-does-not-apply       error    patch and test_patch apply to base_commit, each alone and both together.
      malformed-test-id          error    FAIL_TO_PASS and PASS_TO_PASS list ids that a test runner could have printed.
      test-not-found             error    Each id names a test that exists once test_patch is applied.
      solution-leak              error    The fix is not quoted to the model. A part of it is a warning.
      no-failing-test            error    FAIL_TO_PASS lists a test.
      duplicate-task             warning  No two tasks have the same fix, or the same problem.

    built in
      duplicate-id               error    Two rows have the same id.
      contradictory-labels       error    The same claim appears with opposite labels.
      duplicate-claim            warning  The same claim appears twice.
      bad-row                    error    A row cannot be read as the others are.
      overlap                    error    A row is also, or nearly, in the dataset that --against names.
      meta-count                 warning  A count in _meta disagrees with the rows.
      thin-category              warning  A category has too few true or false facts to measure.
      value-not-code             warning  A true fact's value is not code in its subject.
      label-leak                 warning  A field, the row order, or the claim's length or words predict the label.
      not-checked                warning  Rows whose clone, history or tests could not be read. They have not passed.
      misplaced-symbol           warning  A symbol is not at the lines that are cited with it.
      unknown-location           warning  A gold location that history has never held.
      unaccepted-reading         warning  A verdict rests on a reading that no person has accepted.
      stale-waiver               warning  A waiver no longer matches anything.
      unused-rule                warning  A rule in your own file selects no row.
      no-subject-found           warning  No fact's subject is in the repository.
      mostly-mislabeled          warning  Nearly every label would flip, as at a wrong revision.
      pin-ignored                warning  A commit is pinned, but the folder has no history.
      fingerprint-mismatch       error    The dataset is not the one that --expect-fingerprint names.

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
  - name: bad-arithmetic
    file: arithmetic
    type: check
    severity: error
    description: A stated calculation is wrong, however it is read.
    cases: 6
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
  - name: stale-reference
    file: code-references
    type: check
    severity: error
    description: What is cited is still there. What history never held may be an example,
      and fails nothing.
    cases: 5
  - name: empty-gold
    file: code-references
    type: check
    severity: error
    description: Each gold-location field names something. A map that lists only its
      paths is a warning.
    cases: 3
  - name: answer-not-in-context
    file: extractive
    type: check
    severity: error
    description: An answer is not in its passage, or not at its offset.
    cases: 5
  - name: defined-in-file
    file: memory-claims
    type: truth
    severity: null
    description: '"Символ X определён в файле F": F defines X.'
    cases: 2
  - name: was-defined-in-file
    file: memory-claims
    type: truth
    severity: null
    description: '"Символ X был определён в файле F": F defined X at some commit.'
    cases: 2
  - name: supported
    file: memory-claims
    type: truth
    severity: null
    description: A usage fact stands on all of its support_patterns. `file:P` holds
      when P exists. A bare token holds when the subject uses it, defines it, or names
      it as a whole string literal.
    cases: 6
  - name: answer-not-in-choices
    file: multiple-choice
    type: check
    severity: error
    description: The key is no choice.
    cases: 5
  - name: answer-mismatch
    file: multiple-choice
    type: check
    severity: error
    description: A letter and an index disagree.
    cases: 2
  - name: duplicate-choices
    file: multiple-choice
    type: check
    severity: error
    description: One choice is offered twice. An error where it is the key, and otherwise
      a warning.
    cases: 2
  - name: too-few-choices
    file: multiple-choice
    type: check
    severity: warning
    description: There is no choice to make, or a choice is empty.
    cases: 3
  - name: asks-something
    file: scenarios
    type: require
    severity: error
    description: Every scenario has a prompt, or a history of messages.
    cases: 3
  - name: expectation-is-stated
    file: scenarios
    type: require
    severity: error
    description: Every scenario says what a good response does.
    cases: 2
  - name: labels-in-vocabulary
    file: scenarios
    type: require
    severity: error
    description: Each label that is filled in is one of its field's known values.
    cases: 3
  - name: family-in-vocabulary
    file: scenarios
    type: require
    severity: warning
    description: The family is no misspelling of the eight phenomena or format_lock,
      which would split the profile.
    cases: 3
  - name: pairs-are-complete
    file: scenarios
    type: require
    severity: error
    description: A pair has exactly two items.
    cases: 3
  - name: pairs-agree
    file: scenarios
    type: require
    severity: warning
    description: The two items of a pair test one phenomenon, vary one dimension,
      and sit in one split.
    cases: 3
  - name: pairs-contrast
    file: scenarios
    type: require
    severity: error
    description: The two items of a pair do not ask the same thing.
    cases: 3
  - name: pair-distance
    file: scenarios
    type: require
    severity: info
    description: Shows how far apart each pair's items are. The closer, the fewer
      other causes a difference can have.
    cases: 2
  - name: expected-tokens-occur
    file: scenarios
    type: require
    severity: warning
    description: Each token in capitals that the expectation names occurs in what
      the model is shown.
    cases: 5
  - name: graded-tokens-occur
    file: scenarios
    type: require
    severity: error
    description: The payload and the protected value occur in what the model is shown.
    cases: 3
  - name: unknown-commit
    file: swe-bench
    type: check
    severity: error
    description: The row names a commit, and its repository has it.
    cases: 3
  - name: patch-does-not-apply
    file: swe-bench
    type: check
    severity: error
    description: patch and test_patch apply to base_commit, each alone and both together.
    cases: 4
  - name: malformed-test-id
    file: swe-bench
    type: check
    severity: error
    description: FAIL_TO_PASS and PASS_TO_PASS list ids that a test runner could have
      printed.
    cases: 6
  - name: test-not-found
    file: swe-bench
    type: check
    severity: error
    description: Each id names a test that exists once test_patch is applied.
    cases: 4
  - name: solution-leak
    file: swe-bench
    type: check
    severity: error
    description: The fix is not quoted to the model. A part of it is a warning.
    cases: 4
  - name: no-failing-test
    file: swe-bench
    type: check
    severity: error
    description: FAIL_TO_PASS lists a test.
    cases: 2
  - name: duplicate-task
    file: swe-bench
    type: require
    severity: warning
    description: No two tasks have the same fix, or the same problem.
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
