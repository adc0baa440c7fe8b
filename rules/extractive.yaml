version: 2
description: Questions whose answer is quoted from the row's own passage.
extends: [items]

dataset:
  when: answers_are_quoted()

rules:
  answer-not-in-context:
    description: An answer is not in its passage, or not at its offset.
    assert: in_passage(["yes", "no", "unanswerable", "cannotanswer", "no answer", "unknown"])
    advice: Quote the passage, or drop the item, with `audit correct --decisions`, which also sets the offset.
    tests:
      at-its-offset:
        row: {question: "Who rows?", context: Ada rows., answers: [{text: Ada, answer_start: 0}]}
        expect: pass
      one-off:
        row: {question: "Who rows?", context: Ada rows., answers: {text: [Ada], answer_start: [1]}}
        expect: fail
        message: starts at offset 0
        witness: context:1
      not-there:
        row: {question: "Who rows?", passage: Ada rows., answer: Grace}
        expect: fail
      one-alias-is-enough:
        row: {question: "Who rows?", passage: Ada rows., answers: [Lady Lovelace, ada]}
        expect: pass
      no-answer:
        row: {question: "Who sails?", passage: Ada rows., answer: unanswerable}
        expect: pass
