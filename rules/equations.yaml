version: 2
description: Questions with an equation beside the key.
extends: [items]

dataset:
  when: columns_named(["equation", "equations", "lEquations", "formula", "expression"]) != []

rules:
  equation-gives-key:
    description: The key is not what its equation gives.
    reported_as: answer-mismatch
    field: answer
    each: columns_named(["equation", "equations", "lEquations", "formula", "expression"])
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
