# Small projects, and for each the right observation of several facts: [subject, relation, value, expected, reason].
# Model-labelled. A value that ends in "?" stood in a sentence, with no backquotes.
strings:
  files:
    a.py: |
      """Uses redis."""
      import os
      HANDLER = "shop.mail.send"
      def f(settings):
          "csv"
          print("Write the toml first", f"{os.sep} celery")
          open("data.json"), exec("import numpy"), settings["PAGE_SIZE"]
  facts:
    - [a.py, uses, redis, "false"]
    - [a.py, uses, csv, "false"]
    - [a.py, uses, toml, "false"]
    - [a.py, uses, json, "false"]
    - [a.py, uses, shop, ambiguous, named-in-string]
    - [a.py, calls, shop.mail.send, ambiguous, named-in-string]
    - [a.py, imports, numpy, unverifiable, opaque-code]
    - [a.py, defines, PAGE_SIZE, ambiguous, named-in-string]
    - [a.py, depends_on, shop, ambiguous, named-in-string]
receivers:
  files:
    a.py: |
      import pickle, simplejson
      def f(event, conf, tmp_path, callback):
          event.time, conf.PAGE_SIZE, tmp_path, callback(), pickle.loads(b""), simplejson.dumps(1), ", ".join([])
          cache = 1
          return cache
  facts:
    - [a.py, uses, time, "false"]
    - [a.py, uses, PAGE_SIZE, ambiguous, unknown-receiver]
    - [a.py, uses, tmp_path, ambiguous, unaccounted]
    - [a.py, calls, callback, ambiguous, unaccounted]
    - [a.py, calls, json.loads, "false"]
    - [a.py, calls, json.dumps, ambiguous]
    - [a.py, calls, os.path.join, "false"]
    - [a.py, uses, cache, "false"]
    - [a.py::f, uses, cache, ambiguous]
    - [a.py, uses, return, ambiguous]
spellings:
  files:
    a.py: |
      import hashlib, yaml, jinja2
      from bs4 import BeautifulSoup
      from PIL import Image
      from os import path
      hashlib.sha256(b""), yaml.safe_load(""), jinja2.Template, BeautifulSoup(), Image, path
      def page_size(): ...
    b.py: import a
  facts:
    - [a.py, imports, "Jinja2?", "true"]
    - [b.py, depends_on, "Jinja2?", "true"]
    - [a.py, imports, Jinja2, unverifiable, other-spelling]
    - [a.py, uses, PyYAML, unverifiable, other-spelling]
    - [b.py, depends_on, PyYAML, unverifiable, other-spelling]
    - [a.py, uses, Pillow, unverifiable, other-spelling]
    - [a.py, imports, beautifulsoup4, unverifiable, other-spelling]
    - [a.py, uses, "SHA256?", "true", algorithm-named]
    - [a.py, defines, "pageSize?", unverifiable, other-spelling]
    - [a.py, contains, "Hashlib?", unverifiable, other-spelling]
    - [a.py, uses, SHA256, "false"]
    - [a.py, uses, Path, "false"]
    - [a.py, uses, "Flask?", "false"]
re-exports:
  files:
    src/shop/__init__.py: "from .cart import Cart as Basket\nfrom .util import *\nfrom .main import main\n"
    src/shop/cart.py: "class Cart:\n    def total(self): ...\n"
    src/shop/main.py: "def main(): ...\n"
    src/shop/util.py: "def tidy(): ...\n"
    src/shop/compat.py: "import numpy as np\nfrom urllib.parse import quote as q\n"
    src/shop/till.py: "from .compat import np, q\nfrom . import compat\nq(np)\n"
    src/other/cart.py: "class Cart: ...\n"
    app.py: "import shop\nfrom shop import Basket, main\nBasket().total(), shop.tidy(), main()\n"
  facts:
    - [src/shop/till.py, calls, urllib.parse.quote, "true"]
    - [src/shop/till.py, uses, numpy, "true"]
    - [src/shop/till.py, uses, urllib, ambiguous, re-export]
    - [src/shop/till.py, uses, pandas, "false"]
    - [src/shop/till.py, imports, urllib, "false"]
    - [app.py, calls, shop.cart.Cart, "true"]
    - [app.py, calls, Cart, "true"]
    - [app.py, calls, Cart.total, "true"]
    - [app.py, calls, shop.Basket.total, "true"]
    - [app.py, calls, Basket.__init__, "true"]
    - [app.py, calls, shop.util.tidy, "true"]
    - [app.py, calls, shop.main.main, "true"]
    - [app.py, imports, shop.cart.Cart, "true"]
    - [src/shop/util.py, defines, shop.tidy, "true"]
    - [src/other/cart.py, defines, shop.cart.Cart, "false"]
    - [src/other/cart.py, defines, elsewhere.Cart, ambiguous, namesake]
