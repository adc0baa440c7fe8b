TypeScript:
  files:
    a.ts: |
      import { Component as View } from "@angular/core";
      import { Base, type Priced } from "./base";
      import { LIMIT } from "./limits";
      export const RETRIES = 3 as const, NAME = 'cart', SAME = LIMIT, LATER = 2 * 3;
      let count = 0;
      count++;
      @View({})
      export class Cart extends Base<string> implements Priced {
        static size = 0x10;
        constructor(private owner: string, tax = LIMIT) { super(); }
        @cached
        total(rounded: boolean = true, { currency = "EUR" } = {}): Promise<number> {
          if (!rounded) throw new CartError("odd");
          return later(() => { throw new RangeError(); });
        }
      }
      export const load = (path: string, options: Options) => path;
    base.ts: |
      export interface Priced extends Named { total(): number }
      export interface Named { title: string }
      export class Base<T> {}
      export class Other {}
    limits.ts: export const LIMIT = 30;
    b.js: "class Late extends Error { wait(ms = 5, ...rest) {} }"
  true: |
    a.ts::Cart inherits Base
    a.ts::Cart inherits Priced
    a.ts::Cart inherits Named
    a.ts::Cart decorated_by Component
    a.ts::Cart.total decorated_by @cached
    a.ts::Cart has_parameter owner
    a.ts::Cart has_default tax=30
    a.ts::Cart.total has_parameter currency
    a.ts::Cart.total has_default rounded=true
    a.ts::Cart.total has_default currency='EUR'
    a.ts::Cart.total returns Promise<number>
    a.ts::Cart.total raises CartError
    a.ts::load has_parameter path
    a.ts::RETRIES has_value 3
    a.ts::NAME has_value "cart"
    a.ts::SAME has_value 30
    a.ts::Cart.size has_value 16
    b.js::Late inherits Error
    b.js::Late.wait has_default ms=5
    b.js::Late.wait has_parameter rest
  false: |
    a.ts::Cart inherits Other
    a.ts::Cart decorated_by cached
    a.ts::Cart.total has_parameter owner
    a.ts::Cart.total has_default rounded=false
    a.ts::Cart.total returns string
    a.ts::RETRIES has_value 4
    b.js::Late inherits Base
  ambiguous: |
    a.ts::Cart.total returns number
    a.ts::Cart.total raises RangeError
    a.ts::load has_parameter timeout
  unverifiable: |
    a.ts::LATER has_value six
    a.ts::count has_value 0
    a.ts::load returns string

Go:
  files:
    a.go: |
      package a
      import "sync"
      const ( Limit = 1_000; Name = `cart`; First = iota; Second )
      var changed = 1
      type Base struct{}
      type Locked struct{ sync.Mutex }
      type Cart struct{ *Base; Size int }
      type Pricer interface{ Price(tax int) int }
      type Namer interface{ Name() string }
      type Plain struct{}
      func (c *Cart) Price(tax, extra int, rest ...string) (total int, err error) { changed = 2; panic("no") }
      func (c *Cart) Error() string { return "" }
      func New() *Cart { return nil }
  true: |
    a.go::Cart inherits Base
    a.go::Locked inherits sync.Mutex
    a.go::Cart.Price has_parameter extra
    a.go::Cart.Price has_parameter rest
    a.go::Cart.Price returns (int, error)
    a.go::Cart.Price returns int, error
    a.go::New returns *Cart
    a.go::Limit has_value 1000
    a.go::Name has_value "cart"
  false: |
    a.go::Cart inherits Namer
    a.go::Plain inherits io.Reader
    a.go::Cart.Price has_parameter size
    a.go::Cart.Error returns int
    a.go::Limit has_value 100
  structural: |
    a.go::Cart inherits Pricer
    a.go::Cart inherits error
  part-of-type: a.go::Cart.Price returns error
  unverifiable: |
    a.go::Cart inherits slog.LogValuer
    a.go::Cart.Price has_default tax=0
    a.go::Cart.Price raises Error
    a.go::Cart decorated_by json
    a.go::Second has_value 3
    a.go::changed has_value 1

