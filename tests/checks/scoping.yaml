# Sources, and for each the right observation of several facts: [relation, value, expected, symbol].
# Model-labelled from the language reference. Both readers must give these.
local-import-stays-local:
  source: |
    def a():
        import json
    def b(json):
        return json.dumps(1)
  facts: [[uses, json, ambiguous], [imports, json, "true"], [uses, json, "false", b], [imports, json, "false", b]]
assigned-later-in-the-function:
  source: |
    import re
    def f():
        print(re)
        re = 1
  facts: [[uses, re, ambiguous]]
global-declaration:
  source: |
    def load():
        global yaml
        import yaml
    def read(text):
        return yaml.safe_load(text)
  facts: [[uses, yaml, "true"], [calls, yaml.safe_load, "true", read]]
nonlocal-declaration:
  source: |
    import time
    def outer():
        time = 0
        def inner():
            nonlocal time
            return time
  facts: [[uses, time, ambiguous]]
class-body-is-invisible-to-methods:
  source: |
    import json
    class A:
        json = None
        def f(self):
            return json.dumps(1)
  facts: [[uses, json, "true"], [defines, json, ambiguous], [defines, A.json, "true"]]
class-body-sees-its-own-name:
  source: |
    import json
    class A:
        json = None
        other = json
  facts: [[uses, json, ambiguous]]
class-attribute-set-from-the-module:
  source: |
    import json
    class A:
        json = json
  facts: [[uses, json, "true"]]
comprehension-variable:
  source: |
    import re
    names = [re for re in range(3)]
  facts: [[uses, re, ambiguous]]
comprehension-first-iterable:
  source: |
    import string
    names = [string for string in string.digits]
  facts: [[uses, string, "true"]]
lambda-parameter:
  source: |
    import os
    f = lambda os: os.sep
  facts: [[uses, os, ambiguous]]
default-value-is-outside:
  source: |
    import os
    def f(os=os): ...
  facts: [[uses, os, "true"]]
walrus-escapes-a-comprehension:
  source: |
    import math
    def f(xs):
        [math := x for x in xs]
        return math
  facts: [[uses, math, ambiguous]]
other-binders:
  source: |
    import csv, io, ssl, gc
    def f(x):
        with x as csv: csv.close()
        for io in x: io.close()
        try: pass
        except OSError as ssl: print(ssl)
        match x:
            case [gc]: return gc
  facts: [[uses, csv, ambiguous], [uses, io, ambiguous], [uses, ssl, ambiguous], [uses, gc, ambiguous]]
replaced-before-use:
  source: |
    import re
    re = 3
    print(re)
  facts: [[uses, re, ambiguous]]
used-before-replacement:
  source: |
    import re
    WORD = re.compile("a")
    re = 3
  facts: [[uses, re, "true"]]
optional-import:
  source: |
    try:
        import ujson
    except ImportError:
        ujson = None
    def f(): return ujson.dumps(1)
  facts: [[uses, ujson, "true"]]
either-of-two-imports:
  source: |
    try:
        import simplejson as json
    except ImportError:
        import json
    json.dumps(1)
  facts: [[uses, simplejson, "true"], [uses, json, "true"], [calls, simplejson.dumps, "true"]]
alias-reused:
  source: |
    import pickle as codec
    import marshal as codec
    codec.dumps(1)
  facts: [[uses, marshal, "true"], [uses, pickle, ambiguous]]
sibling-submodule:
  source: |
    import xml.dom
    import xml.sax
    xml.sax.parse
  facts: [[uses, xml.sax, "true"], [uses, xml.dom, ambiguous], [uses, xml, "true"], [imports, xml.etree, "false"]]
namesake-attribute:
  source: |
    import datetime
    noon = datetime.time(12)
  facts: [[uses, time, "false"], [uses, datetime.time, "true"], [imports, time, "false"]]
local-copy-of-an-attribute:
  source: |
    import settings
    def f():
        queue = settings.DEFAULT
        return queue
  facts: [[uses, queue, "false"]]
foreign-inner-package:
  source: |
    from werkzeug.http import quote
    quote("a")
  facts: [[imports, http, "false"], [uses, http, ambiguous], [uses, werkzeug.http, "true"], [uses, quote, "true"]]
relative-imports:
  source: |
    from . import sibling
    from .json import dump
    from ..other.deep import thing
    sibling.go(dump, thing)
  facts:
    - [uses, app.pkg.sibling, "true"]
    - [uses, pkg, "true"]
    - [imports, app.other, "true"]
    - [imports, .json, "true"]
    - [imports, json, ambiguous]
    - [calls, sibling.go, "true"]
    - [uses, app.missing, "false"]
quoted-annotations:
  source: |
    from typing import TYPE_CHECKING, Literal
    if TYPE_CHECKING:
        import decimal, fractions
    def f(a: "decimal.Decimal", b: Literal["fractions"]): ...
  facts: [[uses, decimal, ambiguous], [uses, fractions, ambiguous], [uses, typing, "true"]]
annotation-and-use:
  source: |
    from pathlib import Path
    def f(p: Path): return isinstance(p, Path)
  facts: [[uses, pathlib, "true"], [calls, Path, "false"]]
