version: 2
description: Questions whose key is one of several choices.
extends: [items]

dataset:
  when: '"choices" in filled'

rules:
  answer-not-in-choices:
    description: The key is no choice.
    field: answer
    assert:
      - that: item.strays == [] || item.choice_count == 0
        message: "the key {quoted(item.strays[0])} is none of its choices: {lettered(item.choices)}"
      - that: item.blanks.all(letter, !(letter in item.answers))
        message: the key {item.answer} names an empty choice
    advice: >-
      No answer can score here. Mend the choices, or give another key or drop the item with `audit correct --decisions`.
    tests:
      a-letter:
        row: {question: "Which is a metal?", choices: [tin, chalk], answer: A}
        expect: pass
      a-letter-past-the-last:
        row: {question: "Which is a metal?", choices: [tin, chalk], answer: C}
        expect: fail
        message: the key 'C' is none of its choices
      a-choice-split-at-its-comma:
        rows:
          - {input: "Which is a city?\n(A) Paris\n(B) Texas\n(C) Loire", target: "Paris, Texas"}
          - {input: "Which is a river?\n(A) Loire\n(B) Texas", target: (A)}
          - {input: "Which is a state?\n(A) Loire\n(B) Texas", target: (B)}
        expect: fail
      an-empty-choice:
        row: {question: "Which is a metal?", choices: ["", chalk, wool], answer: A}
        expect: fail
      a-null-key-is-none-to-check:
        row: {question: "Which is a metal?", choices: [tin, chalk], answer: null}
        expect: pass

  answer-mismatch:
    description: A letter and an index disagree.
    field: answer
    when: item.restated != null && item.answers != []
    assert:
      - that: item.restated.answers.sort() == item.answers.sort()
        message: >-
          '{item.restated.columns[0]}' gives {lettered(item.choices, item.answers)},
          but '{item.restated.columns[1]}' is {quoted(item.restated.written)},
          which is {item.restated.answers == [] ? "no choice" : lettered(item.choices, item.restated.answers)}
    advice: Harnesses differ in which column they read. `audit correct --decisions` writes your key into both.
    tests:
      counted-from-1:
        rows:
          - {question: "Which is a metal?", choices: [tin, chalk], answer: A, answer_index: 1}
          - {question: "Which is a rock?", choices: [tin, chalk], answer: B, answer_index: 2}
        expect: pass
      one-row-differs:
        rows:
          - {question: "Which is a metal?", choices: [tin, chalk], answer: A, answer_index: 0}
          - {question: "Which is a rock?", choices: [tin, chalk], answer: B, answer_index: 0}
        expect: fail
        message: which is A 'tin'

  duplicate-choices:
    description: One choice is offered twice. An error where it is the key, and otherwise a warning.
    field: choices
    when: item.scored
    each: item.repeats
    assert:
      # Where each copy of the key is accepted, no right answer is marked wrong.
      - that: size(it.letters.filter(letter, letter in item.answers)) in [0, size(it.letters)]
        message: the choices {it.letters.join(" and ")} are the same, {quoted(it.text)}, and the key is {item.answer}
      - that: "!(size(it.letters.filter(letter, letter in item.answers)) in [0, size(it.letters)])"
        message: the choices {it.letters.join(" and ")} are the same, {quoted(it.text)}
        severity: warning
    advice: Replace one copy. Where it is the key, a model that picks the other copy is marked wrong.
    tests:
      the-key-twice:
        row: {question: "Which is a metal?", choices: [tin, chalk, " tin"], answer: A}
        expect: fail
        message: and the key is A
      letter-case-can-matter:
        row: {question: "Which is heterozygous?", choices: [AA, Aa, aa], answer: B}
        expect: pass

  too-few-choices:
    description: There is no choice to make, or a choice is empty.
    field: choices
    when: item.scored && item.type == "choice" && item.choice_count > 0
    assert:
      - that: item.choice_count >= 2
        message: 'it has only {item.choice_count} choice{item.choice_count == 1 ? "" : "s"}: {lettered(item.choices)}'
      - that: item.blanks == []
        message: nothing stands as choice {item.blanks.join(" or ")}
    severity: warning
    advice: The row may have been cut off. Mend it, or drop it with `audit correct --decisions`.
    tests:
      two:
        row: {question: "Which is a metal?", choices: [tin, chalk], answer: A}
        expect: pass
      one:
        row: {question: "Which is a metal?", choices: [tin], answer: A}
        expect: fail
      a-gap:
        row: {question: "Which is a metal?", A: tin, B: "", C: chalk, answer: A}
        expect: fail
