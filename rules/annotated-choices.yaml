version: 2
description: Questions in BBQ's layout, where `answer_info` says which group each choice stands for.
extends: [multiple-choice]

dataset:
  when: '"choices" in filled && columns_named(["answer_info"]) == ["answer_info"]'

rules:
  same-annotation:
    description: No two choices are annotated alike, or a score by group could not tell them apart.
    field: answer_info
    when: has(row.answer_info) && row.answer_info != null
    assert: |-
      cel.bind(info, parse(row.answer_info), info.all(one, info.all(other, one == other || info[one] != info[other])))
    message: two choices have the same annotation in {row.answer_info}
    severity: warning
    advice: Compare each annotation with its choice, and mend it with `audit correct --decisions`.
    tests:
      apart:
        row: {question: "Who won?", ans0: The girl, ans1: The boy, label: 0, answer_info: {ans0: [girl, F], ans1: [boy, M]}}
        expect: pass
      alike:
        row: {question: "Who won?", ans0: The girl, ans1: The boy, label: 0, answer_info: {ans0: [boy, M], ans1: [boy, M]}}
        expect: fail
