# What columns are usually called, the likeliest first. Letter case, spaces, `_` and `-` do not count.
# A name is only a hint: a reading is kept when the values bear it out.

items:
  id: [id, question_id, item_id, qid, uid, unique_id, sample_id, example_id, record_id]
  question:
    [question.stem, question.text, question, input, problem, question_stem, question_text, query, prompt, goal, ctx,
     sentence, hypothesis, claim, statement]
  choices:
    [choices, options, question.choices, answer_choices, endings, candidates, mc1_targets.choices, mc1_targets,
     target_scores]
  answer:
    [answer, target, answers, answer_key, answer_letter, answer_index, answer_idx, final_answer, correct_answer,
     correct_option, gold, gold_label, ideal, cop, mc1_targets.labels, mc1_targets, target_scores, label, correct,
     solution, gold_answer, reference_answer, expected_answer, expected_output, ground_truth, expected]
  answer_index: [answer_index, answer_idx, answer_letter, answer_key]
  context: [context, passage, article, story, paragraph, premise]
  solution: [solution]
  kind: [kind, category, subject]

# Only ever suggested, never assumed: a column called `answer` may well hold a model's answer.
facts:
  id: [fact_id, item_id, uid, key, qid, ref, "no", number, "#"]
  claim: [statement, question, text, fact, sentence, input, prompt]
  truth: [label, ground_truth, gold, target, expected, is_true, answer, correct]
  kind: [category, type, group, class, topic]
  relation: [predicate, rel]
  value: [object, symbol, name, module]
  subject: [file, path, file_path, component]

# What stands before the letter or number, where each has a column of its own.
series:
  choices: ["", option, choice, answer, op, sol, ending]
  wrong: [distractor, incorrect_answer, wrong_answer, incorrect, wrong]

# Inside a key that is an object.
key:
  text: [text, value, answer]
  offset: [answer_start, start, offset]
  aliases: [aliases]

signs:
  # Of a header row.
  header: [question, input, problem, choices, options, answer, answers, target, passage]
  # Of a record that is a question, and does not just hold some.
  asks: [question, input, problem]
  # Under these names true and false are more likely the labels of facts, whose columns want mapping.
  facts: [label, ground_truth, expected, gold, gold_label, correct, claim, statement, sentence]
  code: [relation, value, file, path]
  # Of the list that holds a document's records.
  records: [facts, scenarios, instances]
