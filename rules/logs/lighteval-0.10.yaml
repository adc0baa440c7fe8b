version: 2
layout:
  description: the details of lighteval up to 0.10, whose early versions print each list as a text
  when: has(row.example) && has(row.full_prompt) && has(row.predictions) && has(row.gold_index) && has(row.metrics)
  passes_over: ["../../../results/*/results_*.json", "../../../../results/*/*/results_*.json"]
  fields:
    prompt: row.example
    choices: parse(row.choices)
    answer_index: 'size(parse(row.gold)) > 0 ? null : parse(row.gold_index)'
    answer: >-
      size(parse(row.gold)) > 0 ? parse(row.gold)
      : parse(row.gold_index).filter(at, at >= 0 && at < size(parse(row.choices))).map(at, parse(row.choices)[at]).flatten()
    # Each may come with whether it was the likeliest way to go on.
    likelihoods: parse(row.predictions).map(each, [each].flatten()[0]).filter(each, type(each) == double)
    reply: parse(row.predictions).flatten()[0]
    correct: parse(row.metrics)
    model: >-
      cel.bind(parts, ("/" + folders.slice(0, size(folders) - 1).join("/")).split("/details/"),
        size(parts) > 1 ? dyn(parts[size(parts) - 1]) : null)
    # details_TASK_TIME.parquet
    arm: 'file.startsWith("details_") && file.lastIndexOf("_") > 8 ? dyn(file.substring(8, file.lastIndexOf("_"))) : null'
