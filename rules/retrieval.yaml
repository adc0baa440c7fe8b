version: 2
description: Queries in BEIR's layout, beside a corpus and a folder of qrels. Each judged document exists.

layout:
  description: queries with a corpus and qrels
  when: >-
    "text" in columns && !file.startsWith("corpus") && (
      file.startsWith("queries") && columns.exists(name, name in ["_id", "id"])
      || "_id" in columns && columns.all(name, name in ["_id", "text", "metadata"]))
  join:
    qrels: {file: "qrels*", by: _id, to: query-id, many: true}
  fields:
    id: row._id
    question: row.text
    answer: row.qrels

dataset:
  kind: rows
  noun: query

data:
  corpus: corpus*

rules:
  unknown-id:
    description: The corpus has each document that is judged for the query.
    when: is_joined("qrels")
    each: row.qrels.filter(judged, !has_id("corpus", ["_id", "id"], judged["corpus-id"]))
    assert:
      - that: double(it.?score.orValue(1)) <= 0.0
        message: "the corpus has no document '{it['corpus-id']}', which is relevant to it"
      - that: double(it.?score.orValue(1)) > 0.0
        message: "the corpus has no document '{it['corpus-id']}', which is judged not relevant to it"
        severity: warning
    field: qrels
    tests:
      there:
        data: &corpus {corpus: [{_id: "7", text: Ferrets sleep.}]}
        row: {_id: q1, qrels: [{corpus-id: 7, score: "1"}]}
        expect: pass
      not-there:
        data: *corpus
        row: {_id: q1, qrels: [{corpus-id: "8", score: "1"}]}
        expect: fail

  judged-queries-exist:
    description: Each judgment is for one of the queries.
    reported_as: unknown-id
    group_by: true
    assert: all_joined("qrels")
    tests:
      nothing-left-over:
        row: {_id: q1}
        expect: pass

  no-evidence:
    description: A query that is judged has a relevant document. One that is not judged is in no split.
    when: has(row.qrels)
    assert: row.qrels.exists(judged, double(judged.?score.orValue(1)) > 0.0)
    message: none of the {size(row.qrels)} documents that are judged for it is relevant
    severity: warning
    field: qrels
    tests:
      one:
        row: {_id: q1, qrels: [{corpus-id: "7", score: 0}, {corpus-id: "8", score: 2}]}
        expect: pass
      none:
        row: {_id: q1, qrels: [{corpus-id: "7", score: 0}]}
        expect: fail
