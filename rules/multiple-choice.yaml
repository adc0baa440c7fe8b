version: 2
description: Questions whose key is one of several choices.
extends: [items]

dataset:
  when: '"choices" in filled'

rules:
  answer-not-in-choices:
    description: The key is one of the choices.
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
    description: A letter and an index name the same choice.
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
    description: No choice is offered twice. It is a warning unless that choice is the key.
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
    description: There are at least two choices, and none is empty.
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

  odd-choice-count:
    description: An item has as many choices as nearly all of its file.
    field: choices
    group_by: true
    assert: usual_choice_count()
    severity: warning
    advice: A choice may have been lost or split in two. Compare the item with its source.
    tests:
      one-is-short:
        rows:
          - &three {question: "Which is a metal?", choices: [tin, chalk, wool], answer: A}
          - *three
          - *three
          - *three
          - *three
          - *three
          - *three
          - *three
          - *three
          - &two {question: "Which is a rock?", choices: [tin, chalk], answer: B}
        expect: fail
        message: it has 2 choices, where 9 of the file's 10 items have 3
      no-usual-number:
        rows: [*three, *three, *three, *two, *two]
        expect: pass

  malformed-choices:
    description: No two choices have run together, and their own letters are in order.
    field: choices
    group_by: true
    assert:
      # "Both (A) and (B) hold" names a choice, and does not begin one.
      - that: |-
          choices_apart(r"\S(?<!\b(?i:and|or|nor|both|than|only|vitamin|[a-j]\)?,))(?:(?:\s+|(?<=[\p{Han}.。\d]|\p{L}{3}))[(（]LETTER[)）]|(?<!,)\s+LETTER(?:\)|\. |[．、]))\s*(?!and\b|or\b)[^\s,.]")
      - that: letters_in_order(r"\s*[(（]?([A-Za-z])(?:[)）.:?．、]|(?<=^[A-Z]) )")
    severity: warning
    advice: The key may name another choice than was meant. Compare the item with its source.
    tests:
      run-together:
        rows: [*three, {question: "Which is a rock?", choices: [tin, chalk (C) wool], answer: B}]
        expect: fail
        message: choice C stands inside B
      one-choice-names-others:
        rows: [*three, {question: "Which is a rock?", choices: [both (A) and (B) are, chalk], answer: B}]
        expect: pass
      out-of-order:
        row: {question: "Which is a metal?", choices: [A.tin, C.chalk, B.wool], answer: A}
        expect: fail
        message: lettered A, C, B
      initials:
        row: {question: "Which is a rod?", choices: [E. coli, B. subtilis, C. tetani, S. aureus], answer: A}
        expect: pass
      letters-that-are-names:
        row: {question: "Who is tallest?", choices: [B is tallest, A is tallest, C is tallest], answer: A}
        expect: pass
