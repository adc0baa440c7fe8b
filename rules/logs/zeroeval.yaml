version: 2
layout:
  description: ZeroEval's results
  when: has(row.session_id) && has(row.generator) && has(row.chat_history) && type(row.output) == list
  rows: row.output
  fields:
    # Its ids are those of ZeroEval's own copy of a dataset.
    number: parent.session_id
    question: parent.?question.or(parent.?problem).orValue(null)
    choices: parent.choices
    prompt: parent.chat_history
    # Its GSM8K keys read "# 18".
    answer: >-
      has(parent.correct_answer) ? dyn(parent.correct_answer)
      : type(parent.answer) == string && parent.answer.startsWith("# ") ? parent.answer.substring(2) : parent.answer
    reply: row.value
    stop_reason: 'row.value == "Error: this query is blocked by APIs." ? "content_filter" : ""'
    model: parent.generator
    arm: parent.dataset
