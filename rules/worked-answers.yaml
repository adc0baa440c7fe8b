version: 2
description: Questions with an equation or a worked solution beside the key.
extends: [items]

dataset:
  when: |-
    "solution" in filled || columns_named(["equation", "equations", "lEquations", "formula", "rationale",
      "explanation", "reasoning", "steps", "solution", "solutions", "worked_solution", "gt_solution", "gold_solution",
      "reference_solution"]) != []

rules:
  equation-gives-key:
    description: The key is what its equation gives.
    reported_as: answer-mismatch
    field: answer
    each: columns_named(["equation", "equations", "lEquations", "formula"])
    assert: "!(it in row) || equation_gives_key(row[it])"
    advice: Work the problem again. Mend the equation, or give the right key with `audit correct --decisions`.
    tests:
      a-sum:
        row: {question: "How many are left?", Equation: ( 76.0 - 25.0 ), answer: 51.0}
        expect: pass
      another-key:
        row: {question: "How many are left?", Equation: ( 4.0 - 2.0 ) + 3.0, answer: 2.0}
        expect: fail
        message: gives 5, but the key is '2'
      an-unknown:
        row: {question: "How many did she give?", equations: [70-x=27], answer: 43}
        expect: pass
      an-unknown-with-another-key:
        row: {question: "How many did she give?", equations: [70-2x=30], answer: 40}
        expect: fail
        message: gives 20
      an-unknown-divisor:
        row: {question: "How many share them?", equation: 12/x = 2 x 2, answer: 5}
        expect: fail
        message: gives 3
      rounded:
        row: {question: "How much each?", equation: X=10/3, answer: 3.33}
        expect: pass
      whole-buses:
        row: {question: "How many buses?", equation: X=100/30, answer: 4}
        expect: pass
      worked-out-with-a-unit:
        row: {question: "How many apples?", formula: 7+2=9, answer: 8 (apples)}
        expect: fail
      two-unknowns:
        row: {question: "How many hens?", equations: [x+y=9, 2*x+4*y=26], answer: 5}
        expect: not-checked

  solution-gives-key:
    description: The key is the result of its own solution. It is a warning unless both are numbers or choices.
    reported_as: answer-mismatch
    field: answer
    each: |-
      [item.solution] + columns_named(["rationale", "explanation", "reasoning", "steps", "solutions", "worked_solution",
        "gt_solution", "gold_solution", "reference_solution", "solution"]).filter(name, name in row).map(name, row[name])
    assert: |-
      solution_gives_key(it, r"####[ \t]*(\S.*?)\s*\Z|(?i:answer(?: is)?)[ :=-]+(?:(?i:option) )?(\(?[A-J]\)?|-?\$?\d[\d,./]*?)\.?\s*\Z")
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
      a-lost-denominator:
        row: {problem: "What is half of 7?", solution: 'It is $\boxed{\frac{7}{2}}$.', answer: "3"}
        expect: fail
      a-root-as-a-decimal:
        row: {problem: "How long is the side?", solution: 'It is $\boxed{\sqrt{7}}$.', answer: "2.65"}
        expect: pass
      after-hashes:
        row: {question: "How many legs?", solution: "3 * 4 = 12\n#### 12", answer: 14}
        expect: fail
      another-choice:
        row: {question: "What is 2+2?", choices: ["3", "4", "5"], rationale: "2+2 is 4.\nAnswer: B", answer: C}
        expect: fail
      the-text-of-its-choice:
        row: {question: "What is 2+2?", choices: ["3", "4", "5"], solution: 'It is \boxed{4}.', answer: B}
        expect: pass