second-names:
  files:
    shop/__init__.py: "from .cart import Cart as Basket\n"
    shop/cart.py: |
      import functools
      from pydispatch import dispatcher
      cached = functools.lru_cache(maxsize=8)
      class Base:
          def __init__(self): dispatcher.send()
      class Cart(Base):
          def pay(self): ...
          refund = pay
          def again(self): self.pay()
      class Gift(Cart): ...
      @cached
      def make(): return Cart()
  facts:
    - [shop/cart.py, defines, shop.Basket, "true"]
    - [shop/cart.py, defines, Basket, ambiguous]
    - [make, calls, Basket, "true"]
    - [make, calls, Base.__init__, "true"]
    - [make, calls, Gift, "false"]
    - [Cart.again, calls, Cart.refund, "true"]
    - [Cart.again, calls, refund, "true"]
    - [Gift, inherits, Basket, "true"]
    - [make, decorated_by, lru_cache, "true"]
    - [make, decorated_by, wraps, "false"]
    - [shop/cart.py, uses, "PyDispatcher?", unverifiable, other-spelling]
at-one-remove:
  files:
    a.py: |
      import functools, json
      from collections import namedtuple
      NAMES = ["a"]
      NAMES.append("b")
      load = functools.partial(json.loads, strict=False)
      Point = namedtuple("Point", "x y")
      class Cart:
          limit = 5
          def __init__(self, path):
              with open(path) as self.stream: pass
          def parse(self, text): return load(text)
          async def count(self) -> int: ...
          @classmethod
          def build(cls): return cls("a")
      Cart.limit = 7
    b.py: import a
  facts:
    - [NAMES, has_value, "['a', 'b']", unverifiable, computed]
    - [Cart.limit, has_value, "7", unverifiable, computed]
    - [Cart.parse, calls, json.loads, ambiguous]
    - [Cart.parse, uses, json, ambiguous]
    - [Cart.count, uses, json, "false"]
    - [Cart.count, returns, Coroutine, ambiguous]
    - [Cart.build, calls, Cart, ambiguous]
    - [a.py, defines, Point.x, unverifiable]
    - [a.py, defines, Cart.stream, ambiguous]
    - [b.py, depends_on, Cart, ambiguous]
    - [".", exists, a.Cart, ambiguous]
types:
  files:
    cart.py: |
      from typing import Self
      class Cart:
          def __init__(self): self.items, self.owner = [], None
          def __enter__(self) -> Self: ...
          def total(self): ...
          @property
          def twin(self) -> "Cart | None": ...
          @classmethod
          def empty(cls): return cls()
      class Gift(Cart): ...
      class Order:
          def total(self): ...
      class Mixin:
          def pay(self): return self.total()
      class Paid(Mixin, Order): ...
    a.py: |
      from cart import Cart, Gift, Order
      def looped(carts: dict[str, list[Cart]]):
          for _, some in carts.items():
              return [each.total() for each in some]
      def entered():
          with Cart.empty() as cart: cart.twin.total()
      def narrowed(it):
          if isinstance(it, Gift): it.total()
      def replaced():
          it = Cart()
          it = Order()
          it.total()
      def unknown(it): it.total()
      def attribute(cart: Cart): return cart.items
  facts:
    - [a.py::looped, calls, Cart.total, "true"]
    - [a.py::looped, calls, total, "true"]
    - [a.py::entered, calls, Cart.total, "true"]
    - [a.py::entered, uses, Cart.twin, "true"]
    - [a.py::narrowed, calls, Cart.total, "true"]
    - [a.py::narrowed, calls, Gift.total, "true"]
    - [a.py::replaced, calls, Order.total, "true"]
    - [a.py::replaced, calls, Cart.total, "false"]
    - [a.py::unknown, calls, Cart.total, ambiguous, unknown-receiver]
    - [a.py::attribute, uses, Cart.items, "true"]
    - [cart.py::Mixin.pay, calls, Order.total, "true"]
    - [cart.py, defines, Cart.owner, "true"]
    - [cart.py, defines, Gift.items, ambiguous, inherited]
    - [cart.py, defines, Order.items, "false"]
