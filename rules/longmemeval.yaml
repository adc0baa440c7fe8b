version: 2
description: Questions on a history of sessions in LongMemEval's layout. Each cited session exists.

layout:
  description: questions on sessions in LongMemEval's layout
  when: '"haystack_session_ids" in columns && "answer_session_ids" in columns'

dataset: {kind: items}

# One question may have two answers in two conversations.
severity: {contradictory-labels: warning}

rules:
  unknown-id:
    description: Each session that is said to hold the answer is in the history.
    each: parse(row.answer_session_ids)
    assert: it in parse(row.haystack_session_ids)
    message: "its history has no session '{it}'"
    field: answer_session_ids
    tests:
      there:
        row: {answer_session_ids: [s2], haystack_session_ids: [s1, s2]}
        expect: pass
      not-there:
        row: {answer_session_ids: [s3], haystack_session_ids: [s1, s2]}
        expect: fail

  sessions-without-ids:
    description: The history has as many ids and dates as sessions.
    each: '["haystack_sessions", "haystack_dates"].filter(name, length(name) > 0)'
    assert: length(it) == length("haystack_session_ids")
    message: "it has {length(it)} {it}, and {length('haystack_session_ids')} ids"
    tests:
      one-each:
        row: {haystack_session_ids: [s1], haystack_sessions: [[]]}
        expect: pass
      one-short:
        row: {haystack_session_ids: [s1, s2], haystack_sessions: [[]]}
        expect: fail

  no-evidence:
    description: A question that can be answered cites something. The id of one that cannot ends in _abs.
    when: '!string(row.?question_id.orValue("")).endsWith("_abs")'
    assert: length("answer_session_ids") > 0
    message: it has an answer, and cites no session
    severity: warning
    field: answer_session_ids
    tests:
      none:
        row: {question_id: a, answer_session_ids: []}
        expect: fail
      unanswerable:
        row: {question_id: a_abs, answer_session_ids: []}
        expect: pass
