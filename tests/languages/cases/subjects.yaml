Members that stand apart, and packages as subjects:
  files:
    go.mod: "module example.com/a\n"
    store/file.go: "package store\ntype File struct{}\n"
    store/close.go: "package store\nimport \"os\"\nfunc (f *File) Close() { os.Exit(1) }\n"
    Cargo.toml: "[package]\nname = \"shop\"\n"
    src/lib.rs: |
      mod show;
      use regex::Regex;
      lazy_static! { static ref WORD: Regex = make(); }
      #[derive(Debug, Clone)]
      pub enum Size { Small }
      pub trait Priced {}
      mod tests { use super::*; }
    src/show.rs: "impl crate::Size { fn show(&self) {} }\n"
    src/main/java/com/shop/io/Reader.java: "package com.shop.io;\nclass Reader implements Runnable { Reader() {} }\n"
    src/main/java/com/shop/io/Writer.java: "package com.shop.io;\nimport java.util.List;\nclass Writer {}\n"
    src/test/java/com/shop/io/Check.java: "package com.shop.io;\nclass Check {}\n"
    new.tsx: "export const A = () => <div />;"
    old.jsx: "import React from 'react';\nexport const A = () => <div />;"
    plain.tsx: "export const a = 1;"
  true: |
    File defines Close
    example.com/a/store uses os
    Size defines show
    com.shop.io imports java.util.List
    com.shop.io.Reader inherits Runnable
    Reader inherits Runnable
    old.jsx uses React
  false: |
    File defines Open
    store/file.go defines File.Close
    Size defines Large
    Size defines reset
    Size inherits Priced
    Size inherits Copy
    src/main/java/com/shop/io/Reader.java defines Reader.read
    plain.tsx uses React
  inherited: Size defines clone
  opaque-code: src/lib.rs uses regex
  unaccounted: new.tsx uses React
A path in a subject that mixes languages:
  files:
    app/main.py: from lib import tool
    app/main.go: package main
    app/page.ts: import "../web/view";
    lib/tool.py: ""
    lib/other.py: ""
    web/view.ts: ""
  true: |
    app depends_on lib/tool.py
    app depends_on tool.py
    app depends_on web/view.ts
  false: |
    app depends_on lib/other.py
Keywords:
  files:
    a.go: |
      package a
      const First = iota
      // No select here.
      func f() { defer g() }
    a.rs: |
      async fn f() { unsafe { g().await; } }
      fn safe() {}
    a.tsx: |
      class B extends A { constructor() { super(); } get size() { return 1; } }
      async function f(x: any) { await g(); return <b>redis</b>; }
    A.java: |
      class A { synchronized void f() {} A() { super(); } }
  unaccounted: |
    a.go uses iota
    a.go uses defer
    a.rs uses unsafe
    a.tsx uses await
    a.tsx uses any
    a.tsx calls super
    A.java uses synchronized
    A.java calls super
  unknown-receiver: |
    a.rs::f uses await
  false: |
    a.go uses select
    a.go imports defer
    a.rs::safe uses unsafe
    a.tsx uses redis
    a.tsx calls get
Directives and tags:
  files:
    a.go: |
      package a
      //go:generate stringer -type=Kind
      //go:embed page.html
      var page string
      // Not yaml: "plain" prose.
      type Row struct { ID int `json:"id" db:"key,primary"` }
    a.js: |
      /// <reference types="node" />
      /** @param {import("express").Request} request Sent by koa, never {@link Reply}.
       * @returns {Cart} The Basket. */
      function f(request) {}
    a.rs: |
      macro_rules! twice { () => {} }
    a.py: |
      rows = []  # type: List[Basket]  # Not a Cart.
      size = rows.size  # type: ignore[attr]
  unaccounted: |
    a.py uses Basket
    a.go uses stringer
    a.go uses embed
    a.go uses json
    a.go uses db
    a.js uses node
    a.js imports express
    a.js uses Cart
    a.rs uses macro_rules
  false: |
    a.py uses Cart
    a.py uses attr
    a.py calls Basket
    a.go uses yaml
    a.go uses primary
    a.go imports json
    a.go calls stringer
    a.js uses koa
    a.js uses Basket
    a.js imports Cart
Strings that are no prose:
  files:
    a.py: |
      def show(cfg):
          return "after {cfg.timeout:>4} s, or a retry".format(cfg=cfg), "hello %(NAME)s" % globals()
      def convert():
          """Like `sox -r 8000`, with {rate} set."""
          os.system("ffmpeg input output")
          shell("git log --oneline")
          print("docker is not running - start it")
    src/lib.rs: |
      #[error("over {LIMIT} bytes")] struct Full;
      fn page() { include_str!("data/page.html"); }
    src/data/page.html: ""
    src/data/other.html: ""
    a.go: |
      package a
      // #include <sqlite3.h>
      import "C"
      const page = "The {{ .Title | upper }} of a Book"
    A.java: |
      class A { @Value("${server.port}") int p; @MethodSource("a.B#cases") void t() {} }
    a.ts: |
      jest.mock("./db");
      const where = require.resolve("lodash/fp"), name = "cart";
    db.ts: ""
    cart.ts: ""
    b.ts: |
      import db from "./db"; new Worker("./worker/db.ts"); require.resolve("lodash");
    worker/db.ts: ""
  named-in-string: |
    b.ts depends_on worker/db.ts
    b.ts uses lodash
    a.py uses timeout
    a.py uses NAME
    a.py calls ffmpeg
    a.py uses git
    src/lib.rs uses LIMIT
    src/lib.rs depends_on src/data/page.html
    a.go uses Title
    A.java uses server.port
    A.java uses cases
    a.ts depends_on db.ts
  unaccounted: |
    a.go uses sqlite3
    a.ts uses lodash
  false: |
    a.py uses retry
    a.py uses sox
    a.py uses rate
    a.py uses docker
    a.py uses oneline
    a.py imports git
    src/lib.rs depends_on src/data/other.html
    a.go uses Book
    a.ts depends_on cart.ts
