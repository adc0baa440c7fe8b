version: 2
description: Questions with a worked solution.
extends: [items]

dataset:
  when: '"solution" in filled'

rules:
  bad-arithmetic:
    description: A stated calculation is wrong, however it is read.
    when: item.scored
    assert: calculations_hold(item.solution)
    field: solution
    note: Only calculations in plain numbers were redone, and not algebra or whether they fit the question.
    advice: Work the problem again. If the slip reaches the key, give the right one with `audit correct --decisions`.
    tests:
      in-a-mark:
        row: {question: "How many legs?", answer: "<<3*4=14>>14 legs.\n#### 14"}
        expect: fail
        message: the left side is 12
      in-the-prose:
        row: {question: "How many legs?", answer: "They have 3 cats x 4 legs = 14 legs.\n#### 14"}
        expect: fail
      rounded:
        row: {question: "How much each?", answer: "Each pays $10 / 3 = $3.33.\n#### 3.33"}
        expect: pass
      a-percentage:
        row: {question: "What share?", answer: "That is 3 / 12 = 25%, and 25% * 8 = 2.\n#### 25"}
        expect: pass
      another-unit:
        row: {question: "How long?", answer: "It takes 4 * 30 minutes = 2 hours.\n#### 2"}
        expect: pass
      algebra:
        row: {question: "What is x?", answer: "2x + 3 + 4 = 11, so x = 2.\n#### 2"}
        expect: pass
      thousands-in-latex:
        row: {question: "How far?", answer: 'It is $90,\!000 + 58{,}000 = 148{,}000$, and $2 \cdot 1\,500 = 3\,000$. \boxed{3000}'}
        expect: pass

  solution-gives-key:
    description: The key is not the result of its own solution. An error where both are numbers or choices.
    reported_as: answer-mismatch
    field: answer
    assert: |-
      solution_gives_key(r"####[ \t]*(\S.*?)\s*\Z|(?i:answer(?: is)?)[ :=-]+(?:(?i:option) )?(\(?[A-J]\)?|-?\$?\d[\d,./]*?)\.?\s*\Z")
    advice: Work the problem again. Mend the solution, or give the right key with `audit correct --decisions`.
    tests:
      another-number:
        row: {problem: "What is 14+9?", solution: 'It is $\boxed{23}$.', answer: "11"}
        expect: fail
        message: ends in '23', but the key is '11'
      a-lost-root:
        row: {problem: "How long is the side?", solution: 'It is $\boxed{\sqrt{7}}$.', answer: "7"}
        expect: fail
      another-spelling:
        row: {problem: "What is half of one?", solution: 'It is $\boxed{\frac{1}{2}}$.', answer: "0.5"}
        expect: pass
      rounded:
        row: {problem: "What is a third of one?", solution: 'It is $\boxed{\frac{1}{3}}$.', answer: "0.333"}
        expect: pass
      after-hashes:
        row: {question: "How many legs?", solution: "3 * 4 = 12\n#### 12", answer: 14}
        expect: fail
      another-choice:
        row: {question: "What is 2+2?", choices: ["3", "4", "5"], solution: "2+2 is 4.\nAnswer: B", answer: C}
        expect: fail
      the-text-of-its-choice:
        row: {question: "What is 2+2?", choices: ["3", "4", "5"], solution: 'It is \boxed{4}.', answer: B}
        expect: pass

  several-boxes:
    description: The key is taken from a solution that boxes different values.
    field: solution
    assert: one_boxed_result()
    severity: warning
    advice: Most harnesses take the last box alone. Put the whole answer in one box, and box nothing else.
    tests:
      two-roots:
        row: {problem: "Find both roots.", solution: 'They are $\boxed{3}$ and $\boxed{5}$.'}
        expect: fail
        message: boxes '3', '5'
      an-afterthought:
        row: {problem: "What is the difference?", solution: 'It is $\boxed{-3}$. We also accept $\boxed{3}$.'}
        expect: fail
      two-ways-to-one-value:
        row: {problem: "What is half of 3?", solution: 'It is $\boxed{\frac{3}{2}}$. Or halve it: $\boxed{1.5}$.'}
        expect: pass
