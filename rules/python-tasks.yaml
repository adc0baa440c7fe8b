version: 2
description: Tasks whose gold is Python with tests, as in HumanEval and MBPP. Only --execute runs it.

layout:
  description: Python tasks with tests
  # The same columns hold translations into other languages, whose tests look otherwise.
  when: |
    has(row.canonical_solution) && has(row.test) && row.test.matches("(?m)^(def \\w+\\(.*:|class \\w+\\(.*TestCase\\):|assert )")
    || has(row.code) && has(row.test_list) && parse(row.test_list).exists(test, test.matches("^\\s*assert\\b"))
       && row.code.matches("\\b(def|lambda)\\b")

dataset:
  kind: rows
  noun: task
  columns:
    id: [task_id]
    question: [prompt, text, complete_prompt]
    answer: [canonical_solution, code]

rules:
  solution-parses:
    description: The solution and its tests parse, and the entry point and the names that the tests use exist.
    reported_as: solution-fails
    # A solution that is the body of a function continues its prompt. A checker is handed the entry point.
    each: &task |
      has(row.canonical_solution) && has(row.test)
      ? cel.bind(prompt, row.?prompt.orValue(row.?complete_prompt.orValue("")), [{
          "solution": (row.canonical_solution.matches("^\\s*\n(def|class|import|from) |^(def|class|import|from) ")
            && !prompt.matches("(?s)(^|\n)(def|class) .*(\"\"\"|''')\\s*$") ? "" : prompt) + row.canonical_solution,
          "tests": row.test + (cell("entry_point") == "" ? ""
            : row.test.matches("(?m)^def check\\(\\w") && !row.test.matches("(?m)^check\\(")
            ? "\ncheck(" + cell("entry_point") + ")" : "\n" + cell("entry_point"))
        }])
      : [{
          "solution": (cell("test_imports") == "" ? [] : parse(row.test_imports)).map(line, line + "\n").join() + row.code,
          "tests": (cell("test_setup_code") == "" ? "" : row.test_setup_code + "\n")
            + (parse(row.test_list) + (cell("challenge_test_list") == "" ? [] : parse(row.challenge_test_list))).join("\n")
        }]
    assert: code_parses(it.solution, it.tests)
    advice: &advice Correct the solution or its tests, or drop the task, with `audit correct --decisions`.
    tests:
      defined:
        row: &double {code: "def double(n): return 2 * n", test_list: ["assert double(2) == 4"]}
        expect: pass
      another-name:
        row: {code: "def double(n): return 2 * n", test_list: ["assert twice(2) == 4"]}
        expect: fail
        witness: tests:1
      only-in-the-message-of-a-failure:
        row: {code: "def double(n): return 2 * n", test_list: ["assert double(2) == 4, why"]}
        expect: pass
      continues-its-prompt:
        row: &body
          prompt: "def double(n):\n"
          canonical_solution: "    return 2 * n\n"
          test: "def check(candidate):\n    assert candidate(2) == 4\n"
          entry_point: double
        expect: pass
      no-such-entry-point:
        row:
          prompt: "def double(n):\n"
          canonical_solution: "    return 2 * n\n"
          test: "def check(candidate):\n    assert candidate(2) == 4\n"
          entry_point: twice
        expect: fail
      no-python:
        row: {code: "def double(n) return 2 * n", test_list: ["assert double(2) == 4"]}
        expect: fail
        witness: solution:1

  solution-fails:
    description: The solution passes its tests, and gives what its docstring's examples show.
    each: *task
    assert:
      - that: passes_tests(it.solution, it.tests)
      - that: passes_examples(it.solution, it.tests)
    advice: *advice
    tests:
      not-run-without-execute:
        row: *body
        expect: not-checked

  weak-tests:
    description: A function that always gives the same value fails the tests.
    each: *task
    assert: constant_fails(it.solution, it.tests)
    severity: warning
    advice: Add a test that expects another value.
    tests:
      not-run-without-execute:
        row: *double
        expect: not-checked
