version: 2
layout:
  description: lighteval's details
  when: has(row.doc) && has(row.model_response) && has(row.metric) && has(row.doc.gold_index)
  passes_over: ["../../../results/*/results_*.json", "../../../../results/*/*/results_*.json"]
  fields:
    number: row.doc.id
    prompt: row.doc.query
    choices: 'size(row.model_response.logprobs) > 0 ? row.doc.choices : null'
    answer_index: 'size(row.model_response.logprobs) > 0 ? row.doc.gold_index : null'
    # Where a task asks for a text, its `choices` hold the right texts.
    answer: >-
      row.doc.choices == null || row.doc.gold_index == null ? []
      : [row.doc.gold_index].flatten().filter(at, at >= 0 && at < size(row.doc.choices))
          .map(at, row.doc.choices[at]).flatten()
    likelihoods: row.model_response.logprobs
    reply: row.model_response.text[0]
    correct: row.metric
    # details/ORGANISATION/MODEL/TIME/
    model: >-
      cel.bind(parts, ("/" + folders.slice(0, size(folders) - 1).join("/")).split("/details/"),
        size(parts) > 1 ? dyn(parts[size(parts) - 1]) : null)
    arm: row.doc.task_name
