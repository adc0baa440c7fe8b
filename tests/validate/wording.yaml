# Small projects, and what a careful reader says of each sentence. `open` is for those that must get no verdict.
python:
  files:
    pyproject.toml: |
      [project]
      name = "job-shop"
      license = "Apache-2.0"
      requires-python = ">=3.10"
      dependencies = ["click>=8.1,<9", "httpx>=0.27"]
      [project.optional-dependencies]
      pg = ["psycopg>=3.2"]
      dev = ["pytest"]
      [tool.ruff]
      line-length = 100
    shop/__init__.py: |
      from .pack import pack
      __all__ = ["pack"]
    shop/pack.py: |
      import json
      import os
      import zlib
      from datetime import timedelta

      TTL = 10 * 60
      GRACE = timedelta(hours=1)
      DELAY_MS = 1500
      MAX_SIZE = 4 * 1024 * 1024
      MAX_ROWS = 10_000
      WAIT = 500
      FIVE_MINUTES = 300
      PACKET = 65535
      MODE = "off"

      def pack(data, level=6, timeout=30, max_retries=3, strict=False):
          if not data:
              raise ValueError("empty")
          os.environ["PACKED"] = "1"
          return zlib.compress(data, int(os.getenv("LEVEL", level)))

      def load(text) -> bool:
          # catch KeyError later
          try:
              return json.loads(text)
          except OSError:
              return False
    shop/menu.js: "let open = false;"
    shop/ship.py: "SPEED = 1"
    shop/cli.py: |
      import click

      @click.command()
      @click.option("--max-age", default=500)
      def main(max_age): ...
  "true":
    - "`pack` compresses payloads with zlib."
    - "`pack` uses `zlib` to compress data."
    - "`load` parses text using JSON."
    - "`pack` does not compress payloads with `lzma`."
    - Payloads are compressed with `zlib`.
    - Job Shop is linted with Ruff.
    - "`TTL` is 600."
    - "`FIVE_MINUTES` is 5 minutes."
    - "`pack` takes an optional `level` argument."
    - The project is written in Python.
    - "`TTL` is 10 minutes."
    - "`TTL` is `10 * 60`."
    - "`GRACE` is 60 minutes."
    - "`DELAY_MS` is 1.5 seconds."
    - "`MAX_SIZE` is 4 MiB."
    - "`MAX_ROWS` is 10,000."
    - "`MAX_ROWS` is ten thousand rows."
    - "`WAIT` is 500 seconds."
    - The `timeout` parameter of `pack` defaults to 30 seconds.
    - The `max_age` parameter of `main` defaults to 500.
    - The `--max-age` option defaults to 500 seconds.
    - The default maximum retries of `pack` is 3.
    - "`strict` is disabled by default."
    - Requires Python 3.10
    - Python 3.10+
    - job-shop requires Python >= 3.10.
    - "`job-shop` supports Python 3.12."
    - The project uses version 8 of `click`.
    - The project has a `pg` extra.
    - "`psycopg` is an optional dependency."
    - The project is licensed under the Apache 2.0 license.
    - The `shop` package exports `pack`.
    - "`pack` reads the `LEVEL` environment variable."
    - "`load` catches `OSError`."
    - "`load` returns a boolean."
  "false":
    - "`pack` compresses payloads with `lzma`."
    - "`pack` stores jobs in Redis."
    - "`TTL` is 60."
    - "`TTL` is 7 minutes."
    - "`GRACE` is 30 minutes."
    - "`DELAY_MS` is 1500 seconds."
    - "`MAX_SIZE` is 8 MB."
    - "`MAX_ROWS` is 1,000."
    - The `max_age` parameter of `main` defaults to 60.
    - Python 3.9+
    - The project supports Python 3.8.
    - The project uses `click` 7.
    - The project has no runtime dependencies.
    - The project has a `redis` extra.
    - "`httpx` is an optional dependency."
    - The project is released under the MIT license.
    - The `shop` package exports `unpack`.
    - "`pack` reads the `HOME` environment variable."
    - "`load` returns a string."
    - "`load` takes two arguments."
  open:
    - "`pack` encrypts payloads with zlib."
    - "`pack` sends emails with zlib."
    - "`pack` uses `zlib` to sign cookies."
    - "`pack` works with Redis."
    - "`pack` compresses payloads with zlib or not at all."
    - "`pack` compresses payloads without zlib."
    - "`pack` replaces `lzma` with `zlib`."
    - "`pack` handles data with care."
    - "`pack` rarely compresses payloads with zlib."
    - "`pack` refuses to compress payloads with zlib."
    - "`pack` compresses no payloads with zlib."
    - "`pack` might compress payloads with zlib."
    - "`pack` is compatible with Redis."
    - "`pack` is replaced with `load`."
    - Nothing is compressed with zlib.
    - No payloads are compressed with zlib.
    - The project is linted with Click.
    - "`pack` raises `ValueError` when the data is too long."
    - "`WAIT` is 500 minutes."
    - "`WAIT` is 500 ms."
    - "`GRACE` is 60."
    - "`PACKET` is 64 KB."
    - "`MODE` is disabled."
    - "`pack` takes an optional `data` argument."
    - The project is written in JavaScript.
    - "`pack` reads the `PACKED` environment variable."
    - "`load` catches `KeyError`."
    - "`pack` takes one argument."
    - The project uses Python 3.12.
    - The project uses `httpx` 1.
    - The project supports Python 3.11 and later.
