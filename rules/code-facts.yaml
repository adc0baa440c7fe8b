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

  # Plain English. Each phrase is also read negated, in the past, with lists, and joined to others: see docs/claims.md.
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

  says-depends-on-a-package:
    description: The project, or its manifest, depends on a package.
    says:
      - "{subject: project} (depends on|relies on|requires|has a dependency on|has a runtime dependency on) {value: package}"
      - "{value: package} is a [runtime|required] dependency of {subject: project}"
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

  says-is-a:
    description: "`Cart` is a class, a function, a property, an enum or another kind of definition."
    says:
      - "{subject: symbol} is a {sort: kind}"
      - "{subject: symbol} is {sort: async|asynchronous=async}"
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
      - "{subject: symbol} (inherits|derives|descends) from {value: type}"
      - "{subject: symbol} (inherits|extends|subclasses|embeds|derives) {value: type}"
      - "{subject: symbol} is a (subclass|child class|subtype|descendant) of {value: type}"
      - "{subject: symbol} is (derived|descended) from {value: type}"
      - "{value: type} is a (base class|superclass|parent class|ancestor) of {subject: symbol}"
      - "{value: type} is (extended|subclassed|inherited|embedded) by {subject: symbol}"
    truth: {inherits: $value}
    tests:
      through-another-class:
        files: {a.py: "class A: ...\nclass B(A): ...\nclass C(B): ..."}
        fact: {claim: C is a subclass of A.}
        expect: "true"

  says-implements:
    description: "`Cart` implements an interface, or a member."
    says:
      - "{subject} implements {value: interface}"
      - "{value: interface} is implemented by {subject: symbol}"
    truth:
      any: [{inherits: $value}, {defines: $value}]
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
    description: "`Cart.empty` is a class method, or a static method."
    says:
      - "{subject: symbol} is a {sort: classmethod|class method=classmethod|staticmethod|static method=staticmethod}"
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
    description: In `get`, `timeout` defaults to 30. It may be a parameter or an attribute.
    says:
      - "{name: identifier} (of|in) {subject: callable} defaults to {value: expression}"
      - "{name: identifier} (of|in) {subject: callable} is {value: expression} by default"
      - "the default [value of|value for|for] {name: identifier} (of|in|for) {subject: callable} is {value: expression}"
      - "{subject: callable} (has|uses) a default {name: identifier} [value] of {value: expression}"
      - "{subject: callable} (has|uses) a default [value] of {value: expression} for {name: identifier}"
    truth:
      any:
        - has_default: $name=$value
        - all: [{not: {has_parameter: $name}}, {unknown: $name is no parameter of $subject}]
    tests:
      with-the-place-first:
        files: {a.py: "def get(url, timeout=30): ..."}
        fact: {claim: "In `get`, `timeout` defaults to 30."}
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
    truth:
      any: [{inherits: $value}, {unknown: "$subject does not inherit from $value, but may be one in another sense"}]
    tests:
      by-its-base:
        files: {a.py: "from enum import IntEnum\nclass Color(IntEnum): ..."}
        fact: {claim: "`Color` is an `IntEnum`."}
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
