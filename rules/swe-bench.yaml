version: 2
description: Tasks in SWE-bench's layout, each checked at its own repo and base_commit. No test is run.

layout:
  description: tasks in SWE-bench's layout
  when: '["instance_id", "base_commit", "patch"].all(name, name in columns)'

dataset:
  kind: rows
  noun: task
  columns: {id: [instance_id], rev: [base_commit, commit, commit_id, commit_sha]}

rules:
  unknown-commit:
    description: The row names a commit, and its repository has it.
    assert: commit_exists()
    advice: correct base_commit, or fetch that commit into the clone
    tests:
      there:
        files: {a.py: ""}
        row: {base_commit: main}
        expect: pass
      not-there:
        files: {a.py: ""}
        row: {base_commit: 0123456789abcdef0123456789abcdef01234567}
        expect: fail
      left-empty:
        files: {a.py: ""}
        row: {base_commit: ""}
        expect: fail

  patch-does-not-apply:
    description: patch and test_patch apply to base_commit, each alone and both together.
    assert: patches_apply(["patch", "test_patch"], ["test_patch"])
    advice: make the patch again against base_commit, or drop the task
    tests:
      applies:
        files: &code {a.py: "limit = 1\n"}
        row:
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
        row: {base_commit: main, patch: *fix}
        expect: fail
        message: a.py:1
      each-applies-but-not-both:
        files: *code
        row: {base_commit: main, patch: *fix, test_patch: *fix}
        expect: fail
        message: test_patch does not apply after patch
      no-patch-at-all:
        files: *code
        row: {base_commit: main, patch: Raise the limit.}
        expect: fail

  malformed-test-id:
    description: FAIL_TO_PASS and PASS_TO_PASS list ids that a test runner could have printed.
    assert: well_formed_tests(["FAIL_TO_PASS", "PASS_TO_PASS"])
    advice: take the whole ids from the runner; a harness that compares ids exactly never finds these
    tests:
      pytest:
        row: {FAIL_TO_PASS: '["t/test_a.py::TestA::test_b[x, y]"]'}
        expect: pass
      django:
        row: {FAIL_TO_PASS: ["test_b (a.tests.TestA)", "An empty cart costs nothing."]}
        expect: pass
      sympy:
        row: {FAIL_TO_PASS: [test_b]}
        expect: pass
      cut-at-a-space:
        row: {PASS_TO_PASS: ["t/test_a.py::test_b[x,"]}
        expect: fail
      progress-marker:
        row: {PASS_TO_PASS: ["[100%]"]}
        expect: fail
      no-list:
        row: {PASS_TO_PASS: '["t/test_a.py::test_b"'}
        expect: fail

  test-not-found:
    description: Each id names a test that exists once test_patch is applied.
    assert: tests_exist(["FAIL_TO_PASS", "PASS_TO_PASS"], ["test_patch"])
    note: "No test was run: a test that exists may still pass or fail otherwise than its row says."
    advice: correct the id or test_patch; no fix can make a missing test pass
    tests:
      added-by-the-test-patch:
        files: *code
        row:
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
        row: {base_commit: main, FAIL_TO_PASS: ["test_total (shop.tests.CartTests)"]}
        expect: pass
      in-no-base:
        files: *tests
        row: {base_commit: main, FAIL_TO_PASS: ["test_tax (shop.tests.CartTests)"]}
        expect: fail
        witness: tests/shop/tests.py:2
      named-without-its-file:
        files: *tests
        row: {base_commit: main, FAIL_TO_PASS: [test_tax]}
        expect: fail

  solution-leak:
    description: The fix is not quoted to the model. A part of it is a warning.
    assert: not_quoted("patch", ["problem_statement", "hints_text"])
    advice: take these lines out of the text, or drop the task
    tests:
      quoted:
        row: {patch: *fix, problem_statement: "It should be `limit = max(configured_limit,2)`."}
        expect: fail
        message: quotes all of the fix
        witness: a.py:1
      a-short-fix-pasted-as-a-diff:
        row:
          patch: &short "--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n # The most that we allow.\n-limit = 1\n+limit = 2\n"
          hints_text: *short
        expect: fail
        message: as a diff
      a-short-fix-met-by-chance:
        row: {patch: *short, hints_text: It fails with limit = 2.}
        expect: pass
      only-the-faulty-line:
        row: {patch: *fix, problem_statement: "`limit = 1` is too low."}
        expect: pass

  no-failing-test:
    description: FAIL_TO_PASS lists a test.
    assert: not_empty(["FAIL_TO_PASS"])
    advice: list the tests that the fix makes pass; without one, an empty patch resolves the task
    tests:
      one:
        row: {FAIL_TO_PASS: '["test_b"]'}
        expect: pass
      an-empty-list-saved-as-text:
        row: {FAIL_TO_PASS: "[]"}
        expect: fail

  duplicate-task:
    description: No two tasks have the same fix, or the same problem.
    group_by: true
    assert: differ(["patch", "problem_statement"])
    severity: warning
    tests:
      two-tasks:
        rows: [{patch: *fix, problem_statement: Too low.}, {patch: another, problem_statement: Too high.}]
        expect: pass
      the-same-fix:
        rows: [{patch: *fix, problem_statement: Too low.}, {patch: *fix, problem_statement: Not enough.}]
        expect: fail
