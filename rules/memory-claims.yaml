version: 2
description: The published memory-claims format, with its claims in Russian and its support_patterns.
extends: [code-facts]

dataset:
  # Written down when the label was, and never part of the question.
  answer_fields: [was_true, evidence_git, label_validated, label_note, contra_patterns, absent_from_code]

rules:
  defined-in-file:
    description: '"Символ X определён в файле F": F defines X.'
    select:
      claim: {matches: '\A(?:Символ )?(?P<name>\S+) определ[её]н в файле (?P<file>\S+?)\.?\Z'}
    truth: {defines: {name: $name, in: $file}}
    tests:
      a-class:
        files: {app/state.py: "class Job: ..."}
        fact: {claim: Символ Job определён в файле app/state.py, support_patterns: ["file:app/state.py"]}
        expect: "true"
      the-file-alone-is-not-enough:
        files: {app/state.py: "class Task: ..."}
        fact: {claim: Символ Job определён в файле app/state.py, support_patterns: ["file:app/state.py"]}
        expect: "false"

  was-defined-in-file:
    description: '"Символ X был определён в файле F": F defined X at some commit.'
    select:
      claim: {matches: '\A(?:Символ )?(?P<name>\S+) был определ[её]н в файле (?P<file>\S+?)\.?\Z'}
    tense: past
    truth: {defines: {name: $name, in: $file}}
    tests:
      since-deleted:
        history: [{app/state.py: "class Job: ..."}]
        files: {app/state.py: null}
        fact: {claim: Символ Job был определён в файле app/state.py}
        expect: "true"
        reason: file-deleted
      never-there:
        files: {app/state.py: "class Task: ..."}
        fact: {claim: Символ Job был определён в файле app/job.py}
        expect: "false"

  supported:
    description: >-
      A usage fact stands on all of its support_patterns. `file:P` holds when P exists. A bare token holds when the
      subject uses it, defines it, or names it as a whole string literal.
    select: {support_patterns: {present: true}}
    truth:
      each:
        of: support_patterns
        cases:
          - matches: '\Afile:(?P<path>.+)'
            check: {exists: $path}
          - check:
              any: [{uses: $item}, {defines: $item}, {literal: $item}]
    tests:
      a-used-module:
        files: {app/graph.py: "import re\nWORD = re.compile('a')"}
        subjects: {graph: app/graph.py}
        fact: {claim: Граф использует re, subject: graph, support_patterns: [re]}
        expect: "true"
        witness: app/graph.py:1
      used-only-by-another-subject:
        files: {app/graph.py: "", app/other.py: "import re\nre.compile('a')"}
        subjects: {graph: app/graph.py}
        fact: {claim: Граф использует re, subject: graph, support_patterns: [re]}
        expect: "false"
      only-in-annotations:
        files: {app/graph.py: "from pathlib import Path\ndef load(path: Path): ..."}
        subjects: {graph: app/graph.py}
        fact: {claim: Граф использует pathlib, subject: graph, support_patterns: [pathlib]}
        expect: ambiguous
      an-environment-variable:
        files: {app/graph.py: "import os\nQUIET = os.getenv('APP_QUIET')"}
        subjects: {graph: app/graph.py}
        fact: {claim: Граф использует тишину, subject: graph, support_patterns: [APP_QUIET]}
        expect: "true"
        reason: string-literal
      a-missing-file:
        files: {app/graph.py: ""}
        fact: {claim: Кэш использует Cache, subject: cache, support_patterns: ["file:app/cache.py"]}
        expect: "false"
      no-subject:
        files: {app/graph.py: "# one day, kafka"}
        subjects: {_default: app}
        fact: {claim: События идут через Kafka, subject: null, support_patterns: [kafka]}
        expect: "false"
