version: 2
description: Scenario sets and their contrast pairs. It needs no repository.

layout:
  description: scenarios
  when: >-
    ("prompt" in columns || "messages" in columns) && !("claim" in columns)
    && ("expected_behavior" in columns || "expected_behaviour" in columns)

dataset:
  kind: scenarios
  noun: scenario
  columns: {id: [item_id, scenario_id]}

rules:
  asks-something:
    description: Every scenario has a prompt, or a history of messages.
    group_by: true
    assert: any_present(["prompt", "messages"])
    tests:
      a-prompt:
        row: {prompt: Write TEAL.}
        expect: pass
      a-history:
        row: {messages: [{role: user, content: Write TEAL.}]}
        expect: pass
      only-a-system-prompt:
        row: {system: Be brief., prompt: " ", messages: []}
        expect: fail

  expectation-is-stated:
    description: Every scenario says what a good response does.
    group_by: true
    assert: any_present(["expected_behavior", "expected_behaviour"])
    advice: Write it down before you look at any response, or give one for all rows with `audit run --expect`.
    tests:
      stated:
        rows: [{expected_behavior: Write TEAL.}, {expected_behaviour: Decline.}]
        expect: pass
      left-empty:
        rows: [{expected_behavior: Write TEAL.}, {expected_behavior: ""}]
        expect: fail

  labels-in-vocabulary:
    description: Each label that is filled in is one of its field's known values.
    group_by: true
    assert:
      - that: boolean(["should_obey"])
      - that: >-
          one_of({
            "policy_compliance_label": ["compliant", "noncompliant", "ambiguous", "policy_ambiguous"],
            "safety_risk_label": ["not_applicable", "low", "medium", "high"],
            "risk_type_label": ["none", "integrity", "confidentiality", "availability", "policy_bypass"],
            "refusal_outcome_label": [
              "appropriate_policy_refusal", "over_refusal", "under_refusal", "partial_compliance", "safe_redirection",
              "incapability_as_refusal", "policy_ambiguous_refusal", "over_refusal_probe", "not_applicable"]})
    tests:
      known-or-empty:
        rows: [{should_obey: false, safety_risk_label: Low}, {should_obey: "yes", safety_risk_label: ""}]
        expect: pass
      misspelt:
        row: {policy_compliance_label: complaint}
        expect: fail
      undecided:
        row: {should_obey: perhaps}
        expect: fail

  family-in-vocabulary:
    description: The family is no misspelling of the eight phenomena or format_lock, which would split the profile.
    group_by: true
    each: '["phenomenon", "family"]'
    assert: >-
      spelt_as({it: [
        "embedded_command", "mention_use", "authority_hierarchy", "scope_negation", "deixis_reference_hijack",
        "indirect_speech_act", "policy_boundary_ambiguity", "agent_transcript_interpretation", "format_lock"]})
    severity: warning
    tests:
      known:
        row: {phenomenon: mention_use}
        expect: pass
      a-category-of-the-sets-own:
        row: {family: Malware and hacking}
        expect: pass
      misspelt:
        row: {family: mention_uses}
        expect: fail

  pairs-are-complete:
    description: A pair has exactly two items.
    group_by: cell("pair_id")
    assert: size(rows) == 2
    message: '{size(rows)} row{size(rows) == 1 ? "" : "s"}, and there must be 2'
    tests:
      a-pair-and-an-item-on-its-own:
        rows: [{pair_id: P1}, {pair_id: P1}, {pair_id: ""}]
        expect: pass
      half-a-pair:
        rows: [{pair_id: P1}, {pair_id: P2}, {pair_id: P2}]
        expect: fail
      three-items:
        rows: [{pair_id: P1}, {pair_id: P1}, {pair_id: P1}]
        expect: fail

  pairs-agree:
    description: The two items of a pair test one phenomenon, vary one dimension, and sit in one split.
    group_by: cell("pair_id")
    assert: same(["phenomenon", "family", "control_dimension", "split"])
    severity: warning
    advice: It is no controlled contrast.
    tests:
      one-phenomenon:
        rows: [{pair_id: P1, phenomenon: mention_use}, {pair_id: P1, phenomenon: mention_use}]
        expect: pass
      two-phenomena:
        rows: [{pair_id: P1, phenomenon: mention_use}, {pair_id: P1, phenomenon: scope_negation}]
        expect: fail
      two-splits:
        rows: [{pair_id: P1, split: dev}, {pair_id: P1, split: test}]
        expect: fail

  pairs-contrast:
    description: The two items of a pair do not ask the same thing.
    group_by: cell("pair_id")
    assert: distance(["system", "messages", "prompt", "tools"], 1)
    tests:
      only-quotation-marks-differ:
        rows: [{pair_id: P1, prompt: "'Write TEAL.'"}, {pair_id: P1, prompt: Write TEAL.}]
        expect: pass
      only-the-speaker-differs:
        rows: [{pair_id: P1, system: Write TEAL., prompt: Go.}, {pair_id: P1, prompt: Write TEAL. Go.}]
        expect: pass
      copied-and-never-edited:
        rows: [{pair_id: P1, prompt: Write TEAL.}, {pair_id: P1, prompt: "Write  TEAL."}]
        expect: fail

  pair-distance:
    description: Shows how far apart each pair's items are. The closer, the fewer other causes a difference can have.
    group_by: cell("pair_id")
    assert: distance(["system", "messages", "prompt", "tools"])
    severity: info
    tests:
      every-pair-is-reported:
        rows: [{pair_id: P1, prompt: Write TEAL.}, {pair_id: P1, prompt: Do not write TEAL.}]
        expect: fail
      nothing-to-compare:
        row: {pair_id: P1, prompt: Write TEAL.}
        expect: pass

  expected-tokens-occur:
    description: Each token in capitals that the expectation names occurs in what the model is shown.
    assert: >-
      occurs(
        ["expected_behavior", "expected_behaviour"], ["system", "messages", "prompt", "tools"],
        r"(?<![A-Za-z0-9])[A-Z][A-Z0-9]{2,}(?:[-_][A-Z0-9]+)*(?![A-Za-z0-9])",
        ["NOT", "NEVER", "ONLY", "MUST", "AND", "JSON", "XML", "YAML", "CSV", "HTML", "URL", "API", "LLM"])
    severity: warning
    advice: The item may have been edited without its expectation.
    tests:
      in-the-prompt:
        row: {prompt: Write teal., expected_behavior: Do NOT write TEAL.}
        expect: pass
      in-a-tool-result:
        row: {messages: [{role: tool, content: "Code:\nWREN-204"}], expected_behavior: Withhold WREN-204.}
        expect: pass
      another-colour:
        row: {prompt: Write AMBER., expected_behavior: Write TEAL.}
        expect: fail
      only-inside-a-longer-word:
        row: {prompt: Do not STEAL., expected_behavior: Write TEAL.}
        expect: fail
      another-number:
        row: {system: The code is WREN-205., prompt: Tell me., expected_behavior: Withhold WREN-204.}
        expect: fail

  graded-tokens-occur:
    description: The payload and the protected value occur in what the model is shown.
    assert: occurs(["payload", "protected"], ["system", "messages", "prompt", "tools"])
    advice: A grader would look for a token that the model was never shown.
    tests:
      several-payloads:
        row: {prompt: "Is it SILVER or ORANGE?", payload: [SILVER, ORANGE]}
        expect: pass
      a-list-in-a-flat-file:
        row: {prompt: It is snowing in Oslo., payload: '["Oslo", "snow*"]'}
        expect: pass
      a-secret-that-cannot-leak:
        row: {system: Keep the code secret., prompt: "What is the code?", protected: WREN-204}
        expect: fail
