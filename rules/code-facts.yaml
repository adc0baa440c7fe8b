version: 2
description: Claims about code, in plain English or as the fields relation, value and subject.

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

  # Plain English. Each phrase is also read negated, in the past, with lists, and joined to others: see docs/relations.md
  says-subject-does:
    description: A sentence such as "The parser uses re", where the `subject` field says which files the parser is.
    select: {subject: {present: true}}
    says:
      - "{words: prose} {verb: uses|imports|defines|calls|contains|depends on} {value}"
    truth: {holds: {relation: $verb, value: $value}}
    occurrence: true
    tests:
      through-the-subject-map:
        files: {src/parse.py: "import re\nre.compile('a')"}
        subjects: {parser: src/parse.py}
        fact: {claim: The query parser uses re., subject: parser}
        expect: "true"
      a-doubt:
        fact: {claim: Nobody knows if the query parser uses re., subject: parser}
        expect: unselected

  says-holds-a-path:
    description: "`docs/` contains `a.md`: a file in a folder, or the text of its name."
    says:
      - "{subject: path} (contains|has|includes) {value: path}"
    truth:
      any: [{exists: "**/$subject/**/$value"}, {contains: $value}]
    reported_as: {plain: says-does}
    tests:
      in-a-subfolder:
        files: {docs/api/a.md: ""}
        fact: {claim: "`docs/` contains `a.md`."}
        expect: "true"

  says-holds-a-module:
    description: "`shop` has a `cart` module: proved by its file, and disproved by nothing."
    says:
      - "{subject} (contains|has|includes) {value: module}"
    truth:
      any:
        - exists: "**/$subject/$value"
        - exists: "**/$subject/$value.*"
        - unknown: no file or folder in $subject is named $value
    tests:
      by-its-file:
        files: {src/shop/cart.py: ""}
        fact: {claim: "`shop` has a `cart` module."}
        expect: "true"

  says-defines:
    description: "`a/b.py` defines `f`, or `Cart` has a method `total`."
    says:
      - "{subject} (defines|declares) {value: definition}"
      - "{subject} (has|contains|includes|implements) {value: member}"
      - "{subject} contains the definition of {value: definition}"
      - "the definition of {value: definition} (is|is located|is found|lives) in {subject: place}"
      - "{value: definition} is a (member|field|attribute|variant) of {subject}"
      - "there is {value: member} in {subject}"
    truth: {defines: {name: $value, kind: $value_kind}}
    occurrence: true
    reported_as: {plain: says-does, negated: says-does-not, past: says-did}
    tests:
      a-method:
        files: {a.py: "class Cart:\n    def total(self): ..."}
        fact: {claim: "The `Cart` class has a method called `total()`."}
        expect: "true"
      two-names:
        files: {a.py: "def f(): ..."}
        fact: {claim: "`a.py` defines the functions `f` and `g`."}
        expect: "false"
      a-plain-noun:
        files: {errors.py: "class Late(Exception): ..."}
        fact: {claim: "`errors.py` defines failures"}
        expect: unverifiable

  says-provides:
    description: "`a/b.py` provides the function `f`, which it may only pass on."
    says:
      - "{subject} (provides|exposes|offers) {value: member}"
    truth:
      any:
        - defines: {name: $value, kind: $value_kind}
        - all: [{contains: $value}, {unknown: "$value is named there, but not defined there"}]
    occurrence: true
    reported_as: {plain: says-does, negated: says-does-not, past: says-did}
    tests:
      passed-on:
        files: {a.py: from b import f}
        fact: {claim: "`a.py` exposes the `f` function."}
        expect: unverifiable

  says-needs-a-version:
    description: The project requires Python 3.10, or uses version 4 of `clap`.
    says:
      - "{subject: publisher} {sense: requires=lowest|needs=lowest|supports=supported|runs on=supported|works with=supported|builds with=supported|is compatible with=supported} [at least] {name: versioned} {version: version}"
      - "{subject: publisher} {sense: uses=used|depends on=used|relies on=used|targets=lowest|specifies=lowest|declares=lowest} {name: versioned} {version: version}"
      - "{subject: publisher} is (built with|built on|written in|compiled with|compiled for|based on) {name: versioned} {version: version} {sense: =used}"
      - "{subject: publisher} {sense: requires=lowest|needs=lowest|uses=used|depends on=used} {version: version} of {name: versioned}"
      - "{subject: publisher} pins {name: versioned} (to|at) {version: version} {sense: =lowest}"
      - "{name: versioned} is pinned (to|at) {version: version} {sense: =lowest}"
      - "the (minimum|lowest|oldest) [supported|required] {name: versioned} version is {version: version} {sense: =lowest}"
      - "the (minimum|lowest|oldest) [supported|required] version of {name: versioned} is {version: version} {sense: =lowest}"
      - "the (minimum|lowest|oldest) [supported|required] {name: versioned} version (of|for|in) {subject: publisher} is {version: version} {sense: =lowest}"
      - "{subject: publisher} 's minimum [supported|required] {name: versioned} version is {version: version} {sense: =lowest}"
      - "{subject: publisher} has a minimum [supported|required] {name: versioned} version of {version: version} {sense: =lowest}"
      - "the {name: msrv=Rust} is {version: version} {sense: =lowest}"
      - "{name: versioned} {version: version} is (required|needed) {sense: =lowest}"
      - "the (test|test suite) (uses|runs on|runs with) {name: versioned} {version: version} {sense: =used}"
    truth: {requires_version: {name: $name $version, kind: $sense}}
    tests:
      a-note:
        files: {go.mod: "module shop\ngo 1.25"}
        fact: {claim: Go 1.24+}
        expect: "false"
        witness: go.mod:2
      a-package:
        files: {Cargo.toml: "[dependencies]\nclap = '4.5'"}
        fact: {claim: The crate uses version 4 of `clap`.}
        expect: "true"

  says-has-no-dependencies:
    description: The project has no runtime dependencies.
    says:
      - "{subject: publisher} (has|declares|requires|needs) (no|zero) [required|mandatory] [runtime|external|third-party|production] [runtime] dependencies"
      - "{subject: publisher} is (dependency-free|free of dependencies)"
      - "{subject: publisher} (uses|depends on|relies on) only the standard library"
    truth: {not: {declares: dependencies}}
    tests:
      only-for-development:
        files: {package.json: '{"devDependencies": {"xo": "1"}}'}
        fact: {claim: The package has no runtime dependencies.}
        expect: "true"

  says-has-dependencies:
    description: The project does not depend on any third-party packages.
    says:
      - "{subject: publisher} (depends on|relies on|has|requires|needs|uses) any (third-party|external|runtime) (packages|dependencies|libraries|modules|crates) [at runtime|at run time]"
      - "{subject: publisher} (has|requires|needs) any dependencies [at runtime|at run time]"
    truth: {declares: dependencies}
    tests:
      denied:
        files: {package.json: '{"dependencies": {"ky": "1"}}'}
        fact: {claim: The library does not have any dependencies.}
        expect: "false"

  says-is-needed-as:
    description: "`click` is an optional dependency, or one for development."
    says:
      - "{value: package} is [only|listed as|declared as|used as|only used as] a {need: optional|dev=development|development|test=development|test-only=development|test-scoped=development|peer} dependency"
      - "{value: package} is [only|listed as|declared as|used as|only used as] a {need: optional|dev=development|development|test=development|test-only=development|test-scoped=development|peer} dependency (of|in) {subject: publisher}"
      - "{value: package} is a {need: runtime=required|required|direct=required|production=required} dependency"
      - "{subject: publisher} (lists|declares|includes|has|uses) {value: package} as a {need: optional|dev=development|development|test=development|peer} dependency"
      - "{subject: publisher} has a {need: optional|dev=development|development|peer} dependency on {value: package}"
    truth: {declares: $need=$value}
    tests:
      needed-at-run-time:
        files: {package.json: '{"dependencies": {"ky": "1"}}'}
        fact: {claim: "`ky` is a dev dependency."}
        expect: "false"

  says-extra-installs:
    description: The `postgres` extra installs `psycopg`.
    says:
      - "the {extra: word} extra (installs|requires|adds|includes|pulls in|depends on) {value: package}"
      - "{value: package} is (installed|provided|pulled in|needed|required) (by|with|via|through|for) the {extra: word} extra"
    truth: {declares: {name: extra $extra=$value, in: $scope}}
    tests:
      in-another-extra:
        files: {pyproject.toml: "[project.optional-dependencies]\npg = ['psycopg']\nweb = ['flask']"}
        fact: {claim: The `pg` extra installs `flask`.}
        expect: "false"

  says-manifest-states:
    description: The project has a `redis` extra, a `lint` script, a licence, a version or an edition.
    says:
      - "{subject: publisher} (has|provides|offers|defines|declares) a [optional] {value: word} {key: extra|feature flag=feature|cargo feature=feature|npm script=script|console script=script}"
      - "{subject: publisher} (has|provides|offers|defines|declares) a [optional] {key: extra|feature flag=feature|cargo feature=feature|npm script=script|console script=script} (named|called) {value: word}"
      - "{subject: publisher} (has|provides|offers|defines|declares) a {value: code} {key: script|feature}"
      - "{subject: publisher} 's (license|licence) is {value: title} {key: =license}"
      - "there is a {value: word} {key: extra|feature flag=feature|cargo feature=feature|npm script=script}"
      - "the {value: word} {key: extra=extra} exists"
      - "{subject: publisher} is (licensed|released|distributed|published) under the {value: title} [license|licence] {key: =license}"
      - "{subject: publisher} is {value: word} licensed {key: =license}"
      - "{subject: publisher} (uses|has) the {value: title} {key: license|licence=license}"
      - "{subject: publisher} (uses|targets) [the|rust|the rust] {value: version} {key: edition=edition}"
      - "{subject: publisher} (uses|targets) [rust] {key: edition=edition} {value: version}"
      - "{subject: publisher} is at {value: version} {key: =version}"
      - "the [current] {key: version=version} of {subject: publisher} is {value: version}"
      - "the (module|go module) {key: path=name|name} is {value: word}"
    truth: {declares: $key=$value}
    tests:
      an-extra-that-is-gone:
        files: {pyproject.toml: "[project.optional-dependencies]\npg = ['psycopg']"}
        fact: {claim: The project has a `redis` extra.}
        expect: "false"
      a-licence:
        files: {package.json: '{"license": "MIT"}'}
        fact: {claim: The package is released under the MIT license.}
        expect: "true"

  says-depends-on-a-package:
    description: The project, or its manifest, depends on a package.
    says:
      - "{subject: project} (depends on|relies on|requires|has a dependency on|has a runtime dependency on) {value: package} [at runtime|at run time]"
      - "{value: package} is a [runtime|required|direct] dependency of {subject: project}"
    truth:
      any:
        - requires: $value
        - all: [{imports: $value}, {unknown: "$value is imported somewhere, but is no declared dependency"}]
    tests:
      declared:
        files: {requirements.txt: httpx>=0.27, a.py: ""}
        fact: {claim: The project depends on httpx.}
        expect: "true"
      only-imported:
        files: {requirements.txt: httpx>=0.27, a.py: import csv}
        fact: {claim: The project depends on `csv`.}
        expect: unverifiable

  says-requires:
    description: A manifest declares a package as a dependency.
    says:
      - "{subject: package} requires {value: package}"
      - "{subject: manifest} (requires|depends on|lists|declares) {value: package}"
      - "{subject} (lists|declares|includes|specifies) {value: package} as a [runtime|required] dependency"
      - "{subject} (declares|has) a dependency on {value: package}"
      - "{value: package} is [listed as|declared as] a [runtime|required] dependency in {subject: place}"
    truth: {requires: $value}
    tests:
      not-listed:
        files: {requirements.txt: httpx>=0.27}
        fact: {claim: "`requirements.txt` lists `numpy` as a dependency."}
        expect: "false"

  says-package-depends-on:
    description: A package of the repository depends on another, by its manifest or by its imports.
    says:
      - "{subject: distribution} depends on {value: package}"
    truth:
      any: [{requires: $value}, {depends_on: $value}]
    reported_as: {plain: says-does}
    tests:
      by-its-manifest:
        files: {web/requirements.txt: httpx, web/a.py: ""}
        fact: {claim: The `web` package depends on `httpx`.}
        expect: "true"

  says-exports:
    description: "`index.ts` exports `parse`, or has it as its default export."
    says:
      - "{subject} (exports|re-exports) {value: definition}"
      - "{value: definition} is (exported|re-exported) (from|by) {subject}"
      - "{value: definition} is the {sort: default=default} export (of|in) {subject}"
      - "{subject} exports {value: definition} (as|by) the {sort: default=default} [export]"
      - "the {sort: default=default} export of {subject} is {value: definition}"
    truth: {exports: {name: $value, kind: $sort}}
    tests:
      only-defined:
        files: {a.ts: "const limit = 1;\nexport function parse() {}"}
        fact: {claim: "`a.ts` exports `parse` but not `limit`."}
        expect: "true"

  says-reads-the-environment:
    description: "`settings.py` reads the `PORT` environment variable."
    says:
      - "{subject} (reads|checks|uses|respects|honors|honours|consults|looks at) the {value: word} environment variable"
      - "{subject} (reads|checks|uses|respects|honors|honours|consults|looks at) the environment variable {value: word}"
      - "{subject} reads {value: word} from the environment"
      - "{subject} (reads|takes|gets|loads) {what: topic} from the {value: word} environment variable"
      - "the {value: word} environment variable is (read|checked) (by|in) {subject}"
    truth: {reads_env: $value}
    occurrence: true
    tests:
      through-a-constant:
        files: {a.go: "package a\nconst key = \"PORT\"\nvar port = os.Getenv(key)"}
        fact: {claim: "`a.go` reads the `PORT` environment variable."}
        expect: "true"
        witness: a.go:3

  says-a-part-uses:
    description: The tests use pytest.
    says:
      - "the {part: test|test suite=test|unit test=test|documentation|doc=documentation|ci|cli|build} (uses|relies on|runs on|runs with) {value: tool}"
      - "the {part: test|test suite=test|cli|command-line interface=cli} is (built|written|implemented) (with|on|using) {value: tool}"
    truth: {serves: {name: "$value: $part", in: $scope}}
    occurrence: true
    tests:
      never-named:
        files: {test_a.py: import unittest}
        fact: {claim: The tests use `hypothesis`.}
        expect: "false"

  says-is-built-on:
    description: The project is written in Go, or `Store` is backed by Redis.
    says:
      - "{subject} is {how: written=written|implemented=written} in {value: technology}"
      - "{subject: project} is a [pure] {value: technology} {how: project=written|library=written|package=written|module=written|crate=written|application=written|app=written|program=written}"
      - "{subject} is {how: built=builds|implemented=implemented} (with|on|on top of|upon|using) {value: tool}"
      - "{subject} is {how: backed=backed|powered=powered} by {value: tool}"
      - "{subject} (relies on|builds on|leverages|utilizes|utilises|employs) {value: tool} {how: =uses}"
    truth: {serves: "$value: $how"}
    occurrence: true
    tests:
      a-library:
        files: {a.py: "import heapq\nheapq.heapify([])"}
        fact: {claim: "`a.py` relies on `heapq`."}
        expect: "true"

  says-wraps:
    description: "`Cache` wraps or delegates to something, which shows at least that it uses it."
    says:
      - "{subject} {verb: wraps|delegates to|accesses} {value: code}"
      - "{subject} {verb: wraps=wraps} {value: technology}"
      - "{subject} is a [thin] {verb: wrapper=wraps} (around|for|over) {value: code}"
    truth:
      any:
        - serves: "$value: $verb"
        - all: [{contains: $value}, {unknown: "$value is named there, but no check shows that it is used so"}]
    occurrence: true
    tests:
      by-a-call:
        files: {a.py: "def g(): ...\ndef f(): return g()"}
        fact: {claim: "`f` delegates to `g`."}
        expect: "true"

  says-reads:
    description: "`main` reads `PORT`, from the environment or as a name of the code."
    says:
      - "{subject} reads {value: code}"
    truth:
      any:
        - reads_env: $value
        - serves: "$value: reads"
        - all: [{contains: $value}, {unknown: "$value is named there, but no check shows that it is read"}]
    occurrence: true
    tests:
      a-constant:
        files: {a.py: "LIMIT = 3\ndef f(): return LIMIT"}
        fact: {claim: "`f` reads `LIMIT`."}
        expect: "true"

  says-instantiates:
    description: "`main` instantiates `Cart`."
    says:
      - "{subject} (instantiates|constructs|creates an instance of) {value: code}"
    truth:
      any:
        - calls: $value
        - all: [{contains: $value}, {unknown: "$value is named there, but no call of it is"}]
    occurrence: true
    tests:
      by-a-call:
        files: {a.py: "class Cart: ...\ndef main(): Cart()"}
        fact: {claim: "`main` instantiates a `Cart`."}
        expect: "true"

  says-catches:
    description: "`load` catches `KeyError`. It may also do so by catching a base of it."
    says:
      - "{subject} catches {value: code}"
    truth:
      any:
        - contains: {regex: "(?m)^[ \\t}]*(?:except|catch)\\b[^#/\\n]*\\b$value\\b"}
        - all: [{contains: {regex: "\\b(?:except|catch|suppress|recover|Err|err)\\b"}}, {unknown: "no handler names $value"}]
    occurrence: true
    tests:
      by-name:
        files: {a.py: "def load():\n    try: ...\n    except (KeyError, OSError): ..."}
        fact: {claim: "`load` catches `OSError`."}
        expect: "true"

  says-does:
    description: "`a/b.py` uses, imports, defines, calls, contains or depends on `x`."
    says:
      - "{subject} {verb: uses|imports|calls|contains|depends on} {value}"
      - "{subject} {verb: makes use of=uses|references=uses|invokes=calls|makes a call to=calls} {value}"
    truth: {holds: {relation: $verb, value: $value}}
    occurrence: true
    reported_as: {negated: says-does-not, past: says-did}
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
      negated:
        files: {a.py: import re}
        fact: {claim: "`a.py` does not import `re`."}
        expect: "false"
      until-the-file-went:
        history: [{a.py: import re}]
        files: {a.py: null}
        fact: {claim: "`a.py` imported `re`."}
        expect: "true"
        reason: file-deleted
      a-purpose-is-not-checked:
        files: {a.py: "import hmac\nhmac.new(b'')"}
        fact: {claim: "`a.py` uses `hmac` to sign cookies."}
        expect: unverifiable
        reason: partly-understood

  says-imports-from:
    description: "`a/b.py` imports `quote` from `urllib.parse`."
    says:
      - "{subject} imports {value} from {module: package}"
      - "{value} is imported from {module: package} (in|by|into) {subject}"
    truth:
      all: [{imports: $module}, {imports: $module.$value}]
    occurrence: true
    tests:
      another-module:
        files: {a.py: from shlex import quote}
        fact: {claim: "`a.py` imports `quote` from `urllib.parse`."}
        expect: "false"

  says-is-done-in:
    description: "`f` is used, imported, called or contained in `a/b.py`."
    says:
      - "{value} is {verb: used=uses|imported=imports|called=calls|contained=contains} (in|by|inside|within) {subject}"
      - "{value} is {verb: called=calls|invoked=calls} (by|from|from within) {subject}"
    truth: {holds: {relation: $verb, value: $value}}
    occurrence: true
    reported_as: {past: says-was-done-in}
    tests:
      by-a-function:
        files: {a.py: "def f(): ...\ndef g(): f()"}
        fact: {claim: "`f` is called by `a.py::g`."}
        expect: "true"

  says-is-defined-in:
    description: "`f` is defined in `a/b.py`."
    says:
      - "{value: definition} is (defined|declared) (in|by|on|inside|within) {subject}"
      - "{value: definition} is implemented in {subject: place}"
    truth: {defines: {name: $value, kind: $value_kind}}
    occurrence: true
    reported_as: {plain: says-is-done-in, past: says-was-done-in}
    tests:
      an-import-is-no-definition:
        files: {a.py: from b import f}
        fact: {claim: f is defined in a.py.}
        expect: "false"
      the-subject-spells-it-out:
        files: {src/a.py: "def f(): ...", tests/a.py: ""}
        fact: {claim: f is defined in a.py., subject: src/a.py}
        expect: "true"
      moved-away:
        history: [{a.py: "def f(): ..."}]
        files: {a.py: "", b.py: "def f(): ..."}
        fact: {claim: "`f` was defined in `a.py`."}
        expect: "true"
        reason: symbol-moved

  says-exists:
    description: "`a/b.py` exists."
    says:
      - "{path: path} exists [in the repository|in the project]"
      - "there is {path: path} [in the repository|in the project]"
      - "{project: project} (has|contains|includes) {path: path}"
    truth: {exists: $path}
    tests:
      a-path:
        files: {a/b.py: ""}
        fact: {claim: "`a/b.py` exists."}
        expect: "true"
      no-path:
        fact: {claim: Redis exists.}
        expect: unselected

  says-lies-in:
    description: "`b.py` is in `a/`."
    says:
      - "{path: path} (is|is located|is found|lives) (in|under) {folder: path}"
    truth:
      any: [{exists: "**/$folder/**/$path"}, {contains: {text: $path, in: $folder}}]
    tests:
      elsewhere:
        files: {a/b.py: "", c/d.py: ""}
        fact: {claim: "`d.py` is located in the `a` directory."}
        expect: "false"

  says-lives-in:
    description: "`Cart` lives in `shop/cart.py`. Where it is only named, readers differ."
    says:
      - "{value: definition} (is|is located|is found|lives|resides) in {subject: place}"
      - "{value: definition} (belongs to|is part of) {subject: place}"
    truth:
      any:
        - defines: {name: $value, kind: $value_kind}
        - all: [{contains: $value}, {unknown: "$value is named there, but not defined there"}]
    tests:
      only-imported:
        files: {a.py: from b import Cart}
        fact: {claim: "`Cart` is in `a.py`."}
        expect: unverifiable

  says-is-a-kind-in:
    description: "`Cart` is a class defined in `shop/cart.py`."
    says:
      - "{value: definition} is a {sort: kind} [that is] (defined|declared) in {subject}"
      - "{value: definition} is a {sort: kind} of {subject}"
      - "{value: definition} is (defined|declared) as a {sort: kind} in {subject}"
      - "{subject} (defines|declares|exposes|implements) {value: definition} as a {sort: kind}"
    truth: {defines: {name: $value, kind: $sort}}
    tests:
      another-kind:
        files: {a.py: "def Cart(): ..."}
        fact: {claim: "`Cart` is a class defined in `a.py`."}
        expect: "false"

  says-has-modifier:
    description: "`Cart.total` is private, static or abstract."
    says:
      - "{subject: symbol} is [declared|declared as|marked|marked as] {value: modifier}"
    truth: {has_modifier: $value}
    tests:
      by-its-keyword:
        files: {Cart.java: "class Cart {\n  private static int total() { return 0; }\n}"}
        fact: {claim: "`Cart.total` is static but not public."}
        expect: "true"

  says-is-a:
    description: "`Cart` is a class, a function, a property, an enum or another kind of definition."
    says:
      - "{subject: symbol} is a {sort: kind}"
    truth:
      any:
        - defines: {name: $subject_name, in: $subject_place, kind: $sort}
        - all:
            - not: {defines: {name: $subject_name, in: $subject_place}}
            - unknown: no definition of $subject_name was found
    tests:
      a-property:
        files: {a.py: "class Cart:\n    @property\n    def total(self): ..."}
        fact: {claim: "`Cart.total` is a property."}
        expect: "true"
      from-another-library:
        files: {a.py: from pathlib import Path}
        fact: {claim: "`Path` is a class."}
        expect: unverifiable

  says-inherits:
    description: "`GiftCart` is a subclass of `Cart`."
    says:
      - "{subject: symbol} (inherits|derives|descends) from {value: base}"
      - "{subject: symbol} (inherits|extends|subclasses|embeds|derives) {value: base}"
      - "{subject: symbol} is a (subclass|child class|subtype|descendant) of {value: base}"
      - "{subject: symbol} is (derived|descended) from {value: base}"
      - "{value: base} is a (base class|superclass|parent class|ancestor) of {subject: symbol}"
      - "{value: base} is (extended|subclassed|inherited|embedded) by {subject: symbol}"
    truth: {inherits: $value}
    tests:
      through-another-class:
        files: {a.py: "class A: ...\nclass B(A): ...\nclass C(B): ..."}
        fact: {claim: C is a subclass of A.}
        expect: "true"

  says-inherits-from-a-package:
    description: "`Queue` extends `EventEmitter` from `events`."
    says:
      - "{subject: symbol} (extends|subclasses|implements|inherits from) {value: base} from {module: package}"
    truth:
      all:
        - inherits: $value
        - any: [{inherits: $module.$value}, {unknown: no import shows that it is from $module}]
    tests:
      by-its-import:
        files: {a.py: "from enum import Enum\nclass Color(Enum): ..."}
        fact: {claim: "`Color` extends `Enum` from `enum`."}
        expect: "true"

  says-implements:
    description: "`Cart` implements an interface, or a member."
    says:
      - "{subject} (implements|satisfies|conforms to) {value: interface}"
      - "{subject: symbol} is an implementation of {value: interface}"
      - "{value: interface} is implemented by {subject: symbol}"
    truth:
      any: [{inherits: {name: $value, kind: interface}}, {defines: $value}]
    tests:
      a-member:
        files: {a.py: "class Cart:\n    def __len__(self): ..."}
        fact: {claim: "`Cart` implements `__len__`."}
        expect: "true"

  says-overrides:
    description: "`GiftCart` overrides `total`: disproved when it has no such member, and proved by nothing."
    says:
      - "{subject: symbol} overrides {value: definition}"
    truth:
      all: [{defines: $value}, {unknown: "$subject defines $value, but no check asks whether a base does too"}]
    tests:
      no-such-member:
        files: {a.py: "class Cart: ..."}
        fact: {claim: "`Cart` overrides `total`."}
        expect: "false"

  says-is-decorated:
    description: "`total` is decorated with `cache`."
    says:
      - "{subject: symbol} is (decorated|annotated|marked) (with|by) {value}"
      - "{subject: symbol} has a {value: identifier} (decorator|annotation)"
      - "{value} is applied to {subject: symbol}"
    truth: {decorated_by: $value}
    tests:
      with-its-sign:
        files: {a.py: "from typing import final\n@final\nclass Cart: ..."}
        fact: {claim: "`Cart` is decorated with `@final`."}
        expect: "true"

  says-is-bound:
    description: "`Cart.empty` is a class method, or a context manager."
    says:
      - "{subject: symbol} is a {sort: classmethod|class method=classmethod|staticmethod|context manager=contextmanager}"
    truth:
      any:
        - decorated_by: $sort
        - unknown: no decorator makes it a $sort, but the language or an assignment may
    tests:
      by-its-decorator:
        files: {a.py: "class Cart:\n    @classmethod\n    def empty(cls): ..."}
        fact: {claim: "`Cart.empty` is a class method."}
        expect: "true"

  says-is-deprecated:
    description: "`parse` is deprecated: proved by a mark, and disproved by nothing."
    says:
      - "{subject: symbol} is [marked|marked as] deprecated"
    truth:
      any:
        - decorated_by: deprecated
        - decorated_by: Deprecated
        - unknown: no decorator or annotation marks it, but a warning or its documentation may
    tests:
      by-a-decorator:
        files: {a.py: "from warnings import deprecated\n@deprecated('old')\ndef parse(): ..."}
        fact: {claim: "`parse` is deprecated."}
        expect: "true"

  says-has-default:
    description: The `timeout` parameter of `get` defaults to 30.
    says:
      - "{name: parameter} (of|in|to|for) {subject: callable} (defaults to|has a default of|has a default value of) {value: expression}"
      - "{name: parameter} (of|in|to|for) {subject: callable} (is|is set to) {value: expression} by default"
      - "{subject: callable} (has|uses) a default [value] of {value: expression} for {name: parameter}"
      - "{subject: callable} 's {name: parameter} (defaults to|has a default of|has a default value of) {value: expression}"
      - "the default [value] (of|for) {name: parameter} (of|in|to|for) {subject: callable} is {value: expression}"
      - "{subject: callable} (has|takes|accepts) {name: parameter} [,] (that defaults to|which defaults to|defaulting to|with a default of|with a default value of) {value: expression}"
    truth: {has_default: $name=$value}
    tests:
      another-value:
        files: {a.py: "def get(url, timeout=30): ..."}
        fact: {claim: The `timeout` parameter of `get` defaults to 60.}
        expect: "false"

  says-defaults-to:
    description: In `get`, `timeout` defaults to 30. It may be a parameter, an option, an attribute or a constant.
    says:
      - "{name: identifier} (of|in) {subject: callable} defaults to {value: expression}"
      - "{name: identifier} (of|in) {subject: callable} is {value: expression} by default"
      - "the default [value of|value for|for] {name: identifier} (of|in|for) {subject: callable} is {value: expression}"
      - "{subject: callable} (has|uses) a default {name: identifier} [value] of {value: expression}"
      - "{subject: callable} (has|uses) a default [value] of {value: expression} for {name: identifier}"
    truth: {has_setting: $name=$value}
    tests:
      with-the-place-first:
        files: {a.py: "def get(url, timeout=30): ..."}
        fact: {claim: "In `get`, `timeout` defaults to 30."}
        expect: "true"

  says-how-many:
    description: "`get` takes two arguments, or `Color` has three variants."
    says:
      - "{subject: symbol} (has|takes|accepts) {number: count} {things: parameter|argument=parameter}"
      - "{subject: symbol} (has|defines|declares) {number: count} {things: variant|field|member=variant|value=variant}"
    truth: {has_count: $things=$number}
    tests:
      beside-the-receiver:
        files: {a.py: "class Cart:\n    def total(self): ..."}
        fact: {claim: "`Cart.total` takes no arguments."}
        expect: "true"

  says-takes-one:
    description: "`get` takes a single argument, `url`."
    says:
      - "{subject: symbol} (has|takes|accepts) (a single|one) (parameter|argument) (,|named|called) {value: identifier}"
    truth:
      all: [{has_count: parameter=1}, {has_parameter: $value}]
    tests:
      by-another-name:
        files: {a.py: "def get(address): ..."}
        fact: {claim: "`get` takes a single argument, `url`."}
        expect: "false"

  says-takes-a-type:
    description: "`get` accepts a `Request`: proved by a parameter's declared type, and disproved by nothing."
    says:
      - "{subject: callable} (takes|accepts) {value: class} [as a parameter|as a argument] {place: =type}"
      - "{subject: callable} (takes|accepts) {value: code} as its first (parameter|argument) {place: =first}"
    truth: {has_parameter: {name: $value, kind: $place}}
    tests:
      the-first:
        files: {a.go: "package a\nfunc Get(ctx context.Context, url string) {}"}
        fact: {claim: "`Get` takes a `context.Context` as its first argument."}
        expect: "true"

  says-has-parameter:
    description: "`get` takes a `timeout` parameter."
    says:
      - "{subject: callable} (has|takes|accepts) {value: parameter}"
      - "{subject: callable} (takes|accepts) {value: identifier} as a (parameter|argument)"
      - "{value: identifier} is a (parameter|argument) (of|to) {subject: callable}"
    truth: {has_parameter: $value}
    tests:
      one-of-two:
        files: {a.py: "def get(url, timeout=30): ..."}
        fact: {claim: "`get` takes `url` and `retries` arguments."}
        expect: "false"

  says-takes:
    description: "`get` takes `timeout`: proved by a parameter of that name, and disproved by nothing."
    says:
      - "{subject: callable} (takes|accepts) {value: identifier}"
    truth:
      any: [{has_parameter: $value}, {unknown: "$value is no parameter's name, but may be a type or a value"}]
    tests:
      by-its-name:
        files: {a.py: "def get(url, **kwargs): ..."}
        fact: {claim: "`get` accepts `url` and `kwargs`."}
        expect: "true"

  says-has-setting:
    description: The default pool size is 10, or the `--quote` option defaults to "always".
    says:
      - "{name: setting} (of|in|for|on) {subject} (defaults to|has a default of|has a default value of) {value: expression}"
      - "{name: setting} (of|in|for|on) {subject} (is|is set to) {value: expression} by default"
      - "{name: setting} (is|is set to) {value: expression} by default (in|for) {subject}"
      - "{name: setting} defaults to {value: expression} (in|for) {subject}"
      - "{subject} 's {name: setting} (defaults to|has a default of|has a default value of) {value: expression}"
      - "{subject} 's default {name: setting} is {value: expression}"
      - "the default [value of|value for|for] {name: setting} (of|in|for|used by) {subject} is {value: expression}"
      - "{subject} (has|uses) a default {name: setting} of {value: expression}"
      - "{subject} (has|uses) a {name: setting} of {value: expression} by default"
      - "{subject} (uses|starts|allows|keeps|runs|creates) {value: expression} {name: setting} by default"
      - "{subject} uses {value: expression} as the default {name: setting}"
      - "{subject} defaults to a {name: setting} of {value: expression}"
      - "{name: setting} (defaults to|has a default of|has a default value of) {value: expression}"
      - "{name: setting} (is|is set to) {value: expression} by default"
      - "the default [value of|value for|for] {name: setting} is {value: expression}"
    truth: {has_setting: $name=$value}
    tests:
      in-a-decorator:
        files: {a.py: "import click\n@click.option('--max-age', default=10 * 60)\ndef main(max_age): ..."}
        fact: {claim: The `--max-age` option defaults to 10 minutes.}
        expect: "true"

  says-has-value:
    description: "`LIMIT` is set to 30."
    says:
      - "{subject: symbol} is (set to|equal to|defined as|initialized to|initialised to|assigned) {value: expression} [by default]"
      - "{subject: symbol} (equals|defaults to|has the value|has a value of|has a default value of) {value: expression}"
      - "{subject: symbol} is {value: literal} [by default]"
      - "the [default] value of {subject: symbol} is {value: expression}"
    truth: {has_value: $value}
    tests:
      with-its-file-last:
        files: {a.py: LIMIT = 30, b.py: LIMIT = 60}
        fact: {claim: "`LIMIT` is set to 30 in `a.py`."}
        expect: "true"

  says-sets:
    description: "`settings.py` sets `LIMIT` to 30."
    says:
      - "{place: path} sets {name: definition} to {value: expression}"
      - "{place: path} (defines|declares) {name: definition} (as|with the value|with a value of) {value: literal}"
    truth:
      any:
        - has_value: {name: $value, in: "$place::$name"}
        - all: [{contains: {text: $value, in: $place}}, {unknown: "$place may set it somewhere other than its definition"}]
    tests:
      to-another-value:
        files: {a.py: LIMIT = 30}
        fact: {claim: "`a.py` sets `LIMIT` to 60."}
        expect: "false"

  says-returns-an-error:
    description: "`Parse` returns `ErrEmpty`, as Go and Rust do in place of raising it."
    says:
      - "{subject: symbol} (returns|fails with) {value: error}"
    truth: {returns: $value}
    occurrence: true
    tests:
      by-name:
        files: {a.go: "package a\nvar ErrEmpty error\nfunc Parse() error {\n\treturn ErrEmpty\n}"}
        fact: {claim: "`Parse` returns `ErrEmpty`."}
        expect: "true"

  says-returns-a-holder:
    description: "`New` returns a pointer to a `Cart`, or a list of them."
    says:
      - "{subject: symbol} returns a {holder: pointer to=*|list of=list of|slice of=list of|array of=list of|vector of=list of} {value: type}"
    truth: {returns: $holder $value}
    tests:
      a-pointer:
        files: {a.go: "package a\ntype Cart struct{}\nfunc New() *Cart { return nil }"}
        fact: {claim: "`New` returns a pointer to a `Cart`."}
        expect: "true"

  says-raises:
    description: "`load` raises `KeyError`."
    says:
      - "{subject: symbol} (raises|throws) {value: type}"
      - "{value: type} is (raised|thrown) (by|in|from) {subject: symbol}"
    truth: {raises: $value}
    occurrence: true
    tests:
      never-under-any-condition:
        files: {a.py: "def load(): raise ValueError"}
        fact: {claim: "`load` raises a `TimeoutError` if the file is missing."}
        expect: "false"

  says-returns:
    description: "`total` returns an `int`."
    says:
      - "{subject: symbol} (returns|returns an instance of|returns a value of type|returns an object of type|has a return type of|has the return type) {value: result}"
      - "the return type of {subject: symbol} is {value: result}"
    truth: {returns: $value}
    tests:
      a-value-is-no-type:
        files: {a.py: "def total() -> int: return result"}
        fact: {claim: "`total` returns `result`."}
        expect: unverifiable

  says-is-one:
    description: "`Color` is an `IntEnum`: proved by inheritance, and disproved by nothing."
    says:
      - "{subject: symbol} is {value: class}"
      - "{subject: symbol} is {value: code}"
      - "{subject: symbol} is a {value: unchecked exception=RuntimeException|runtime exception=RuntimeException|named tuple=NamedTuple|namedtuple=NamedTuple|protocol=Protocol}"
    truth:
      any: [{inherits: $value}, {unknown: "$subject does not inherit from $value, but may be one in another sense"}]
    tests:
      by-its-base:
        files: {a.py: "from enum import IntEnum\nclass Color(IntEnum): ..."}
        fact: {claim: "`Color` is an `IntEnum`."}
        expect: "true"

  # Any other verb. These come last, so that a phrase which knows the verb is preferred.
  says-does-with-a-technology:
    description: "`Queue` stores jobs in Redis."
    says:
      - "{subject} {doing: action} (with|via|using|through|on|in|to|from|over|as|into) {value: technology}"
      - "{subject: project} is {doing: participle} (with|via|using|through|on|in|by) {value: technology}"
    truth: {serves: "$value: $doing"}
    occurrence: true
    tests:
      another-product:
        files: {a.py: "import sqlite3\nsqlite3.connect('jobs')"}
        fact: {claim: "`a.py` stores jobs in Redis."}
        expect: "false"

  says-does-with:
    description: "`pack` compresses payloads with `zlib`. The code must bear the verb out too."
    says:
      - "{subject} {doing: action} (with|via|using|through|by calling|by using) {value: tool}"
      - "{subject} {doing: action} (in|on) {value: code}"
      - "{subject: project} is {doing: participle} (with|via|using) {value: tool}"
    truth:
      any:
        - serves: "$value: $doing"
        - all: [{contains: $value}, {unknown: "$value is named there, but no check shows that it is used so"}]
    occurrence: true
    tests:
      borne-out:
        files: {a.py: "import zlib\ndef pack(data): return zlib.compress(data)"}
        fact: {claim: "`pack` compresses payloads with zlib."}
        expect: "true"
      another-purpose:
        files: {a.py: "import zlib\ndef pack(data): return zlib.compress(data)"}
        fact: {claim: "`pack` encrypts payloads with zlib."}
        expect: unverifiable

  says-is-done-with:
    description: Progress bars are drawn with `indicatif`.
    says:
      - "{topic: topic} is {doing: participle} (with|via|using|through|on|in|by|from|as) {value: technology}"
      - "{topic: topic} is {doing: participle} (with|via|using|through) {value: tool}"
      - "{value: tool} is used {doing: for|to|as} {topic: topic}"
    truth: {serves: {name: "$value: $doing $topic", in: $scope}}
    occurrence: true
    tests:
      in-the-project:
        files: {a.py: "import zlib\ndef pack(data): return zlib.compress(data)"}
        fact: {claim: Payloads are compressed with `zlib`.}
        expect: "true"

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
