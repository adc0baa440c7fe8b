version: 2
description: Questions whose gold is SQL, as in Spider, BIRD and sql-eval, each checked on its own database.

layout:
  description: questions with gold SQL
  when: |
    cel.bind(golds, ["query", "SQL", "sql", "gold_sql", "answer"].filter(name, name in row),
      size(golds) > 0 && type(row[golds[0]]) == string
      && (["db_id", "db_name"].exists(name, name in row) && golds[0] != "answer"
          && row[golds[0]].matches(
            "(?i:^\\W*(select|with|insert|update|delete|drop|create|attach|vacuum|pragma)\\b)|\\bFROM\\b")
        || ["context", "sql_context", "schema"].exists(name,
          name in row && type(row[name]) == string && row[name].matches("(?i)^\\s*create\\s"))
          && row[golds[0]].matches("(?i)^\\W*(select|with|insert|update|delete)\\b")))

dataset:
  kind: rows
  noun: question
  columns:
    id: [question_id]
    question: [sql_prompt]
    answer: [query, SQL, gold_sql]
    kind: [query_category, difficulty]

data:
  databases: database
  dev_databases: dev_databases
  train_databases: train_databases
  tables: tables.json
  dev_tables: dev_tables.json
  train_tables: train_tables.json

rules:
  bad-sql:
    description: The gold parses in its dialect, its tables and columns exist, and it runs on its database.
    # A line that could not be read is an empty row.
    when: &read has(row.db_id) || has(row.db_name) || cell("answer") + cell("question") != ""
    # Rows with db_id are SQLite unless they say otherwise. Rows with db_name list accepted columns in braces.
    each: &gold |
      cel.bind(query, has(row.answer) ? [row.?query.orValue(row.?SQL.orValue(row.?sql.orValue(row.?gold_sql.orValue(
        row.answer))))].map(text, text == null ? "" : string(text))[0] : cell("answer"),
      cel.bind(name, has(row.db_id) ? cell("db_id") : cell("db_name"), [{
        "query": has(row.db_name) ? sql_with_all_columns(query) : query,
        "database": name,
        "folders": ["databases", "dev_databases", "train_databases"],
        "dialect": sql_dialect([cell("db_type"), cell("dialect"), file_name(), has(row.db_id) ? "sqlite" : ""]),
        "schema": name != ""
          ? listed_schema(["tables", "dev_tables", "train_tables"], "db_id", name, "table_names_original", "column_names_original")
          : cell("sql_context") + cell("schema") + cell("context"),
        "question": cell("question")
      }]))
    assert: sql_runs(it)
    field: answer
    advice: Correct the query, or drop the question, with `audit correct --decisions`.
    tests:
      runs:
        row:
          dialect: sqlite
          schema: &garden |
            CREATE TABLE beds (id INT, soil TEXT);
            CREATE TABLE plants (name TEXT, height INT, bed INT);
            INSERT INTO beds VALUES (1, 'Clay'), (2, 'Sand');
            INSERT INTO plants VALUES ('fern', 40, 1), ('reed', 90, 2), ('rush', 90, 2);
          query: SELECT name FROM plants
        expect: pass
      no-column-at-all:
        row: {db_id: garden, query: SELECT FROM plants}
        expect: fail
        message: 'near "FROM": syntax error'
      a-column-that-is-not-there:
        row: {dialect: postgres, schema: *garden, query: "SELECT p.nmae FROM plants p WHERE p.name ILIKE 'f%'"}
        expect: fail
        message: "no such column: p.nmae"
      accepted-columns-and-a-second-query:
        row: {db_name: garden, query: "SELECT {name, bed} FROM plants GROUP BY {};ELECT name FROM plants"}
        expect: fail
        witness: query:2
      makes-its-own-table:
        row: {schema: *garden, query: "CREATE TABLE pots (size INT); SELECT size FROM pots"}
        expect: not-checked
      no-database:
        row: {db_id: garden, query: SELECT name FROM plants}
        expect: not-checked

  empty-result:
    description: The gold returns a row. Otherwise any query that finds nothing scores.
    when: *read
    each: *gold
    assert: sql_returns_rows(it)
    severity: warning
    field: answer
    tests:
      some:
        row: {dialect: sqlite, schema: *garden, query: SELECT name FROM plants WHERE height > 50}
        expect: pass
      none:
        row: {dialect: sqlite, schema: *garden, query: SELECT name FROM plants WHERE height > 90}
        expect: fail

  join-without-condition:
    description: A condition ties each table of a join to the others.
    when: *read
    each: *gold
    assert: sql_joins_are_tied(it)
    severity: warning
    field: answer
    tests:
      tied-in-where:
        row: {db_id: garden, query: "SELECT name FROM plants p, beds b WHERE p.bed = b.id"}
        expect: pass
      meant:
        row: {db_id: garden, query: SELECT name FROM plants CROSS JOIN beds}
        expect: pass
      loose:
        row: {db_id: garden, query: SELECT name FROM plants JOIN beds WHERE height > 50}
        expect: fail
      tied-to-itself:
        row: {db_id: garden, query: SELECT name FROM plants p JOIN beds b ON p.bed = p.bed}
        expect: fail

  impossible-range:
    description: Some value meets the bounds that the gold sets.
    when: *read
    each: *gold
    assert: sql_ranges_are_possible(it)
    severity: warning
    field: answer
    tests:
      possible:
        row: {db_id: garden, query: SELECT name FROM plants WHERE height < 20 OR height > 80 AND height <= 81}
        expect: pass
      backwards:
        row: {db_id: garden, query: SELECT name FROM plants WHERE height BETWEEN 80 AND 9}
        expect: fail
      two-values-at-once:
        row: {db_id: garden, query: SELECT id FROM beds WHERE soil = 'Clay' AND soil = 'Sand'}
        expect: fail

  literal-not-asked:
    description: No number in the gold stands in for the question's own, and no text is the question's cut short.
    when: *read
    each: *gold
    assert: sql_literals_are_asked(it)
    severity: warning
    field: answer
    tests:
      asked:
        row: {db_id: garden, question: "What grows in bed 2?", query: SELECT name FROM plants WHERE bed = 2}
        expect: pass
      another-number:
        row: {db_id: garden, question: "What grows in bed 2?", query: SELECT name FROM plants WHERE bed = 1}
        expect: fail
      cut-short:
        row: {db_id: garden, question: "Which is of heavy clay?", query: SELECT id FROM beds WHERE soil = 'heavy cla'}
        expect: fail

  literal-not-held:
    description: A column holds each literal that the gold compares it with.
    when: *read
    each: *gold
    assert: sql_literals_are_held(it)
    severity: warning
    field: answer
    tests:
      held:
        row: {dialect: sqlite, schema: *garden, query: SELECT count(*) FROM beds WHERE soil = 'Clay'}
        expect: pass
      in-another-case:
        row: {dialect: sqlite, schema: *garden, query: SELECT count(*) FROM beds WHERE soil = "clay"}
        expect: fail
        message: it holds 'Clay'

  limit-cuts-tie:
    description: The rows that a LIMIT keeps do not depend on the order of equals.
    when: *read
    each: *gold
    assert: sql_limit_cuts_no_tie(it)
    severity: warning
    field: answer
    tests:
      one-shortest:
        row: {dialect: sqlite, schema: *garden, query: SELECT name FROM plants ORDER BY height LIMIT 1}
        expect: pass
      two-tallest:
        row: {dialect: sqlite, schema: *garden, query: SELECT name FROM plants ORDER BY height DESC LIMIT 1}
        expect: fail
      equals-that-show-the-same:
        row: {dialect: sqlite, schema: *garden, query: SELECT bed FROM plants ORDER BY height DESC LIMIT 1}
        expect: pass
