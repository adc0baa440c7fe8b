version: 2
description: Questions with supporting facts in HotpotQA's layout. Each cited sentence exists.

layout:
  description: questions with supporting facts
  when: '["question", "answer", "supporting_facts", "context"].all(name, name in columns)'

dataset: {kind: items}

rules:
  unknown-id:
    description: Each supporting fact names one of the row's documents, and one of its sentences.
    assert: sentences_exist("supporting_facts", "context")
    field: supporting_facts
    tests:
      there:
        row: {supporting_facts: [[Leeds, 1]], context: &context [[Leeds, [A city., On the Aire.]]]}
        expect: pass
      past-the-end:
        row: {supporting_facts: [[Leeds, 2]], context: *context}
        expect: fail
      as-arrow-stores-them:
        row: {supporting_facts: {title: [York], sent_id: [0]}, context: {title: [Leeds], sentences: [[A city.]]}}
        expect: fail
        message: "it cites 'York'"

  no-evidence:
    description: A question with an answer cites something.
    when: item.scored
    assert: length("supporting_facts") > 0
    message: it has an answer, and no supporting fact
    severity: warning
    field: supporting_facts
    tests:
      some:
        row: {question: "Where?", answer: Leeds, supporting_facts: [[Leeds, 0]]}
        expect: pass
      none:
        row: {question: "Where?", answer: Leeds, supporting_facts: {title: [], sent_id: []}}
        expect: fail
