version: 2
description: Rows that hold their tools and their gold calls, in OpenAI's form, Anthropic's, or as code.

layout:
  description: tools with gold calls
  when: >-
    columns.exists(name, name.matches("tool|function|apis"))
    && !columns.exists(name, name in ["expected_behavior", "expected_behaviour", "claim"])
    && holds_calls(row)

dataset:
  kind: rows
  noun: example
  columns:
    question: [query, prompt, instruction, input, user, input_messages, messages, conversations, conversation]
    answer: [
      expected_tool_calls, gold_tool_calls, reference_tool_calls, expected_calls, gold_calls, expected_tool_call,
      expected_call, gold_call, ground_truth, answers, gold, expected, expected_output, target, reference, ideal, label,
      tool_calls, function_calls, calls, tool_call, function_call, tool_use, completion, output]

rules:
  bad-call:
    description: Each gold call is to a function that is offered, with arguments that its schema allows.
    assert: calls_fit(gold_calls(), offered_tools())
    tests:
      openai:
        row:
          tools: &tools
            - type: function
              function:
                name: rent
                parameters: &schema {type: object, properties: {hours: {type: integer}}, required: [hours]}
          tool_calls: [{type: function, function: {name: rent, arguments: '{"hours": 2}'}}]
        expect: pass
      anthropic:
        row:
          tools: [{name: rent, input_schema: *schema}]
          messages: [{role: assistant, content: [{type: tool_use, name: rent, input: {hours: two}}]}]
        expect: fail
        message: 'rent.hours: "two" is not of type integer'
      saved-as-text:
        row: {tools: *tools, answers: '[{"name": "rent", "arguments": {}}]'}
        expect: fail
      no-call-is-right:
        row: {tools: *tools, answers: []}
        expect: pass