go:
  files:
    go.mod: "module example.com/shop\n\ngo 1.25\n\nrequire github.com/stretchr/testify v1.9.0\n"
    a_test.go: "package shop\nimport \"github.com/stretchr/testify\"\n"
    a.go: |
      package shop

      import "time"

      const Wait = 5 * time.Second
      const mask = 1<<10 - 1

      var ErrEmpty, ErrLate error

      type Sizer interface {
      	Size(unit string) int
      }
      type Cart struct{}
      type Bag struct{}
      type Box struct{}

      func (c *Cart) Size(unit string) int { return 0 }
      func (b Bag) Size() string           { return "" }
      func (b Box) Error() string          { return "" }

      func check(n int) error {
      	if n == 0 {
      		return ErrEmpty
      	}
      	return nil
      }
  "true":
    - Go 1.25+
    - The module has no runtime dependencies.
    - "`Wait` is 5000 ms."
    - "`mask` is 1023."
    - "`Cart` implements `Sizer`."
    - "`Box` implements the `error` interface."
    - "`check` returns `ErrEmpty`."
    - "`check` is unexported."
  "false":
    - Go 1.24+
    - "`Wait` is 5 minutes."
    - "`mask` is 512."
    - "`Box` implements `Sizer`."
    - "`check` returns `ErrLate` if the number is zero."
    - "`a.go` exports `check`."
  open:
    - "`Bag` implements `Sizer`."
    - "`Cart` embeds `Sizer`."
    - "`Cart` is final."
java:
  files:
    build.gradle: |
      sourceCompatibility = JavaVersion.VERSION_1_8
      dependencies {
          implementation 'org.slf4j:slf4j-api:2.0.9'
      }
    Cart.java: |
      import java.util.ArrayList;

      public abstract class Cart extends ArrayList<String> {
          static final long IDLE = MINUTES.toMillis(10);
          static final int LOWEST = 1 << 31;
          @Named("static") private volatile int size;
          public static Cart empty() { return null; }
          void add() {}
          static int of(int a) { return a; }
          int of(long a) { return 0; }
      }
    Sized.java: |
      interface Sized {
          int LIMIT = 3;
          int size();
      }
  "true":
    - The project requires Java 8.
    - The project depends on SLF4J 2.
    - The project depends on `slf4j-api`.
    - "`Cart` is a public abstract class."
    - "`Cart` implements `Iterable`."
    - "`Cart` has a static method `empty`."
    - "`Cart.size` is private and volatile."
    - "`Cart.add` is package-private."
    - "`Cart.IDLE` is 600,000 ms."
    - "`Sized.size` is public."
  "false":
    - "`Cart` is final."
    - "`Cart.size` is static."
    - "`Cart` has a private method `empty`."
    - "`Cart.IDLE` is 30 minutes."
  open:
    - "`Sized.LIMIT` is static."
    - "`Cart.add` is private."
    - "`Cart.of` is static."
    - "`Cart.LOWEST` is 2147483648."
typescript:
  files:
    package.json: '{"name": "q", "engines": {"node": "^18.18 || >=20"}, "scripts": {"test": "ava"}, "dependencies": {"ky": "^0.33.1"}}'
    index.ts: |
      export {Queue as Line} from './queue.js';
      export const limit = 5, other = 6;
      const hidden = 1;
      export default function make() {}
    queue.ts: |
      export class Queue {
        private static count = 0;
        #items = [];
        constructor(options) {
          options = {delay: 2000, ...options};
        }
        async drain() {}
      }
  "true":
    - The package requires Node.js 18 or later.
    - The package supports Node 22.
    - "`package.json` defines a `test` script."
    - "`index.ts` exports `Line`, `limit` and `other`."
    - "`make` is the default export of `index.ts`."
    - "`Queue.count` is private and static."
    - "`Queue.drain` is public."
    - The `delay` option of `Queue` defaults to 2 seconds.
  "false":
    - The package supports Node 19.
    - The package uses `ky` 0.34.
    - "`package.json` defines a `lint` script."
    - "`index.ts` exports `hidden`."
    - "`limit` is the default export of `index.ts`."
    - "`Queue.drain` is static."
    - The `delay` option of `Queue` defaults to 3 seconds.
  open:
    - "`index.ts` exports `Queue`."
rust:
  files:
    Cargo.toml: "[package]\nname = 'shop'\nedition = '2021'\nrust-version = '1.74'\n[dependencies]\nclap = '4.3'\n[features]\nfast = []\n"
    src/lib.rs: |
      pub const WAIT: Duration = Duration::from_millis(250);
      pub struct Cart { size: u8, pub name: String }
      pub struct Args {
          #[arg(long, default_value = "8080", env = "PORT")]
          port: u16,
      }
      pub enum Color { Red, Green }
      impl Cart {
          pub(crate) fn inner(&self) {}
          fn hidden(&self) {}
          pub fn new() -> Self { todo!() }
      }
      impl Clone for Cart {
          fn clone(&self) -> Self { todo!() }
      }
  "true":
    - The MSRV is 1.74.
    - The default port is 8080.
    - The crate reads the `PORT` environment variable.
    - The crate uses the 2021 edition.
    - The crate has a `fast` feature.
    - "`WAIT` is 0.25 seconds."
    - "`Cart::hidden` is private."
    - "`Cart::new` is a public function."
    - "`Color` has two variants."
    - "`Cart` has two fields."
  "false":
    - The crate depends on version 3 of `clap`.
    - The crate uses Rust edition 2018.
    - "`Cargo.toml` defines a `slow` feature."
    - "`Cart.size` is public."
    - "`Color` has three variants."
  open:
    - The crate uses `clap` 4.5.
    - "`Cart::inner` is public."
    - "`Cart::clone` is private."