only-defined:
  source: |
    def helper(): ...
    class Used: ...
    Used()
  facts: [[uses, helper, ambiguous], [uses, Used, "true"], [uses, app.pkg.mod.Used, "true"]]
format-specification:
  source: |
    import sys
    line = f"{1:{sys.maxsize}} {{os}}"
  facts: [[uses, sys, "true"], [uses, os, "false"]]
dynamic-imports:
  source: |
    from importlib import import_module as load
    a = load("yaml")
    for name in ("lxml", "bs4"):
        __import__(name)
  facts: [[uses, yaml, "true"], [imports, yaml, ambiguous], [uses, lxml, unverifiable], [uses, toml, "false"]]
definitions:
  source: |
    import sys
    a, (b, *c) = d = 1, (2, 3)
    e: int
    if sys.argv:
        class F:
            class G:
                def h(self): ...
    with open("x") as stream:
        I = 1
    def outer():
        global J
        J = local = 1
        def inner(): ...
    sys.attribute = 1
  facts:
    - [defines, b, "true"]
    - [defines, c, "true"]
    - [defines, d, "true"]
    - [defines, e, ambiguous]
    - [defines, F.G.h, "true"]
    - [defines, G, ambiguous]
    - [defines, G, "true", F]
    - [defines, outer, "false", F]
    - [defines, I, "true"]
    - [defines, J, ambiguous]
    - [defines, local, "false"]
    - [defines, inner, ambiguous]
    - [defines, attribute, "false"]
    - [defines, F.h, "false"]
    - [defines, h, "false", Missing]
calls:
  source: |
    import gzip, json, pickle
    from os import path as p
    join = p.join
    class Store:
        def save(self): self.flush()
        def flush(self): self.inherited()
    def helper(): ...
    def by_alias(): return join("a")
    def shadowed(helper): return helper()
    def passes(): return map(helper, [])
    def other_module(s): return pickle.loads(s)
    def packed(): return gzip.open("a")
    def nested():
        def inner(): helper()
    @helper
    def decorated(): ...
  facts:
    - [calls, Store.flush, "true", Store.save]
    - [calls, flush, "true", Store]
    - [calls, inherited, ambiguous, Store.flush]
    - [calls, os.path.join, "true", by_alias]
    - [calls, helper, "false", shadowed]
    - [calls, helper, ambiguous, passes]
    - [calls, json.loads, "false", other_module]
    - [calls, open, ambiguous, packed]
    - [calls, helper(), "true", nested]
    - [calls, helper, ambiguous, decorated]
    - [calls, map, "true"]
    - [calls, helper, unverifiable, missing]
receiver-that-hides-a-module-or-class:
  source: |
    import re, yaml
    import numpy as np
    from requests import Session
    class Store:
        def save(self): ...
    def hides(re, yaml, np, requests, Store, json):
        re.match("x"), yaml.load("x"), np.zeros(1), requests.get("x"), Store.save(), json.loads("1")
    def plain(connection):
        re.match("x", "y"), connection.execute("x")
    pickle = make()
    pickle.dumps(1)
  facts:
    - [calls, re.match, ambiguous, hides]
    - [calls, yaml.load, ambiguous]
    - [calls, np.zeros, ambiguous]
    - [calls, requests.get, ambiguous]
    - [calls, Store.save, ambiguous]
    - [calls, json.loads, ambiguous]
    - [calls, pickle.dumps, ambiguous]
    - [calls, re.match, "true"]
    - [calls, connection.execute, "true"]
alias-spelt-like-a-standard-module:
  source: |
    import regex as re
    import numpy as np
    from datetime import time as time
    re.match("a", "b"), np.zeros(1), time()
  facts:
    - [uses, re, ambiguous]
    - [uses, re.match, ambiguous]
    - [imports, re, ambiguous]
    - [calls, re.match, ambiguous]
    - [calls, regex.match, "true"]
    - [uses, regex, "true"]
    - [uses, np, "true"]
    - [imports, np, "true"]
    - [calls, np.zeros, "true"]
    - [uses, time, "true"]
member-through-an-instance:
  source: |
    from pathlib import Path
    def read(name): return Path(name).read_text()
    def stem(path: Path): return path.stem
    def other(stream):
        "See path.suffix."
        return stream.close(), Path.cwd()
    class Store:
        def save(self): self.db.commit()
  facts:
    - [uses, self.db, ambiguous]
    - [uses, self.db, "false", read]
    - [uses, Path.read_text, "true"]
    - [uses, pathlib.Path.read_text, "true"]
    - [uses, Path.stem, "true", stem]
    - [uses, Path.stem, "false", read]
    - [uses, Path.suffix, "false"]
    - [uses, Socket.close, ambiguous]
    - [uses, pathlib.stem, ambiguous]
    - [uses, Path.cwd, "true"]
not-a-name:
  source: |
    import sklearn
    sklearn.base
  facts: [[uses, scikit-learn, unverifiable], [imports, a/b.py, unverifiable]]
text:
  source: |
    def f():
        return "C++ naïve"  # a.b
    def g(): ...
  facts:
    - [contains, C++, "true"]
    - [contains, na, "false"]
    - [contains, naïve, "true", f]
    - [contains, naïve, "false", g]
    - [contains, a+b, "false"]
    - [literal, C++ naïve, "true"]
    - [literal, C++, "false"]
