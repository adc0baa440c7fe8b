version: 2
description: Any questions with answers. Naming it in --rules reads a table as items.

dataset:
  kind: items

rules:
  eaten-backslash:
    description: No LaTeX command was read as an escape, as when `\frac` becomes a form feed. Outside a key it is a warning.
    group_by: true
    message: a LaTeX command has lost its backslash
    assert:
      # A key is trimmed, so there the control character may be gone too.
      - that: |-
          free_of(["answer"], {
            "\f": r"\f(?:rac|orall|box)", "\b": r"\x08[a-z]", "\a": r"\a[a-z]", "\v": r"\v(?:ec|ar|dots)",
            "\t": r"\t(?:imes\b|ext\w*\{|heta|frac|riangle|an[\\(^{])", "\r": r"\r(?:ight|ho\b|angle|floor|ceil)",
            "{|heta": r"\A(?:(?:rac|ext|extbf|ec)\{|heta\b)"})
      - that: |-
          free_of(["question", "choices", "context", "solution"], {
            "\f": r"\f(?:rac|orall|box)", "\b": r"\x08[a-z]", "\a": r"\a[a-z]", "\v": r"\v(?:ec|ar|dots)",
            "\t": r"\t(?:imes\b|ext\w*\{|heta|frac|riangle(?<=\$.*)|an[\\(^{])", "\r": r"\r(?:ight|ho\b|angle|floor|ceil)",
            "\neq|\nabla|\notin": r"\$[^$\n]{1,80}\n(?:eq|abla|otin)\b"})
        severity: warning
    advice: In JSON and in Python, write each backslash twice.
    tests:
      in-a-key:
        row: {problem: Reduce 6/8., answer: "\frac{3}{4}"}
        expect: fail
      in-a-question:
        row: {problem: "Compute $3 \times 5$.", answer: "15"}
        expect: fail
        message: $3 <tab>imes 5$
      tabs-in-a-table:
        row: {problem: "Add the row:\n1\t2\tand\t3", answer: '\frac{12}{2}'}
        expect: pass

  solution-in-item:
    description: No question or choice holds a solution or its heading, unless many do.
    group_by: true
    message: a solution is left in it
    assert:
      - that: |-
          free_of(["question", "choices"], {
            "【": r"【(?:答案|解析|解答|详解|分析|点评|点睛|考点)】", "故选": r"故选[:： ]*[A-E]",
            "####": r"^#### *-?\d[\d,.]*\s*\Z",
            "Ans|ans|ANS": r"(?:^|(?<=[.?] ))(?i:(?:correct )?answer|ans) ?: *(?:\(?[A-E]\)?|-?\d[\d,.]*)\.?\s*\Z",
            "Solution:": r"(?:^|(?<=[.?] ))Solution:\s*\S",
            "answer is": r"(?:^|(?<=[.?] ))The (?:correct )?answer is:? (?:\(?[A-E]\)?|-?\d[\d,.]*)\.?\s*\Z"}, 0.1)
      - that: |-
          free_of(["choices"], {"n:|e:|g:|r:|R:| :": r"\b(?:Explanation|Solution|Rationale|Working|(?:Correct )?Answer|ANSWER) ?:\s*\S"}, 0.1)
    severity: warning
    advice: Cut it out. It may give the answer away, or belong to another question.
    tests:
      after-the-last-choice:
        row: {question: "哪个是金属？", choices: [锡, 羊毛 【答案】A 【解析】锡是金属], answer: A}
        expect: fail
      after-the-question:
        row: {question: "What is 2+2? The answer is 4.", answer: 4}
        expect: fail
      where-the-answer-goes:
        row: {question: "What is 2+2?\nAnswer:", answer: 4}
        expect: pass
      every-row-has-it:
        rows:
          - {question: "Is this right? 2+2. The answer is 4.", answer: true}
          - {question: "Is this right? 2+3. The answer is 6.", answer: false}
          - {question: "Is this right? 2+4. The answer is 6.", answer: true}
        expect: pass

  markup-debris:
    description: No item holds what a conversion left behind, such as half an image's address, unless many do.
    group_by: true
    message: a conversion has left debris
    # In order: the tail of an image's address; an image or a link inside a word; a letter before a closing bracket that
    # was taken for a choice's; a character that could not be decoded.
    assert: |-
      free_of(["question", "choices", "context"], {
        "jpg?|jpeg?|png?": r"(?<!\S)(?:jpe?g|png)\?\w+=",
        "](": r"\w!\[\]\(data:|\p{Han}\[\p{Han}+\]\(https?:",
        "(A)|(B)|(C)|(D)|(E)": r"\([^()\n]{0,200}\p{L}{2}\([A-E]\)(?!(?:[^()]++|\([^()]*+\))*+\))",
        "\ufffd": r"\ufffd"}, 0.25)
    severity: warning
    advice: Compare the item with its source, and mend it with `audit correct --decisions`.
    tests:
      half-an-address:
        row: {question: "jpg?height=93&width=737)\n\nWhat is 2+2?", answer: 4}
        expect: fail
      a-whole-image:
        row: {question: "![](https://example.com/a.jpg?height=93) What is 2+2?", answer: 4}
        expect: pass
      a-bracket-taken-for-a-choice:
        row: {question: "Deoxyribonucleic acid (DN(A)has how many strands?", answer: 2}
        expect: fail
      a-function-in-brackets:
        row: {question: "What is (det(A) + det(B)) for two unit matrices?", answer: 2}
        expect: pass

  empty-key:
    description: The key is more than articles, punctuation and markup. Only an empty box is an error.
    group_by: true
    message: nothing is left of the key once it is normalised
    assert:
      - that: |-
          free_of(["answer"], {" ": r"\A \Z"})
        message: no answer can score
      - that: |-
          free_of(["answer"], {"": r"(?<![^\0])(?![a ]\Z)(?:[\s\p{Cf}.,;:!?'\x22$]|\b(?:[Tt]he|an|a)\b|\\(?:text|boxed)\{\s*\})++(?![^\0])"}, 0.01)
        severity: warning
    advice: Only an empty reply can match it. Give another key with `audit correct --decisions`.
    tests:
      an-empty-box:
        row: {problem: "How many primes?", solution: 'There are $\boxed{}$.'}
        expect: fail
        message: no answer can score
      an-article:
        row: {question: "Who rows?", answer: the}
        expect: fail
      a-full-stop:
        row: {question: "Who rows?", answer: .}
        expect: fail
      one-of-several:
        row: {question: "Who rows?", answers: [Ada, "?"]}
        expect: fail
      a-name-with-an-article:
        row: {question: "Who sang it?", answer: The Who}
        expect: pass
      signs-that-are-the-answer:
        row: {question: "Close the brackets: ( [", answer: "] )"}
        expect: pass

  negative-count:
    description: The key to "how many" is not below zero.
    field: answer
    group_by: true
    # A difference, a change or a score may well be negative.
    assert: |-
      not_negative(r"(?i)\bhow many\b(?![^.?]*\b(?:degrees|points|units|net|change|gain|increase|decrease|above|below)\b)[^.?]*(?:\?(?=[^?]*\Z)|\.?\s*\Z)")
    severity: warning
    advice: The question's numbers may not fit together. Mend it, or drop it with `audit correct --decisions`.
    tests:
      apples:
        row: {question: "Ada has 3 apples and eats 5. How many are left?", answer: -2}
        expect: fail
      a-temperature:
        row: {question: "It was 3 degrees and fell by 5. How many degrees is it now?", answer: -2}
        expect: pass
