version: 2
layout:
  description: EvalScope's predictions, which have no marks
  when: has(row.index) && has(row.messages) && has(row.model_output) && has(row.model_output.choices)
  fields:
    number: row.index
    prompt: row.messages.filter(each, each.role != "assistant").map(each, each.content)
    reply: row.model_output.choices[0].message.content
    stop_reason: row.model_output.choices[0].stop_reason
    error: row.model_output == null || row.model_output.?error.orValue(null) != null || size(row.model_output.choices) == 0
    model: row.model
    arm: file.split(".jsonl")[0]
