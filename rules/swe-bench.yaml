version: 1
description: Tasks in SWE-bench's layout, each checked at its own repo and base_commit. No test is run.

dataset:
  kind: tasks

rules:
  unknown-commit:
    description: The row names a commit, and its repository has it.
    check: commit-exists
    message: correct base_commit, or fetch that commit into the clone
    tests:
      there:
        files: {a.py: ""}
        fact: {base_commit: main}
        expect: pass
      not-there:
        files: {a.py: ""}
        fact: {base_commit: 0123456789abcdef0123456789abcdef01234567}
        expect: fail
      left-empty:
        files: {a.py: ""}
        fact: {base_commit: ""}
        expect: fail

  patch-does-not-apply:
    description: patch and test_patch apply to base_commit, each alone and both together.
    check:
      patches-apply: {of: [patch, test_patch], optional: [test_patch]}
    message: make the patch again against base_commit, or drop the task
    tests:
      applies:
        files: &code {a.py: "limit = 1\n"}
        fact:
          base_commit: main
          patch: &fix |
            --- a/a.py
            +++ b/a.py
            @@ -1 +1 @@
            -limit = 1
            +limit = max(configured_limit, 2)
        expect: pass
      made-against-other-code:
        files: {a.py: "limit = 3\n"}
        fact: {base_commit: main, patch: *fix}
        expect: fail
        message: a.py:1
      each-applies-but-not-both:
        files: *code
        fact: {base_commit: main, patch: *fix, test_patch: *fix}
        expect: fail
        message: test_patch does not apply after patch
      no-patch-at-all:
        files: *code
        fact: {base_commit: main, patch: Raise the limit.}
        expect: fail

  malformed-test-id:
    description: FAIL_TO_PASS and PASS_TO_PASS list ids that a test runner could have printed.
    check:
      test-ids: {of: [FAIL_TO_PASS, PASS_TO_PASS]}
    message: take the whole ids from the runner; a harness that compares ids exactly never finds these
    tests:
      pytest:
        fact: {FAIL_TO_PASS: '["t/test_a.py::TestA::test_b[x, y]"]'}
        expect: pass
      django:
        fact: {FAIL_TO_PASS: ["test_b (a.tests.TestA)", "An empty cart costs nothing."]}
        expect: pass
      sympy:
        fact: {FAIL_TO_PASS: [test_b]}
        expect: pass
      cut-at-a-space:
        fact: {PASS_TO_PASS: ["t/test_a.py::test_b[x,"]}
        expect: fail
      progress-marker:
        fact: {PASS_TO_PASS: ["[100%]"]}
        expect: fail
      no-list:
        fact: {PASS_TO_PASS: '["t/test_a.py::test_b"'}
        expect: fail

  test-not-found:
    description: Each id names a test that exists once test_patch is applied.
    check:
      tests-exist: {of: [FAIL_TO_PASS, PASS_TO_PASS], after: [test_patch]}
    message: correct the id or test_patch; no fix can make a missing test pass
    tests:
      added-by-the-test-patch:
        files: *code
        fact:
          base_commit: main
          FAIL_TO_PASS: ["test_a.py::test_limit[2]"]
          test_patch: |
            --- /dev/null
            +++ b/test_a.py
            @@ -0,0 +1 @@
            +def test_limit(limit): pass
        expect: pass
      inherited:
        files: &tests
          tests/base.py: "class Checks:\n    def test_total(self): pass\n"
          tests/shop/tests.py: "from tests.base import Checks\nclass CartTests(Checks): pass\n"
        fact: {base_commit: main, FAIL_TO_PASS: ["test_total (shop.tests.CartTests)"]}
        expect: pass
      in-no-base:
        files: *tests
        fact: {base_commit: main, FAIL_TO_PASS: ["test_tax (shop.tests.CartTests)"]}
        expect: fail
        witness: tests/shop/tests.py:2
      named-without-its-file:
        files: *tests
        fact: {base_commit: main, FAIL_TO_PASS: [test_tax]}
        expect: fail

  solution-leak:
    description: The fix is not quoted to the model. A part of it is a warning.
    check:
      not-quoted: {patch: patch, in: [problem_statement, hints_text]}
    message: take these lines out of the text, or drop the task
    tests:
      quoted:
        fact: {patch: *fix, problem_statement: "It should be `limit = max(configured_limit,2)`."}
        expect: fail
        message: quotes all of the fix
        witness: a.py:1
      a-short-fix-pasted-as-a-diff:
        fact:
          patch: &short "--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n # The most that we allow.\n-limit = 1\n+limit = 2\n"
          hints_text: *short
        expect: fail
        message: as a diff
      a-short-fix-met-by-chance:
        fact: {patch: *short, hints_text: It fails with limit = 2.}
        expect: pass
      only-the-faulty-line:
        fact: {patch: *fix, problem_statement: "`limit = 1` is too low."}
        expect: pass

  no-failing-test:
    description: FAIL_TO_PASS lists a test.
    check:
      not-empty: {of: [FAIL_TO_PASS]}
    message: list the tests that the fix makes pass; without one, an empty patch resolves the task
    tests:
      one:
        fact: {FAIL_TO_PASS: '["test_b"]'}
        expect: pass
      an-empty-list-saved-as-text:
        fact: {FAIL_TO_PASS: "[]"}
        expect: fail

  duplicate-task:
    description: No two tasks have the same fix, or the same problem.
    require: [{differ: [patch, problem_statement]}]
    severity: warning
    tests:
      two-tasks:
        facts: [{patch: *fix, problem_statement: Too low.}, {patch: another, problem_statement: Too high.}]
        expect: pass
      the-same-fix:
        facts: [{patch: *fix, problem_statement: Too low.}, {patch: *fix, problem_statement: Not enough.}]
        expect: fail
