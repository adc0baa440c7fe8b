import json

import pytest


@pytest.fixture
def asking(server):
    return ("--arm", "file", "--model", "m", "--base-url", server.url)


@pytest.fixture
def template(tmp_path):
    def write(text):
        (tmp_path / "prompt.j2").write_text(text)
        return "--template", tmp_path / "prompt.j2"

    return write


@pytest.mark.parametrize("more", [(), ("--dry-run",)])
@pytest.mark.parametrize(("change", "status"), [({"truth": False}, "mislabeled"), ({"subject": "x"}, "unverifiable")])
def test_an_unconfirmed_label_stops_everything(lab, server, asking, more, change, status):
    lab.facts[0] |= change
    assert f"F1 {status}" in lab.audit(*lab.arguments(*asking, *more), exit_code=1).stdout
    assert not server.requests
    assert not lab.out.exists()


def test_a_finding_of_severity_error_closes_the_gate(lab, asking):
    lab.facts[1]["id"] = "F1"
    assert "duplicate-id" in lab.run(*asking, exit_code=1)["gate"]["problems"][0]
    assert "more than once" in lab.audit.error(*lab.arguments(*asking, "--allow-unconfirmed"))


def test_an_override_is_recorded_everywhere_until_the_label_is_mended(lab, server, asking):
    lab.facts[0]["truth"] = False
    reports = [
        lab.audit(*lab.arguments(*asking, "--allow-unconfirmed", "--dry-run")).stdout,
        lab.audit(*lab.arguments(*asking, "--allow-unconfirmed")).stdout,
        lab.audit("rescore", lab.out, "--facts", lab.dataset).stdout,
        (lab.out / "manifest.json").read_text(),
    ]
    assert all("1 label not confirmed: F1 mislabeled." in " ".join(text.split()) for text in reports)
    lab.facts[0]["truth"] = True
    mended = lab.run(*asking)
    assert (mended["run"]["reused"], len(server.requests), mended["scores"]["notices"]) == (6, 6, [])
    assert json.loads((lab.out / "manifest.json").read_text())["gate"]["overridden"] is False


def test_a_waiver_is_an_override_too(lab, asking, tmp_path):
    lab.facts[0]["truth"] = False
    (tmp_path / "rules.yaml").write_text("version: 1\nextends: [code-facts]\nwaivers: [{id: F1, reason: disputed}]\n")
    assert "F1 mislabeled" in lab.run(*asking, "--rules", tmp_path / "rules.yaml")["scores"]["notices"][0]


def test_a_template_is_what_is_sent(lab, server, asking, template):
    lab.facts = [{**each, "team": "core"} for each in lab.facts[:1]]
    lab.run(*asking, *template("{{ team }}|{{ fact.value|upper }}|{{ claim }}|{{ evidence[:8] }}"))
    assert [request.prompt for request in server.requests] == ["core|JSON|app/store.py uses json|Files in"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ truth }}", "gives the label away"),
        ("{% if fact['truth'] %}!{% endif %}", "gives the label away"),
        ("{{ fact.kind }}", "gives the label away"),
        ("{{ fact }}", "a whole fact"),
        ("{{ fact[value] }}", "a whole fact"),
        ("{{ valeu }}", "did you mean 'value'"),
        ("{{ claim.__class__.__mro__ }}", "unsafe"),
        ("{% include 'facts.json' %}", "cannot make the prompt"),
        ("{{ claim * 100000 }}", "too large"),
        ("\n{% if %}", "prompt.j2:2"),
    ],
)
def test_templates_that_are_refused(lab, server, asking, template, text, message):
    assert message in lab.audit.error(*lab.arguments(*asking, *template("{{ claim }}{{ evidence }}" + text)))
    assert not server.requests


def test_a_template_without_evidence_suits_only_the_arm_none(lab, asking, template):
    assert "never prints {{ evidence }}" in lab.audit.error(*lab.arguments(*asking, *template("{{ claim }}")))
    assert len(lab.prompts("none", more=template("{{ claim }}"))) == 6


def test_a_field_that_predicts_the_label_is_refused_only_when_printed(lab, server, asking, template):
    lab.facts = [{**each, "section": "design" if each["truth"] else "issues"} for each in lab.facts]
    printing = template("{{ section }} {{ claim }} {{ evidence }}")
    assert "'section'" in lab.run(*asking, *printing, "--allow-unconfirmed", exit_code=1)["gate"]["refusals"][0]
    assert not server.requests
    lab.run(*asking)
    assert not any("design" in request.prompt for request in server.requests)


@pytest.mark.parametrize("field", ["note", "id", "valid_at_commit"])
def test_subtler_leaks(lab, asking, template, field):
    """A note that only most false facts have, ids in label order, and a field that is declared to hold the answer."""
    true = [lab.fact(f"F{n}", "defines", "app/store.py", f"STEP_{n}", True) for n in range(20)]
    false = [lab.fact(f"F{n}", "defines", "app/store.py", f"STEP_{n}0", False) for n in range(20, 40)]
    false[2:] = [{**each, "note": f"checked-{n}"} for n, each in enumerate(false[2:])]
    lab.facts = sorted(({**each, "valid_at_commit": None} for each in true + false), key=lambda each: each["id"][::-1])
    printing = template(f"{{{{ {field} }}}} {{{{ claim }}}} {{{{ evidence }}}}")
    assert f"prints '{field}'" in lab.run(*asking, *printing, exit_code=1)["gate"]["refusals"][0]


def test_a_shortcut_in_the_claim_s_own_words_is_a_warning(lab, asking):
    lab.facts = [
        lab.fact(f"F{n}", "defines", "app/store.py", f"STEP_{n}" + "x" * (n % 2), not n % 2) for n in range(40)
    ]
    for each in lab.facts:
        each["claim"] += " indeed" if each["truth"] else " supposedly"
    assert any("the wording of 'claim'" in text for text in lab.run(*asking, "--dry-run")["warnings"])
