version: 2
layout:
  description: the output and error files of OpenAI's Batch API
  when: has(row.custom_id) && !has(row.body) && has(row.error) && (has(row.response) || row.error != null)
  # The input file, where it is passed too.
  join:
    request: {when: has(row.custom_id) && has(row.body) && has(row.url), by: custom_id}
  fields:
    id: row.custom_id
    prompt: row.request.body.?messages.or(row.request.body.?input).or(row.request.body.?prompt).orValue(null)
    # Of chat completions, completions or responses.
    reply: >-
      cel.bind(body, row.response.body,
        has(body.choices) ? (has(body.choices[0].message) ? body.choices[0].message.?content.orValue(null) : body.choices[0].text)
        : body.output.filter(each, each.type == "message").map(each, each.content).flatten())
    stop_reason: >-
      cel.bind(body, row.response.body,
        has(body.choices) ? body.choices[0].finish_reason
        : body.incomplete_details == null ? null : body.incomplete_details.reason)
    error: >-
      row.?error.orValue(null) != null || row.response == null || row.response.?status_code.orValue(200) != 200
      || row.response.body.?error.orValue(null) != null
    model: 'has(row.request) ? row.request.body.model : row.response.body.model'
    served_model: row.response.body.model
