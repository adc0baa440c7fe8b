version: 2
description: One file of qrels in BEIR's layout, against the corpus and the queries in the folder above.

layout:
  description: judgments of relevance
  when: '"query_id" in columns && "corpus_id" in columns'
  fields:
    id: string(row["query-id"]) + "/" + string(row["corpus-id"])

dataset:
  kind: rows
  noun: judgment

data:
  corpus: ../corpus*
  queries: ../queries*

rules:
  unknown-id:
    description: The query and the document of each judgment exist.
    assert:
      - that: has_id("queries", ["_id", "id"], row["query-id"])
        message: "there is no query '{row['query-id']}'"
      - that: has_id("corpus", ["_id", "id"], row["corpus-id"]) || double(row.?score.orValue(1)) <= 0.0
        message: "the corpus has no document '{row['corpus-id']}'"
    tests:
      there:
        data: &files {corpus: [{_id: "7"}], queries: [{_id: q1}]}
        row: {query-id: q1, corpus-id: "7", score: "1"}
        expect: pass
      no-such-query:
        data: *files
        row: {query-id: q2, corpus-id: "7", score: "1"}
        expect: fail