subjects:
  files:
    src/shop/__init__.py: "from .cart import Cart\n"
    src/shop/cart.py: "import json\nclass Cart:\n    def save(self): json.dumps(1)\nclass Gift(Cart): ...\ndef load(): json.loads('')\n"
    src/shop/web/views.py: "import re\ndef load(): re.I\n"
    tests/views.py: "import re\n"
  facts:
    - [Cart, uses, json, "true"]
    - [Cart.save, calls, json.dumps, "true"]
    - [shop.Cart.save, calls, json.loads, "false"]
    - [Gift.save, calls, json.dumps, "true"]
    - [save(), calls, json.dumps, "true"]
    - [cart.py::Cart, defines, save, "true"]
    - [shop, imports, re, "true"]
    - [shop.web, imports, json, "false"]
    - [shop/cart.py, defines, Cart, "true"]
    - [views.py, imports, re, "true"]
    - [views.py, defines, load, unverifiable, several-subjects]
    - [load, uses, json, unverifiable, several-subjects]
    - [load, uses, csv, "false"]
    - [Basket, uses, json, unverifiable, subject-not-found]
    - [".", exists, cart.py, unverifiable, partial-path]
    - [".", exists, "cart.py?", "true"]
    - [".", exists, "src/shop/cart.py:5", "true"]
    - [".", exists, "src/shop/cart.py:6", "false"]
    - [".", exists, "art.py?", "false"]
    - [src/shop/__init__.py, depends_on, cart.py, "true"]
bases:
  files:
    base.py: |
      import typing as t
      class Late(OSError): ...
      class Priced(t.Protocol):
          def price(self): ...
      class Box(t.Generic[t.AnyStr]): ...
    a.py: |
      from django.db import models
      from base import Box, Late as Slow
      class Later(Slow): ...
      class Tin(Box[str]):
          def price(self): ...
          def __iter__(self): ...
      class Row(models.Model): ...
      class Made(make()): ...
  facts:
    - [Later, inherits, Late, "true"]
    - [Later, inherits, IOError, "true"]
    - [Later, inherits, Exception, "true"]
    - [Later, inherits, ValueError, "false"]
    - [Later, inherits, Later, "false"]
    - [Late, inherits, Later, "false"]
    - [Tin, inherits, "base.Box[str]", "true"]
    - [Tin, inherits, Priced, ambiguous, structural]
    - [Tin, inherits, Iterable, ambiguous, structural]
    - [Row, inherits, django.db.models.Model, "true"]
    - [Row, inherits, AltersData, unverifiable, unread-base]
    - [Row, inherits, Box, "false"]
    - [Made, inherits, Box, unverifiable, unread-base]
    - [a.py, inherits, Box, unverifiable]
    - [a.py, defines, Row.save, unverifiable, unread-base]
parameters-and-values:
  files:
    limits.py: |
      import enum
      WAIT = 0x1E
      LONG = WAIT * 2
      NAME, SIZES = "utf-8", (1, 2)
      COUNT = 0
      COUNT += 1
      try: MODE = "a"
      except OSError: MODE = "b"
      class Colour(enum.Enum): RED = 1; BLUE = 2
    a.py: |
      from dataclasses import dataclass, field
      from limits import WAIT as PAUSE, Colour
      size = 5
      def get(url, /, timeout: float = PAUSE, *, verify=True, colour=Colour.RED, retries=None):
          retries = retries or 3
      def post(url, **options): ...
      class Client:
          def __init__(self, size=10): self.size, self.open = size, False
      class Child(Client): ...
      @dataclass
      class Point:
          x: int
          y: int = field(default=2)
  facts:
    - [get, has_parameter, timeout, "true"]
    - [get, has_parameter, data, "false"]
    - [post, has_parameter, "**options", "true"]
    - [post, has_parameter, timeout, ambiguous, through-keywords]
    - [Child, has_parameter, size, "true"]
    - [Point, has_default, y=2, "true"]
    - [Point, has_parameter, z, "false"]
    - [get, has_default, timeout=30, "true"]
    - [get, has_default, timeout=30.0, "true"]
    - [get, has_default, timeout=WAIT, "true"]
    - [get, has_default, timeout=60, "false"]
    - [get, has_default, timeout=30 seconds, "true"]
    - [get, has_default, timeout=30 minutes, unverifiable]
    - [get, has_default, verify=true, "true"]
    - [get, has_default, verify=1, ambiguous, other-type]
    - [get, has_default, colour=Colour.RED, "true"]
    - [get, has_default, colour=Colour.BLUE, "false"]
    - [get, has_default, retries=3, ambiguous, filled-in]
    - [get, has_default, url=None, "false"]
    - [WAIT, has_value, "30", "true"]
    - [NAME, has_value, utf-8, "true"]
    - [NAME, has_value, "'latin-1'", "false"]
    - [SIZES, has_value, "[1, 2]", ambiguous]
    - [LONG, has_value, "60", "true"]
    - [LONG, has_value, "90", "false"]
    - [COUNT, has_value, "0", unverifiable, computed]
    - [MODE, has_value, "'a'", ambiguous, alternatives]
    - [Colour.BLUE, has_value, "2", "true"]
    - [Client.open, has_value, "False", "true"]
    - [Client.size, has_value, "5", unverifiable, computed]
