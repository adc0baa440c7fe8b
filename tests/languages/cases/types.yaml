Receivers whose type a declaration states:
  files:
    Cargo.toml: "[package]\nname = \"a\"\n"
    src/main.rs: |
      mod db;
      fn a() -> Result<()> { let db = db::Db::open()?; db.save(); }
      fn b() { db::Db::open().unwrap().rows.count(); }
      fn c() { db::Db::open().save(); }
    src/db.rs: |
      pub struct Db { pub rows: Rows }
      pub struct Rows;
      impl Db { pub fn open() -> Result<Self> {} pub fn save(&self) {} }
      impl Rows { pub fn count(&self) {} }
    a.ts: |
      import { connect, shared } from "./db";
      async function a() { const db = await connect(); db.save(); }
      function b() { shared.save(); }
      function c() { connect().save(); }
    db.ts: |
      export class Db { save() {} }
      export const connect = async (): Promise<Db> => new Db();
      export const shared = new Db();
    A.java: |
      class A {
        void a() { new Builder().strict().create().save(); }
        void b() { Db.SHARED.save(); }
        void c() { new Builder().pick(1).save(); }
      }
    Builder.java: "class Builder { Builder strict() {} Db create() {} Db pick(int n) {} Builder pick(String s) {} }"
    Db.java: "class Db { static Db SHARED; void save() {} }"
  true: |
    src/main.rs::a calls Db::save
    src/main.rs::b calls Rows::count
    a.ts::a calls Db.save
    a.ts::b calls Db.save
    A.java::a calls Db.save
    A.java::a calls Builder.create
    A.java::b calls Db.save
  unknown-receiver: |
    src/main.rs::c calls Db::save
    a.ts::c calls Db.save
    A.java::c calls Db.save

An array is not its element:
  files:
    a.ts: |
      export class Cart { push() {} }
      export function all(): Cart[] {}
      export function size(): Cart["size"] {}
      export function fill(this: Window, carts: Cart[]) { carts.push(); }
    A.java: |
      class A { String[] names() {} List<String>[] rows() {} void copy(Cart[] carts, Cart... more) { carts.clone(); more.clone(); } }
      class Cart { Cart clone() {} }
    a.go: "package a\ntype Cart[T any] struct{}\nfunc All() []Cart[int] {}\nfunc One() *Cart[int] {}\n"
    a.rs: "struct Cart;\nimpl Cart { fn all(&self) -> [Cart; 2] {} fn len(&self) {} }\nfn count(carts: &[Cart]) { carts.len(); }\n"
  true: |
    a.ts::all returns Cart[]
    a.ts::fill has_parameter this
    A.java::A.names returns String[]
    a.go::One returns Cart
    a.rs::Cart::all has_parameter self
  part-of-type: |
    a.ts::all returns Cart
    a.ts::size returns Cart
    A.java::A.names returns String
    A.java::A.rows returns List
    a.go::All returns Cart
    a.rs::Cart::all returns Cart
  unknown-receiver: |
    a.ts::fill calls Cart.push
    A.java::A.copy calls Cart.clone
    a.rs::count calls Cart::len

A value that another package holds:
  files:
    a.go: |
      package a
      import ("encoding/binary"; "net/http"; "os")
      type cart struct{}
      func (c cart) add() {}
      func f(x thing) { binary.BigEndian.Uint32(nil); http.DefaultClient.Do(nil); os.Stdout.Write(nil); x.make().add() }
    A.java: |
      import java.util.concurrent.TimeUnit;
      class A { void f() { System.out.println(); TimeUnit.SECONDS.sleep(1); } }
    a.ts: |
      import { prisma } from "@acme/db";
      import * as vscode from "vscode";
      process.stdout.write(prisma.connect(), vscode.window.show());
    a.rs: |
      use std::cmp::Ordering;
      fn f() { Ordering::Less.reverse(); log::LOGGER.flush(); }
  unknown-receiver: |
    a.go calls bigEndian.Uint32
    a.go calls ByteOrder.Uint32
    a.go calls Client.Do
    a.go calls File.Write
    a.go calls cart.add
    A.java calls PrintStream.println
    a.ts calls WriteStream.write
    a.ts calls PrismaClient.connect
    a.ts calls Window.show
    a.rs calls Logger::flush
  ambiguous: |
    a.go calls http.Client.Do
    A.java calls TimeUnit.sleep
    a.rs calls Ordering::reverse

A type inside a function:
  files:
    Cargo.toml: "[package]\nname = \"a\"\n"
    src/lib.rs: |
      trait Other {}
      fn check() {
          struct Guard;
          impl Drop for Guard { fn drop(&mut self) {} }
      }
  true: src/lib.rs::Guard inherits Drop
  false: src/lib.rs::Guard inherits Other