Rust:
  files:
    Cargo.toml: "[package]\nname = \"shop\"\n"
    src/lib.rs: |
      mod show;
      pub const LIMIT: usize = 30_usize;
      static NAME: &str = r#"cart"#;
      pub trait Named {}
      pub trait Priced: Named {}
      pub trait Unused {}
      pub trait Every {}
      impl<T> Every for T {}
      #[derive(Debug,
               Copy)]
      pub struct Cart;
      impl Cart {
          #[tracing::instrument]
          pub fn name<'a>(&'a self, mut tax: u8, (a, b): (u8, u8)) -> &'a str { "" }
          fn new() -> Self { Cart }
      }
    src/show.rs: "use crate::{Cart, Priced};\nimpl Priced for Cart {}\n"
  true: |
    src/lib.rs::Cart inherits Priced
    src/lib.rs::Cart inherits Named
    src/lib.rs::Cart inherits Debug
    src/lib.rs::Cart inherits Clone
    src/lib.rs::Cart decorated_by #[derive(Copy)]
    src/lib.rs::Cart::name decorated_by tracing::instrument
    src/lib.rs::Cart::name has_parameter tax
    src/lib.rs::Cart::name has_parameter b
    src/lib.rs::Cart::name returns &str
    src/lib.rs::Cart::new returns Cart
    src/lib.rs::LIMIT has_value 30
    src/lib.rs::NAME has_value "cart"
  false: |
    src/lib.rs::Cart inherits Unused
    src/lib.rs::Cart inherits Display
    src/lib.rs::Cart::new decorated_by instrument
    src/lib.rs::Cart::name has_parameter size
    src/lib.rs::Cart::name returns usize
    src/lib.rs::LIMIT has_value 3
  unverifiable: |
    src/lib.rs::Cart inherits Every
    src/lib.rs::Cart inherits Send
    src/lib.rs::Cart::name raises Error
    src/lib.rs::Cart::name has_default tax=0

Java:
  files:
    Cart.java: |
      import java.io.IOException;
      @Deprecated
      public class Cart extends Base<String> implements Comparable<Cart> {
        static final long LIMIT = 30L, SAME = LIMIT;
        final int size;
        Cart(int size) { this.size = size; }
        @Override int total() throws IOException { return 0; }
        List<String> total(int tax, String... rest) { throw new CartError(); }
        record Line(int cost) {}
        @Override
        public <T> @Nullable Box<T> find(@Checked T key) {}
      }
    Base.java: "class Base<T> implements Named {}\ninterface Named {}\nclass Other {}\n"
    CartError.java: class CartError extends RuntimeException {}
  true: |
    Cart.java::Cart inherits Base
    Cart.java::Cart inherits Named
    Cart.java::Cart inherits Comparable
    CartError.java::CartError inherits Exception
    Cart.java::Cart decorated_by Deprecated
    Cart.java::Cart.total decorated_by @Override
    Cart.java::Cart.find decorated_by Nullable
    Cart.java::Cart has_parameter size
    Cart.java::Cart.total has_parameter rest
    Cart.java::Cart.Line has_parameter cost
    Cart.java::Cart.total returns int
    Cart.java::Cart.total returns List<String>
    Cart.java::Cart.total raises IOException
    Cart.java::Cart.total raises CartError
    Cart.java::Cart.LIMIT has_value 30
    Cart.java::Cart.SAME has_value 30
  false: |
    Cart.java::Cart inherits Other
    Cart.java::Cart inherits Runnable
    Cart.java::Cart.total decorated_by Deprecated
    Cart.java::Cart.total has_parameter size
    Cart.java::Cart.total returns boolean
    Cart.java::Cart.LIMIT has_value 31
  ambiguous: |
    Cart.java::Cart.total raises RuntimeException
    Cart.java::Cart.find decorated_by Checked
  unverifiable: |
    Cart.java::Cart.total has_default tax=0
    Cart.java::Cart.size has_value 1
Said in another way:
  files:
    a.js: |
      import "./lib/worker.js";
      // "notes.js" is not loaded
      new Worker(new URL("./jobs/heavy.js", import.meta.url));
      function wait(delay, tries) {
        delay = delay || 5;
        return tries + 3;
      }
      function Cart() {}
      Object.assign(Cart.prototype, { add() {} });
    lib/worker.js: ""
    jobs/worker.js: ""
    jobs/heavy.js: ""
    notes.js: ""
    lib.rs: include!("made.rs");
    made.rs: ""
    A.java: |
      class A {
        void check() { assert true; }
        <T extends Number> T pick() { return null; }
      }
  named-in-string: |
    a.js depends_on jobs/heavy.js
    lib.rs depends_on made.rs
  filled-in: |
    a.js::wait has_default delay=5
  namesake: |
    a.js defines Cart.add
  passed-on: |
    A.java::A.check raises AssertionError
  related-type: |
    A.java::A.pick returns Number
  false: |
    a.js depends_on jobs/worker.js
    a.js depends_on notes.js
    a.js::wait has_default tries=3
    a.js::wait has_default delay=9
    a.js defines Order.add
    A.java::A.check raises IllegalStateException