functions:
  files:
    errors.py: "class Late(TimeoutError): ...\ndef wait(): raise Late\n"
    a.py: |
      import functools as ft
      from typing import List, Optional
      from errors import Late as Slow, wait
      class Cart:
          @property
          def names(self) -> List[str]: ...
          @names.setter
          def names(self, new): ...
      class Gift(Cart): ...
      @ft.lru_cache(maxsize=8)
      def find(key) -> Optional["Cart"]:
          "Never raises OSError."
          try: pass
          except ZeroDivisionError: pass
          def inner(): raise TypeError
          error = Slow("why")
          raise error
      def outer(table) -> Gift:
          try: wait(), table["a"]
          except EOFError: raise
      def plain(): return 1
      wrapped = 1
  facts:
    - [find, raises, Late, "true"]
    - [find, raises, TimeoutError, ambiguous, raises-subclass]
    - [find, raises, ZeroDivisionError, "false"]
    - [find, raises, TypeError, ambiguous]
    - [outer, raises, Late, ambiguous, raised-by-callee]
    - [outer, raises, EOFError, ambiguous, passed-on]
    - [outer, raises, KeyError, ambiguous, passed-on]
    - [plain, raises, ValueError, "false"]
    - [errors.py, raises, Late, "true"]
    - [find, returns, Cart | None, "true"]
    - [find, returns, Cart, ambiguous, part-of-type]
    - [find, returns, int, "false"]
    - [Cart.names, returns, "list[str]", "true"]
    - [Cart.names, returns, list, "true"]
    - [Cart.names, returns, "list[int]", "false"]
    - [Cart.names, returns, Sequence, ambiguous, related-type]
    - [outer, returns, Cart, ambiguous, related-type]
    - [outer, returns, "True", unverifiable]
    - [plain, returns, int, unverifiable, not-declared]
    - [find, decorated_by, functools.lru_cache, "true"]
    - [find, decorated_by, "@lru_cache(maxsize=8)", "true"]
    - [find, decorated_by, cache, "false"]
    - [Cart.names, decorated_by, property, "true"]
    - [plain, decorated_by, property, "false"]
kinds:
  files:
    a.py: |
      import enum
      from dataclasses import dataclass
      class Base(enum.IntEnum): ...
      class Colour(Base): ...
      class Late(ValueError): ...
      @dataclass
      class Cart:
          @property
          def total(self): ...
          async def pay(self): ...
      LIMIT = 3
      Point = make()
    b.py: ""
  facts:
    - [".", is enum, Colour, "true"]
    - [".", is enum, Cart, "false"]
    - [".", is exception, Late, "true"]
    - [".", is dataclass, Cart, "true"]
    - [".", is property, Cart.total, "true"]
    - [".", is property, Cart.pay, "false"]
    - [".", is async, pay, "true"]
    - [".", is function, Cart, "false"]
    - [".", is class, Point, ambiguous]
    - [".", is class, Missing, unverifiable]
    - [a.py, is constant, LIMIT, "true"]
    - [a.py, is class, LIMIT, "false"]
    - [a.py, is method, pay, "true"]
    - [Cart, is method, pay, "true"]
    - [a.py, is monad, Cart, unverifiable]
chosen-at-run-time:
  files:
    compat.py: |
      import sys
      if sys.platform == "win32":
          import ntpath as path
      else:
          import posixpath as path
    a.py: |
      from compat import path
      path.join("a")
    ntpath.py: "def join(a): ..."
    posixpath.py: "def join(a): ..."
  facts:
    - [a.py, uses, ntpath, ambiguous]
raised-with-no-call-by-name:
  files:
    outcomes.py: |
      class Failed(Exception): ...
      class _Fail:
          def __call__(self): raise Failed
      fail: _Fail = _Fail()
      class Guard:
          def __enter__(self): raise Failed
      def check(x): raise Failed
    a.py: |
      from outcomes import Guard, check, fail
      def by_an_object(): fail()
      def by_a_callback(xs): return list(map(check, xs))
      def by_a_manager():
          with Guard(): pass
      def quiet(x: Guard): return 1
  facts:
    - [by_an_object, raises, Failed, ambiguous, raised-by-callee]
    - [by_a_callback, raises, Failed, ambiguous, raised-by-callee]
    - [by_a_manager, raises, Failed, ambiguous, raised-by-callee]
    - [quiet, raises, Failed, "false"]
