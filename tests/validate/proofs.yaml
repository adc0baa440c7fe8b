# Model-labelled. What stays has a right label that the check may not bear out; what becomes has a wrong one.
plain-python:
  files:
    .gitignore: "dist/\n*_pb2.py\n"
    readme.md: Hello
    docs/a.md: A
    shop/__init__.py: from shop.web import get
    run.py: from shop import get
    shop/cart.py: |
      import json
      import csv
      from pathlib import Path
      LIMIT = 30
      class Base: ...
      class Other: ...
      class Cart(Base):
          def total(self, tax=2) -> int:
              return len(json.dumps(tax))
      def load(path: Path, strict=False) -> list[Cart]:
          return []
    shop/web.py: |
      import requests
      def get(url): return requests.get(url)
    shop/pictures.py: |
      import PIL
      PIL.open("a")
    tests/test_cart.py: |
      import yaml
      yaml.safe_load("a")
  becomes false:
    - "`shop/cart.py` imports `re`"
    - "`shop/web.py` imports `re`"
    - "`shop/cart.py` imports `numpy`"
    - "`shop/pictures.py` imports `requests`"
    - "`shop/cart.py` defines `checkout`"
    - "`shop/cart.py` defines the class `Basket`"
    - "`Cart` is defined in `shop/web.py`"
    - "`Cart` is defined in `shop/gone.py`"
    - "`Cart` has a `clear` method"
    - "`Cart` extends `Other`"
    - "`Cart` is a function"
    - "`load` is a class"
    - "`load` is async"
    - "`load` takes a `timeout` parameter"
    - "In `load`, `strict` defaults to `True`"
    - "The `tax` parameter of `Cart.total` defaults to 3"
    - "`LIMIT` is set to 60"
    - "`Cart.total` returns a `str`"
    - "`load` is decorated with `@cache`"
    - "`docs/b.md` exists"
    - "`docs/` contains `b.md`"
    - "`shop/cart.py` does not use `json`"
    - "`shop/cart.py` uses `pickle` and imports `re`"
  becomes true:
    - "`shop/cart.py` uses `json`"
    - "`shop/cart.py` does not import `re`"
    - "The project uses `requests`"
    - "`Cart` is a subclass of `Base`"
  becomes null:
    - "`shop/cart.py` uses `csv`"
    - "`shop/cart.py` uses `pathlib`"
  stays true:
    - "`shop/pictures.py` imports `pillow`"
    - "`shop/web.py` uses `urllib3`"
    - "`shop/web.py` imports `urllib3` or uses `ssl`"
    - "`get` imports `urllib3`"
    - "`run.py` imports `shop.web`"
    - "`run.py` imports `web`"
    - "`get` raises `ConnectionError`"
    - "`shop/cart.py` uses `Path`"
    - "`shop/cart.py` defines `total`"
    - "`load` returns `Cart`"
    - "`Cart` implements `Priced`"
    - "`dist/shop.whl` exists"
    - "`Order` is defined in `shop/order_pb2.py`"
    - "`README.md` exists"
    - "The project includes Chart.js"
    - "The project does not use `yaml`"
  stays false:
    - "`shop/web.py` does not use `urllib3`"
    - "The project uses `yaml`"
computed-python:
  files:
    made.py: |
      for name in ("a", "b"):
          globals()["get_" + name] = lambda: name
    tools.py: |
      def add_methods(cls): setattr(cls, "to_" + "json", str)
      def retrying(f): return lambda *a, **k: f(*a)
    cart.py: |
      from tools import add_methods, retrying
      LEVEL = 1
      class Cart: ...
      add_methods(Cart)
      @add_methods
      class Box: ...
      class Crate(Box): ...
      class Order: ...
      class Bag: ...
      def set_up():
          add_methods(Bag)
      @retrying
      def fetch(url): ...
      def get(url, timeout=None): return fetch(url)
      def log(*args): ...
    patch.py: |
      import cart
      cart.Order.refund = print
      cart.LEVEL = 2
    plugins.py: |
      import importlib
      importlib.import_module("ca" + "rt")
    lazy.py: |
      def __getattr__(name): return name
    effects.py: |
      import readline  # noqa: F401
  stays true:
    - "`made.py` defines `get_a`"
    - "`lazy.py` defines `VERSION`"
    - "`Cart` has a `to_json` method"
    - "`Bag` has a `to_json` method"
    - "`Box` has a `to_json` method"
    - "`Crate` has a `to_json` method"
    - "`Order` has a `refund` method"
    - "`fetch` takes a `retries` parameter"
    - "`log` takes a `level` argument"
    - "In `get`, `timeout` defaults to 30"
    - "`LEVEL` is set to 2"
    - "`plugins.py` imports `cart`"
    - "`effects.py` uses `readline`"
