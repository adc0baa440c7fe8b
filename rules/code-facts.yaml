version: 1
description: The default. Facts with the fields relation, value and subject, and plain English claims about code.

dataset:
  answer_fields: [valid_at_commit, removed_at_commit, fate]

rules:
  uses:
    description: Executable code in the subject refers to the value.
    select: {relation: uses, value: {present: true}}
    truth: {uses: $value}
    tests:
      through-an-alias:
        files: {a.py: "import numpy as np\nzeros = np.zeros(3)"}
        fact: {relation: uses, subject: a.py, value: numpy}
        expect: "true"
        witness: a.py:2
      only-in-an-annotation:
        files: {a.py: "from pathlib import Path\ndef f(p: Path): ..."}
        fact: {relation: uses, subject: a.py, value: pathlib}
        expect: ambiguous
        reason: annotation-only
      only-in-a-comment:
        files: {a.py: "# threading would help"}
        fact: {relation: uses, subject: a.py, value: threading}
        expect: "false"
      no-such-file:
        files: {a.py: ""}
        fact: {relation: uses, subject: b.py, value: re}
        expect: unverifiable
      in-the-past:
        history: [{a.py: "import re\nre.compile('a')"}]
        files: {a.py: ""}
        fact: {relation: uses, subject: a.py, value: re, tense: past}
        expect: "true"
        reason: removed

  imports:
    description: An import statement in the subject names the value or a submodule of it.
    select: {relation: imports, value: {present: true}}
    truth: {imports: $value}
    tests:
      a-submodule:
        files: {a.py: import os.path}
        fact: {relation: imports, subject: a.py, value: os}
        expect: "true"
      a-longer-name:
        files: {a.py: import html5lib}
        fact: {relation: imports, subject: a.py, value: html}
        expect: "false"

  defines:
    description: The subject defines the value at module level, or as Class.member.
    select: {relation: defines, value: {present: true}}
    truth: {defines: $value}
    tests:
      a-method:
        files: {a.py: "class Store:\n    def save(self): ..."}
        fact: {relation: defines, subject: a.py, value: Store.save}
        expect: "true"
        witness: a.py:2
      an-import:
        files: {a.py: from b import f}
        fact: {relation: defines, subject: a.py, value: f}
        expect: "false"
      no-such-file:
        files: {a.py: ""}
        fact: {relation: defines, subject: b.py, value: f}
        expect: "false"

  calls:
    description: A call in the subject resolves to the value.
    select: {relation: calls, value: {present: true}}
    truth: {calls: $value}
    tests:
      from-one-function:
        files: {a.py: "from json import loads as parse\ndef main(s): return parse(s)"}
        fact: {relation: calls, subject: "a.py::main", value: json.loads}
        expect: "true"
      from-another-function:
        files: {a.py: "def helper(): ...\ndef other(): helper()\ndef main(): ..."}
        fact: {relation: calls, subject: "a.py::main", value: helper}
        expect: "false"

  depends-on:
    description: A chain of imports inside the repository leads from the subject to the value.
    select: {relation: [depends_on, depends on, depends-on], value: {present: true}}
    truth: {depends_on: $value}
    tests:
      two-steps:
        files: {a.py: import b, b.py: "\nimport c", c.py: ""}
        fact: {relation: depends_on, subject: a.py, value: c.py}
        expect: "true"
        witness: b.py:2
      the-other-way:
        files: {a.py: import b, b.py: ""}
        fact: {relation: depends_on, subject: b.py, value: a}
        expect: "false"

  contains:
    description: The value stands as a whole word in the subject, in any kind of file.
    select: {relation: contains, value: {present: true}}
    truth: {contains: $value}
    tests:
      in-prose:
        files: {README.md: Deployed with Terraform.}
        fact: {relation: contains, subject: README.md, value: Terraform}
        expect: "true"
      inside-a-word:
        files: {README.md: Deployed with Terraform.}
        fact: {relation: contains, subject: README.md, value: form}
        expect: "false"

  matches:
    description: The value is an ast-grep pattern that matches in the subject.
    select: {relation: matches, value: {present: true}}
    truth: {matches: $value}
    tests:
      in-javascript:
        files: {a.js: "console.log(1);"}
        fact: {relation: matches, subject: a.js, value: console.log($X)}
        expect: "true"
      in-a-comment:
        files: {a.js: "// console.log(1);"}
        fact: {relation: matches, subject: a.js, value: console.log($X)}
        expect: "false"

  exists:
    description: The value is a path in the tree.
    select: {relation: exists, value: {present: true}, subject: [null, ., /]}
    truth: {exists: $value}
    tests:
      a-file:
        files: {docs/a.md: ""}
        fact: {relation: exists, value: docs/a.md}
        expect: "true"
      no-file:
        files: {docs/a.md: ""}
        fact: {relation: exists, value: docs/b.md}
        expect: "false"

  exists-in-subject:
    description: The value is a path in the tree, or in the subject's folder.
    select: {relation: exists, value: {present: true}, subject: {present: true}}
    truth:
      any: [{exists: $value}, {exists: $subject/$value}]
    tests:
      under-the-subject:
        files: {docs/a.md: ""}
        fact: {relation: exists, subject: docs, value: a.md}
        expect: "true"
      only-the-subject:
        files: {docs/a.md: ""}
        fact: {relation: exists, subject: docs, value: b.md}
        expect: "false"

  subject-exists:
    description: With no value, the subject is a path in the tree.
    select: {relation: exists, subject: {present: true}}
    truth: {exists: $subject}
    tests:
      a-folder:
        files: {docs/a.md: ""}
        fact: {relation: exists, subject: docs}
        expect: "true"
      a-renamed-file:
        history: [{old.txt: some text}]
        files: {old.txt: null, new.txt: some text}
        fact: {relation: exists, subject: old.txt, tense: past}
        expect: "true"
        reason: file-renamed

  other-relation:
    description: Any other relation, such as one that a package adds.
    select: {relation: {present: true}, value: {present: true}}
    truth: {holds: {relation: $relation}}
    tests:
      unknown:
        files: {a.py: ""}
        fact: {relation: usess, subject: a.py, value: re}
        expect: unverifiable
        reason: unknown-relation

  # In the sentences below a name is either in backquotes or one word, so that prose is never taken for code.
  says-does:
    description: "`a/b.py` uses, imports, defines, calls, contains or depends on `x`."
    select:
      claim:
        matches: >-
          (?xi) \A (?:(?:the\ )?(?:file|module|package|folder|function|class)\ )? (?| `(?P<file>[^`]+)` | (?P<file>[^\s`]+) )
          \ (?:(?:currently|still|now)\ )? (?P<verb>uses|imports|defines|calls|contains|depends\ on)
          \ (?:(?:the|a)\ (?:module|package|function|class|constant|name|word)\ (?:(?:called|named)\ )?)?
          (?| `(?P<name>[^`]+)` | the\ `(?P<name>[^`]+)`\ (?:module|package|library|function|class)
            | (?P<name>(?!(?:nothing|something|anything|itself|it|code|text)\b)[^\s`"']+?) ) \.? \Z
    truth: {holds: {relation: $verb, value: $name, in: $file, abbreviated: true}}
    tests:
      with-backquotes:
        files: {a/b.py: "import re\nre.compile('a')"}
        fact: {claim: "`a/b.py` uses `re`"}
        expect: "true"
      without:
        files: {a/b.py: import os}
        fact: {claim: The file a/b.py imports re.}
        expect: "false"
      prose:
        fact: {claim: The parser uses a clever trick.}
        expect: unselected

  says-does-not:
    description: "`a/b.py` does not use, import, define, call or contain `x`."
    select:
      claim:
        matches: >-
          (?xi) \A (?:(?:the\ )?(?:file|module|package|folder|function|class)\ )? (?| `(?P<file>[^`]+)` | (?P<file>[^\s`]+) )
          \ does(?:\ not|n['’]t)\ (?P<verb>use|import|define|call|contain)
          \ (?| `(?P<name>[^`]+)` | (?P<name>(?!(?:anything|itself|it|code|text)\b)[^\s`"']+?) ) \.? \Z
    truth:
      not: {holds: {relation: "${verb}s", value: $name, in: $file, abbreviated: true}}
    tests:
      but-it-does:
        files: {a.py: import re}
        fact: {claim: "`a.py` does not import `re`."}
        expect: "false"
      unknown-stays-unknown:
        files: {a.py: ""}
        fact: {claim: "`b.py` does not use `re`."}
        expect: unverifiable

  says-did:
    description: "`a/b.py` used, imported, defined, called or contained `x`, at some commit."
    select:
      claim:
        matches: >-
          (?xi) \A (?:(?:the\ )?(?:file|module|package|folder|function|class)\ )? (?| `(?P<file>[^`]+)` | (?P<file>[^\s`]+) )
          \ (?:once\ )? (?| (?P<verb>use|define)d | (?P<verb>import|call|contain)ed )
          \ (?| `(?P<name>[^`]+)` | (?P<name>(?!(?:nothing|something|anything|itself|it|code|text)\b)[^\s`"']+?) )
          (?:\ at\ some\ point)? \.? \Z
    tense: past
    truth: {holds: {relation: "${verb}s", value: $name, in: $file, abbreviated: true}}
    tests:
      until-the-file-went:
        history: [{a.py: import re}]
        files: {a.py: null}
        fact: {claim: "`a.py` imported `re`."}
        expect: "true"
        reason: file-deleted
      never:
        files: {a.py: import os}
        fact: {claim: "`a.py` once used `re`."}
        expect: "false"

  says-is-done-in:
    description: "`f` is defined, used, imported, called or contained in `a/b.py`."
    select:
      claim:
        matches: >-
          (?xi) \A (?:(?:the\ )?(?:symbol|function|class|constant|method|module|name)\ )? (?| `(?P<name>[^`]+)` | (?P<name>(?!(?:nothing|something|it)\b)[^\s`"']+) )
          \ is\ (?:(?:currently|still|now)\ )? (?| (?P<verb>use|define)d | (?P<verb>import|call|contain)ed )
          \ (?:in|by)\ (?:(?:the\ )?(?:file|module)\ )? (?| `(?P<file>[^`]+)` | (?P<file>[^\s`]+?) ) \.? \Z
    truth: {holds: {relation: "${verb}s", value: $name, in: $file, abbreviated: true}}
    tests:
      a-function:
        files: {a/b.py: "def f(): ..."}
        fact: {claim: "`f` is defined in `a/b.py`"}
        expect: "true"
      an-import-is-no-definition:
        files: {a.py: from b import f}
        fact: {claim: f is defined in a.py.}
        expect: "false"
      a-path-without-its-folder:
        files: {src/a.py: "def f(): ..."}
        fact: {claim: f is defined in a.py.}
        expect: unverifiable
        reason: partial-path
      the-subject-spells-it-out:
        files: {src/a.py: "def f(): ..."}
        fact: {claim: f is defined in a.py., subject: src/a.py}
        expect: "true"

  says-was-done-in:
    description: "`f` was defined, used, imported, called or contained in `a/b.py`, at some commit."
    select:
      claim:
        matches: >-
          (?xi) \A (?:(?:the\ )?(?:symbol|function|class|constant|method|module|name)\ )? (?| `(?P<name>[^`]+)` | (?P<name>(?!(?:nothing|something|it)\b)[^\s`"']+) )
          \ was\ (?:once\ )? (?| (?P<verb>use|define)d | (?P<verb>import|call|contain)ed )
          \ (?:in|by)\ (?:(?:the\ )?(?:file|module)\ )? (?| `(?P<file>[^`]+)` | (?P<file>[^\s`]+?) ) (?:\ at\ some\ point)? \.? \Z
    tense: past
    truth: {holds: {relation: "${verb}s", value: $name, in: $file, abbreviated: true}}
    tests:
      moved-away:
        history: [{a.py: "def f(): ..."}]
        files: {a.py: "", b.py: "def f(): ..."}
        fact: {claim: "`f` was defined in `a.py`."}
        expect: "true"
        reason: symbol-moved
      only-elsewhere:
        files: {a.py: "", b.py: "def f(): ..."}
        fact: {claim: "`f` was defined in `a.py`."}
        expect: "false"

  says-exists:
    description: "`a/b.py` exists."
    select:
      claim:
        matches: (?i)\A(?:(?:the )?(?:file|folder|directory|path) `?(?P<path>[^`\s]+)`?|`?(?P<path>[^`\s]*/[^`\s]*|[^`\s]+\.(?:py|md|txt|toml|cfg|json|ya?ml))`?) exists\.?\Z
    truth: {exists: $path}
    tests:
      a-path:
        files: {a/b.py: ""}
        fact: {claim: "`a/b.py` exists."}
        expect: "true"
      no-path:
        fact: {claim: Redis exists.}
        expect: unselected

  says-subject-does:
    description: A sentence such as "The parser uses re", where the `subject` field says which files the parser is.
    select:
      subject: {present: true}
      claim:
        matches: >-
          (?xi) \A (?!.*\b(?:not|never|no|none|nothing|only|neither|every|each|all|that|which|if|and|or|rarely)\b.*\ \S+\ \S+\Z) [^,;:]+?
          \ (?P<verb>uses|imports|defines|calls|contains|depends\ on)
          \ (?| `(?P<name>[^`]+)` | (?P<name>(?!(?:nothing|something|anything|itself|it|code|text)\b)[^\s`"']+?) ) \.? \Z
    truth: {holds: {relation: $verb, value: $name}}
    tests:
      through-the-subject-map:
        files: {src/parse.py: "import re\nre.compile('a')"}
        subjects: {parser: src/parse.py}
        fact: {claim: The query parser uses re., subject: parser}
        expect: "true"
      a-denial:
        fact: {claim: The query parser no longer uses re., subject: parser}
        expect: unselected

  valid-at-commit-late:
    description: The fact holds at valid_at_commit, not just before it.
    select: {valid_at_commit: {present: true}}
    assert:
      any:
        - at: {rev: $valid_at_commit}
        - not: {at: {rev: $valid_at_commit^}}
    severity: warning
    message: valid_at_commit is one commit late. It names the commit that ended the fact; the fact holds at its parent
    tests:
      names-the-removal:
        history: [{a.py: "def f(): ..."}]
        files: {a.py: ""}
        fact: {relation: defines, subject: a.py, value: f, valid_at_commit: HEAD}
        expect: fail
      names-its-parent:
        history: [{a.py: "def f(): ..."}]
        files: {a.py: ""}
        fact: {relation: defines, subject: a.py, value: f, valid_at_commit: HEAD^}
        expect: pass

  valid-at-commit-wrong:
    description: The fact holds at valid_at_commit, or at least at its parent.
    select: {valid_at_commit: {present: true}}
    assert:
      any:
        - at: {rev: $valid_at_commit}
        - at: {rev: $valid_at_commit^}
    severity: warning
    message: the fact holds neither at valid_at_commit nor at its parent
    tests:
      long-gone:
        history: [{a.py: "def f(): ..."}, {a.py: ""}]
        files: {b.py: ""}
        fact: {relation: defines, subject: a.py, value: f, valid_at_commit: HEAD, tense: past}
        expect: fail
      still-there:
        files: {a.py: "def f(): ..."}
        fact: {relation: defines, subject: a.py, value: f, valid_at_commit: HEAD}
        expect: pass

  removed-at-commit-wrong:
    description: The fact no longer holds at removed_at_commit.
    select: {removed_at_commit: {present: true}}
    assert:
      not: {at: {rev: $removed_at_commit}}
    severity: warning
    message: the fact still holds at removed_at_commit
    tests:
      too-early:
        history: [{a.py: "def f(): ..."}]
        files: {a.py: ""}
        fact: {relation: defines, subject: a.py, value: f, removed_at_commit: HEAD^}
        expect: fail
      right:
        history: [{a.py: "def f(): ..."}]
        files: {a.py: ""}
        fact: {relation: defines, subject: a.py, value: f, removed_at_commit: HEAD}
        expect: pass
