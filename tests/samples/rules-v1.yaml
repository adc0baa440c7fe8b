# Rule format 1, with every key. It must keep loading, and its cases must keep passing.
version: 1
description: A sample.
extends: [code-facts]
commit: HEAD
subjects: {parser: [a.py]}
repos: {upstream: ../upstream}
dataset: {records: facts, fields: {label: truth}, labelled: true, answer_fields: [note]}
options: {import-only: false}
severity: {label-leak: error, thin-category: "off"}
rules:
  defined-in-file:
    select: {claim: {matches: '^(?P<name>\S+) is defined in (?P<file>\S+)$'}}
    truth: {defines: {name: $name, in: $file}}
    tests:
      import-is-no-definition:
        files: {a.py: "from b import f"}
        fact: {claim: f is defined in a.py}
        expect: "false"
  everything:
    description: Every check.
    select: {topic: [all, every], note: {present: false}, area: {is_not: docs}}
    tense: past
    options: {annotation-only: true}
    truth:
      all:
        - uses: re
        - imports: {name: re, in: parser}
        - calls: re.compile
        - depends_on: re
        - contains: {regex: 'COMPILE\(', ignore_case: true}
        - literal: {text: word}
        - matches: {pattern: re.compile($X), language: python}
        - exists: {path: a.py}
        - holds: {relation: uses, value: re}
        - any: [{not: {contains: absent}}, {ever: {at: {rev: HEAD, check: {exists: b.py}}}}]
        - each: {of: anchors, need: any, cases: [{matches: '^file:(?P<path>.+)', check: {exists: $path}}]}
    tests:
      once:
        history: [{a.py: "import re\nre.compile('word')"}]
        files: {a.py: ""}
        subjects: {other: b.py}
        fact: {topic: all, subject: parser, anchors: ["file:a.py"]}
        expect: true
        reason: removed
        witness: a.py:2
      another-topic:
        fact: {topic: some}
        expect: unselected
  has-a-file:
    assert: {exists: $subject}
    severity: info
    message: the subject is missing
    tests:
      missing: {fact: {subject: b.py}, expect: fail}
  contrast-pairs:
    group_by: pair_id
    require: [{size: 2}, {same: [phenomenon]}, {differ: [claim]}, {present: [claim]}, {one_of: {phenomenon: [scope]}}]
    severity: warning
    tests:
      whole:
        facts: [{pair_id: 1, claim: a, phenomenon: scope}, {pair_id: 1, claim: b, phenomenon: scope}]
        expect: pass
      half:
        fact: {pair_id: 1, claim: a}
        expect: fail
waivers:
  - {rule: label-leak, field: section, reason: never shown to a model}
  - {ids: [F1], reason: checked by reading}
