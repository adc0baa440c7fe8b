version: 2
description: Questions in the layout of the Berkeley Function Calling Leaderboard, against their gold calls.

layout:
  description: tool calls in BFCL's layout
  when: >-
    "question" in columns && !columns.exists(name, name in ["answer", "answers", "tool_calls"]) && (
      "involved_classes" in columns
      || "function" in columns && (type(row.function) in [list, map] || row.function.matches(r"^\[?\{\s*.name")))
  join:
    gold: {file: "possible_answer/{name}"}
  fields:
    question: row.question
    answer: row.gold.ground_truth
    kind: row.id.substring(0, row.id.lastIndexOf("_"))

dataset:
  kind: rows
  noun: question

data:
  functions: multi_turn_func_doc

rules:
  no-gold:
    description: Each question has its gold, except those that only test whether anything is called.
    when: '!string(row.?id.orValue("")).matches("relevance|chatable") && !has(row.ground_truth)'
    assert: is_joined("gold") && size(row.gold.?ground_truth.orValue([])) > 0
    message: the file of gold has nothing for it, so no answer can score
    tests:
      there:
        row: {id: simple_0, gold: {ground_truth: [{rent: {}}]}}
        expect: pass
      empty:
        row: {id: simple_0, gold: {ground_truth: []}}
        expect: fail
      none-is-needed:
        row: {id: live_irrelevance_0}
        expect: pass

  gold-without-question:
    description: Each gold is for a question.
    group_by: true
    assert: all_joined("gold")
    severity: warning
    tests:
      nothing-left-over:
        row: {id: simple_0}
        expect: pass

  bad-call:
    description: Some call is both accepted by the gold and allowed by the schema of a function that is offered.
    when: has(row.function) && (has(row.gold) || has(row.ground_truth))
    assert: 'accepted_calls_fit(has(row.gold) ? "gold.ground_truth" : "ground_truth", "function")'
    field: ground_truth
    tests:
      fits:
        row:
          function: &rent
            - name: rent
              parameters:
                type: dict
                properties: {station: {type: string, enum: [Mill Lane]}, hours: {type: integer}}
                required: [station]
          gold: {ground_truth: [{rent: {station: [mill lane], hours: ["", 2]}}]}
        expect: pass
      unknown-parameter:
        row: {function: *rent, gold: {ground_truth: [{rent: {station: [Mill Lane], hour: [2]}}]}}
        expect: fail
        message: "rent.hour: there is no such parameter"
      outside-its-enum:
        row: {function: *rent, gold: {ground_truth: [{rent: {station: [Quay]}}]}}
        expect: fail
      no-accepted-value:
        row: {function: *rent, gold: {ground_truth: [{rent: {station: []}}]}}
        expect: fail
      written-as-code:
        row: {function: *rent, ground_truth: ["rent('Mill Lane', hours='two')"]}
        expect: fail

  reserved-word:
    description: A model that answers in Python's syntax can name each parameter of the gold.
    reported_as: bad-call
    when: >-
      has(row.gold) && type(row.gold.?ground_truth.orValue(0)) == list && !string(row.?id.orValue("")).contains("java")
    each: >-
      row.gold.ground_truth.filter(call, type(call) == map).map(call, call.map(name, type(call[name]) != map ? [] :
        call[name].filter(parameter, call[name][parameter] != [""] && parameter.matches(
          r"[ .\[$@:-]|^[0-9]|^(and|as|async|class|def|del|else|for|from|global|if|import|in|is|lambda|not|or|pass|return|with|yield)$"
        )))).flatten(2)
    assert: "false"
    message: no call in Python's syntax can name the parameter '{it}'
    severity: warning
    field: ground_truth
    tests:
      from:
        row: {gold: {ground_truth: [{fly: {from: [Oslo]}}]}}
        expect: fail
      with-a-prefix:
        row: {gold: {ground_truth: [{fly: {_from: [Oslo]}}]}}
        expect: pass

  calls-of-turns:
    description: Each call of each turn parses, and fits a function of the classes that the row involves.
    reported_as: bad-call
    when: &has-turns >-
      has(row.gold) && has(row.gold.ground_truth) && has(row.involved_classes) && !has(row.function)
      && row.gold.ground_truth.exists(turn, type(turn) == list)
    assert: >-
      accepted_calls_fit("gold.ground_truth", row.involved_classes.map(name, "functions/" + {
        "GorillaFileSystem": "gorilla_file_system", "MathAPI": "math_api", "MessageAPI": "message_api",
        "TwitterAPI": "posting_api", "TicketAPI": "ticket_api", "TradingBot": "trading_bot",
        "TravelAPI": "travel_booking", "VehicleControlAPI": "vehicle_control", "WebSearchAPI": "web_search"
      }[?name].orValue(name) + ".json"))
    field: ground_truth
    tests:
      fits:
        data: &docs
          functions:
            math_api.json: [{name: negate, parameters: {type: dict, properties: {a: {type: float}}, required: [a]}}]
        row: {involved_classes: [MathAPI], gold: {ground_truth: [["negate(1)"], [], ["negate(a=2.5)"]]}}
        expect: pass
      does-not-parse:
        data: *docs
        row: {involved_classes: [MathAPI], gold: {ground_truth: [["negate(a=1"]]}}
        expect: fail
      of-another-class:
        data: *docs
        row: {involved_classes: [MathAPI], gold: {ground_truth: [["cd(folder='a')"]]}}
        expect: fail

  called-too-early:
    description: No turn calls a function that is held back until a later one.
    reported_as: bad-call
    when: has(row.gold) && has(row.missed_function)
    each: >-
      row.missed_function.map(turn,
        called(row.gold.ground_truth.slice(0, math.least(int(turn), size(row.gold.ground_truth))))
        .filter(name, name in row.missed_function[turn]).map(name, [name, turn])).flatten(1)
    assert: "false"
    message: "{it[0]} is called before turn {it[1]}, from 0, which first offers it"
    field: ground_truth
    tests:
      once-offered:
        row: {missed_function: {"1": [sort]}, gold: {ground_truth: [[], ["sort('a')"]]}}
        expect: pass
      before:
        row: {missed_function: {"1": [sort]}, gold: {ground_truth: [["sort('a')"], []]}}
        expect: fail

  turn-without-calls:
    description: The gold has one list of calls for each turn.
    when: *has-turns
    assert:
      - that: size(row.gold.ground_truth) == size(row.question)
        message: it has {size(row.question)} turns, and its gold has {size(row.gold.ground_truth)}
      # Where a function or a parameter is withheld, the right reply to a turn is to call nothing.
      - that: >-
          string(row.?id.orValue("")).matches("miss|composite") || has(row.missed_function)
          || !([] in row.gold.ground_truth)
        message: >-
          the gold of turn {lists.range(size(row.gold.ground_truth)).filter(at, row.gold.ground_truth[at] == [])[0]},
          from 0, has no call
        severity: warning
    field: ground_truth
    tests:
      one-each:
        row: {involved_classes: [A], question: [[], []], gold: {ground_truth: [["a()"], ["b()"]]}}
        expect: pass
      one-short:
        row: {involved_classes: [A], question: [[], []], gold: {ground_truth: [["a()"]]}}
        expect: fail