second-names:
  files:
    m.py: |
      from abc import ABCMeta
      from functools import partial
      def total(a, b): ...
      add_up = partial(total, 1)
      class Cart: ...
      class Base(metaclass=ABCMeta): ...
      def __getattr__(name): return Cart
    a.py: |
      from m import add_up, Basket
      class Gift(Basket): ...
    plain.py: |
      import enum
      class Box: ...
      class Bag: ...
      class Color(enum.Enum):
          RED = 1
    user.py: |
      import m, plain
      APPS = ["shop.orders"]
      def set_up():
          m.Base.register(plain.Box)
          bag = plain.Bag()
          bag.size = 1
    start.py: |
      from django import setup
    shop/orders.py: ""
    Cargo.toml: |
      [dependencies]
      js = { package = "serde_json", version = "1" }
    src/main.rs: "fn main() { js::to_string(&1); }\n"
  stays true:
    - "`a.py` imports `total`"
    - "`a.py` imports `Cart`"
    - "`Gift` extends `Cart`"
    - "`Box` is a subclass of `Base`"
    - "`Bag` has a `size` attribute"
    - "`Color` has a `value` attribute"
    - "`start.py` imports `shop.orders`"
    - "`src/main.rs` imports `serde_json`"
    - "`User` is defined in `user.pb.go`"
typescript:
  files:
    package.json: '{"name": "x", "dependencies": {"pg": "8"}, "devDependencies": {"jest": "29"}}'
    a.ts: |
      import {Pool} from "pg";
      import {unused} from "./b";
      export interface Options { retries: number }
      export class Store { save(key: string, options: Options) { return new Pool(); } }
      export function count(items: string[]): number { return items.length; }
      export function later() { return Promise.resolve(1); }
    b.ts: |
      export const unused = 1;
      export class Api {}
      for (const verb of ["g" + "et"]) { (Api.prototype as any)[verb] = () => 1; }
    c.ts: |
      import "./b";
      export const pages = import.meta.glob("./*.ts");
    d.ts: |
      import {make} from "lib";
      export const client = make();
  becomes false:
    - "`a.ts` imports `fs`"
    - "`a.ts` defines `remove`"
    - "`Store` has a `load` method"
    - "`count` takes a `limit` parameter"
    - "`count` returns a `Store`"
  becomes null:
    - "`a.ts` uses `unused`"
  stays true:
    - "`a.ts` imports `postgres`"
    - "`Store.save` takes a `retries` parameter"
    - "`later` is async"
    - "`Api` has a `get` method"
    - "`c.ts` imports `a`"
    - "`c.ts` uses `b`"
    - "`a.js` exists"
    - "`d.ts` has a `post` method"
    - "The project depends on `jest`"
go:
  files:
    go.mod: "module x\n"
    a.go: |
      package x
      import (
        _ "github.com/lib/pq"
        "strings"
      )
      type Router interface{ Go() }
      type Mux struct{}
      func (m *Mux) Go() {}
      type Handler func()
      type Level int
      const Low Level = 1
      func Up(s string) string { return strings.ToUpper(s) }
      func Make() Handler { return nil }
    colors/a.go: |
      package colors
      //go:generate stringer -type=Color
      type Color int
  becomes false:
    - "`a.go` imports `os`"
    - "`a.go` defines the function `Down`"
    - "`Mux` has a `Stop` method"
    - "`Up` returns an `int`"
  stays true:
    - "`Mux` implements `Router`"
    - "`a.go` uses `pq`"
    - "`Level` has a `Low` variant"
    - "`Mux` has a `go` method"
    - "`Color` has a `String` method"
    - "`Make` returns a `func`"
rust:
  files:
    Cargo.toml: "[package]\nname = \"x\"\nversion = \"0.1.0\"\n"
    src/lib.rs: |
      mod made;
      use std::io::Write;
      pub struct Plain { size: u8 }
      #[derive(Builder)]
      pub struct Server { port: u16 }
      pub fn samples(n: usize) -> Vec<f64> { std::io::stdout().flush(); Vec::new() }
    src/made.rs: |
      getters!(a, b);
      pub struct Point;
      impl Point {
          accessors!(x);
      }
  becomes false:
    - "`Plain` has a `grow` method"
    - "`samples` takes a `rate` parameter"
    - "`samples` is a struct"
  stays true:
    - "`src/lib.rs` uses `Write`"
    - "`src/lib.rs` defines `ServerBuilder`"
    - "`src/made.rs` defines `get_a`"
    - "`Point` has a `get_x` method"
    - "`Plain` has an `into` method"
  stays false:
    - "`samples` returns `f64`"
java:
  files:
    Cart.java: |
      import java.util.List;
      class Cart {
        private int size;
        List<Item> items(int from) { return null; }
        boolean isEmpty() { return true; }
        Integer count() { return 1; }
      }
    Item.java: |
      import lombok.Data;
      @Data class Item { private int price; }
    Web.java: |
      @RestController("pages") class Web { void show() {} }
  becomes false:
    - "`Cart` has a `clear` method"
    - "`Cart.items` takes a `limit` parameter"
    - "`Cart` extends `Web`"
    - "`Cart.java` imports `java.util.Map`"
  stays true:
    - "`Cart.java` imports `Item`"
    - "`Cart` has an `empty` property"
    - "`Cart` has a `toString` method"
    - "`Cart.count` returns an `int`"
    - "`Item.java` defines `getPrice`"
    - "`Web.java` defines `pages`"
    - "`Web` is annotated with `@Controller`"
    - "`Web.show` is annotated with `@ResponseBody`"
