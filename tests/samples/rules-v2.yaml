# Rule format 2. It must keep loading, and its cases must keep passing.
version: 2
description: Questions about conversations in a shop.
layout:
  when: has(row.dialogue) && has(row.qa)
  rows: row.qa
  fields:
    id: parent.name + "/" + string(index)
    question: row.q
    answer: row.gold.text
data:
  shop: shop.json
severity: {label-leak: "off"}
rules:
  evidence-exists:
    when: size(row.evidence) > 0
    each: row.evidence
    assert: parent.dialogue.exists(turn, turn.id == it)
    message: there is no turn {it}
    advice: Cite a turn of this conversation.
    field: evidence
    tests:
      in-a-record: {row: {name: a, dialogue: [{id: t1}], qa: [{q: Q, gold: {text: A}, evidence: [t1]}]}, expect: pass}
      with-a-parent: {row: {evidence: [t2]}, parent: {dialogue: [{id: t1}]}, expect: fail, message: no turn t2}
      none-cited: {row: {evidence: []}, expect: unselected}
  price-is-the-shops:
    assert: same_answer(item.answer, shop.prices[row.sku])
    fix: {answer: "shop.prices[row.sku]"}
    note: Discounts were not checked.
    tests:
      - {row: {q: "Price?", sku: a, gold: {text: "5"}}, data: {shop: {prices: {a: 4}}}, expect: fail, fixed: {answer: 4}}
      - {row: {sku: a, gold: {text: "$4.00"}}, data: {shop: {prices: {a: 4}}}, expect: pass}
      - {row: {sku: b, gold: {text: "4"}}, data: {shop: {prices: {a: 4}}}, expect: not-checked}
  one-key-a-question:
    group_by: item.question
    reported_as: two-keys
    assert:
      - that: rows.all(other, other.gold == rows[0].gold)
        severity: warning
    tests:
      - {rows: [{q: Q, gold: {text: a}}, {q: Q, gold: {text: b}}], expect: fail}
