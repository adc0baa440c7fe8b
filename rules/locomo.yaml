version: 2
description: Questions on long conversations in LoCoMo's layout. Each cited turn exists.

layout:
  description: questions on conversations in LoCoMo's layout
  when: '"qa" in columns && "conversation" in columns && row.qa.exists(asked, has(asked.evidence))'
  rows: row.qa
  fields:
    id: string(parent.sample_id) + "/" + string(index)
    question: row.question
    # Category 5 has none, or only the answer that it means to tempt with.
    answer: row.?answer.orValue(null)
    kind: row.category

# One question may have two answers in two conversations.
severity: {contradictory-labels: warning}

rules:
  unknown-id:
    description: Each piece of evidence is the id of a turn of the conversation.
    each: row.?evidence.orValue([])
    assert: has_id("parent.conversation", "dia_id", it)
    message: "its conversation has no turn '{it}'"
    field: evidence
    tests:
      there:
        parent: &talk {sample_id: a, conversation: {session_1: [{dia_id: "D1:1"}, {dia_id: "D1:2"}]}}
        row: {question: "Who?", answer: Bo, evidence: ["D1:2"]}
        expect: pass
      two-in-one-text:
        parent: *talk
        row: {question: "Who?", answer: Bo, evidence: ["D1:1; D1:2"]}
        expect: fail

  no-evidence:
    description: A question that can be answered cites something.
    when: '!has(row.adversarial_answer) && string(row.?category.orValue("")) != "5"'
    assert: size(row.?evidence.orValue([])) > 0
    message: it has an answer, and cites no turn
    severity: warning
    field: evidence
    tests:
      none:
        parent: *talk
        row: {question: "Who?", answer: Bo, evidence: [], category: 1}
        expect: fail
      unanswerable:
        parent: *talk
        row: {question: "Who?", adversarial_answer: Bo, evidence: [], category: 5}
        expect: pass
