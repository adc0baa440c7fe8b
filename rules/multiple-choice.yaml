version: 1
description: Questions whose key is one of several choices.
extends: [items]

rules:
  answer-not-in-choices:
    description: The key is no choice.
    check: key-is-a-choice
    message: >-
      No answer can score here. Mend the choices, or give another key or drop the item with `audit correct --decisions`.
    tests:
      a-letter:
        fact: {question: "Which is a metal?", choices: [tin, chalk], answer: A}
        expect: pass
      a-letter-past-the-last:
        fact: {question: "Which is a metal?", choices: [tin, chalk], answer: C}
        expect: fail
        message: the key 'C' is none of its choices
      a-choice-split-at-its-comma:
        facts:
          - {input: "Which is a city?\n(A) Paris\n(B) Texas\n(C) Loire", target: "Paris, Texas"}
          - {input: "Which is a river?\n(A) Loire\n(B) Texas", target: (A)}
          - {input: "Which is a state?\n(A) Loire\n(B) Texas", target: (B)}
        expect: fail
      an-empty-choice:
        fact: {question: "Which is a metal?", choices: ["", chalk, wool], answer: A}
        expect: fail
      a-null-key-is-none-to-check:
        fact: {question: "Which is a metal?", choices: [tin, chalk], answer: null}
        expect: pass

  answer-mismatch:
    description: A letter and an index disagree.
    check: keys-agree
    message: Harnesses differ in which column they read. `audit correct --decisions` writes your key into both.
    tests:
      counted-from-1:
        facts:
          - {question: "Which is a metal?", choices: [tin, chalk], answer: A, answer_index: 1}
          - {question: "Which is a rock?", choices: [tin, chalk], answer: B, answer_index: 2}
        expect: pass
      one-row-differs:
        facts:
          - {question: "Which is a metal?", choices: [tin, chalk], answer: A, answer_index: 0}
          - {question: "Which is a rock?", choices: [tin, chalk], answer: B, answer_index: 0}
        expect: fail
        message: which is A 'tin'

  duplicate-choices:
    description: One choice is offered twice. An error where it is the key, and otherwise a warning.
    check: {distinct-choices: {otherwise: warning}}
    message: Replace one copy. Where it is the key, a model that picks the other copy is marked wrong.
    tests:
      the-key-twice:
        fact: {question: "Which is a metal?", choices: [tin, chalk, " tin"], answer: A}
        expect: fail
        message: and the key is A
      letter-case-can-matter:
        fact: {question: "Which is heterozygous?", choices: [AA, Aa, aa], answer: B}
        expect: pass

  too-few-choices:
    description: There is no choice to make, or a choice is empty.
    check: {enough-choices: {at_least: 2}}
    severity: warning
    message: The row may have been cut off. Mend it, or drop it with `audit correct --decisions`.
    tests:
      two:
        fact: {question: "Which is a metal?", choices: [tin, chalk], answer: A}
        expect: pass
      one:
        fact: {question: "Which is a metal?", choices: [tin], answer: A}
        expect: fail
      a-gap:
        fact: {question: "Which is a metal?", A: tin, B: "", C: chalk, answer: A}
        expect: fail
