version: 2
description: Questions with a worked solution.
extends: [items]

dataset:
  when: '"solution" in filled'

rules:
  bad-arithmetic:
    description: Each stated calculation is right under some reading.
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

  several-boxes:
    description: The solution that gives the key boxes only one value.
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
