version: 2
layout:
  description: EvalScope's reviews
  when: has(row.index) && has(row.sample_score) && has(row.sample_score.score)
  passes_over: ["../../predictions/*/{file}", "../../reports/**/*", "../../configs/*", "../../logs/*", "../../progress.json"]
  fields:
    id: >-
      cel.bind(own, row.sample_score.sample_metadata,
        own == null ? null : own.?task_id.or(own.?instance_id).or(own.?key).orValue(null))
    # Repeats have an index each, and share a group.
    number: 'row.sample_score.?group_id.orValue(null) == null ? row.index : row.sample_score.group_id'
    prompt: 'has(row.input) ? row.input : row.messages.filter(each, each.role != "assistant").map(each, each.content)'
    answer: 'row.target == "" ? null : row.target'
    reply: row.sample_score.score.prediction
    prediction: row.sample_score.score.extracted_prediction
    correct: row.sample_score.score.value
    metric: row.sample_score.score.main_score_name
    # It leaves out of its score a trial whose judge failed.
    error: '!(row.sample_score.score.?status.orValue("success") in ["success", "fallback", "degraded"])'
    model: >-
      size(folders) > 1 && folders[size(folders) - 2] == "reviews" ? folders[size(folders) - 1]
      : size(row.messages) > 0 ? row.messages[size(row.messages) - 1].model : null
    arm: file.split(".jsonl")[0]
