Use trees and paths:
  files:
    a.rs: |
      use std::collections::{hash_map::{self, Entry}, HashMap as Map};
      use std::{fs, io::Write};
      use rayon::prelude::*;
      pub use regex::Regex;
      extern crate libc as c;

      // tokio would be faster
      fn load(path: &str) -> Map<String, u8> {
          let fs = fs::read(path);
          let text = serde_json::from_str::<Vec<u8>>("use clap");
          c::getpid();
          Vec::new();
          Map::new()
      }

      fn inner() { use chrono::Utc; Utc::now(); }
  true: |
    a.rs imports std::collections::HashMap
    a.rs imports std::collections::hash_map::Entry
    a.rs imports std::collections::hash_map
    a.rs imports std::io
    a.rs imports HashMap
    a.rs imports Map
    a.rs imports rayon
    a.rs imports libc
    a.rs::inner imports chrono
    a.rs uses HashMap
    a.rs uses std::fs
    a.rs uses serde_json
    a.rs uses serde-json
    a.rs uses libc
    a.rs calls std::fs::read
    a.rs calls HashMap::new
    a.rs calls serde_json::from_str
    a.rs calls libc::getpid
    a.rs calls chrono::Utc::now
    a.rs depends_on serde_json
  false: |
    a.rs uses tokio
    a.rs uses clap
    a.rs imports std::env
    a.rs imports tokio::fs
    a.rs calls toml::from_str
    a.rs calls String::new
    a.rs::load uses chrono
    a.rs defines Regex
  qualified-name: |
    a.rs imports serde_json
    a.rs imports std::fs::read
  import-only: a.rs uses Write
  star-import: a.rs uses rayon
  re-export: a.rs uses Regex

Impl blocks:
  files:
    a.rs: |
      pub struct Cart<T> { store: Store, items: Vec<T> }
      pub enum Size { Small, Large(u8) }
      pub trait Priced { const TAX: u8; fn price(&self) -> u8; }
      pub const LIMIT: usize = 3;

      impl<T> Cart<T> {
          pub fn new() -> Self { Self::empty() }
          fn add(&mut self, item: T) { self.store.save(); item.check(); let local = 1; }
      }
      impl<T> std::fmt::Display for Cart<T> {
          fn fmt(&self) { match self.size() { Size::Small => new(), other => other.go() } }
      }

      mod tests { use super::*; fn adds() { let mut cart = Cart::new(); cart.add(1); } }
  true: |
    a.rs defines Cart
    a.rs defines Cart::new
    a.rs defines Cart.add
    a.rs defines Cart::fmt
    a.rs defines Cart::store
    a.rs defines Size::Large
    a.rs defines Priced::price
    a.rs defines LIMIT
    a.rs defines tests::adds
    a.rs defines adds
    a.rs::Cart defines add
    a.rs::Cart::new calls Cart::empty
    a.rs::Cart calls Store::save
    a.rs::Cart::fmt uses Size
    a.rs::adds calls Cart::add
  false: |
    a.rs defines Store
    a.rs defines local
    a.rs defines Size::new
    a.rs::Cart::new calls Store::save
  method-or-nested: a.rs defines add
  unknown-receiver: a.rs calls Item::check
  ambiguous: a.rs defines Display::fmt

Macros:
  files:
    a.rs: |
      lazy_static! { static ref WORD: Regex = Regex::new("a").unwrap(); }
      macro_rules! twice { ($x:expr) => { helper($x) } }
      #[derive(Debug, serde::Serialize)]
      #[serde(default)]
      struct S;
      fn f() {
          println!("{LIMIT} {}",
              compute(1));
          twice!(hidden());
      }
  true: |
    a.rs calls println!
    a.rs::f calls compute
    a.rs::f uses LIMIT
    a.rs calls twice
    a.rs defines twice!
    a.rs uses serde
    a.rs uses Serialize
  false: a.rs uses tokio
  opaque-code: |
    a.rs defines WORD
    a.rs calls Regex::new
    a.rs calls helper
    a.rs calls hidden
    a.rs imports Regex
  decorator: a.rs calls Debug

Modules and workspaces:
  files:
    Cargo.toml: "[workspace]\nmembers = [\"app\", \"shop\"]\n"
    app/Cargo.toml: "[package]\nname = \"app\"\n[dependencies]\nshop-core = { path = \"../shop\" }\nregex = \"1\"\n"
    app/src/main.rs: |
      mod cli;
      mod regex;
      #[path = "odd/place.rs"]
      mod moved;
      fn main() { cli::run(); }
    app/src/cli.rs: |
      mod flags;
      use shop_core::{Basket, price};
      pub fn run() { price(Basket::new()); }
    app/src/cli/flags.rs: "use crate::regex::escape;\nfn f() { super::run() }\n"
    app/src/regex.rs: pub fn escape() {}
    app/src/odd/place.rs: ""
    shop/Cargo.toml: "[package]\nname = \"shop-core\"\n"
    shop/src/lib.rs: |
      pub mod cart;
      mod money;
      pub use cart::Cart as Basket;
      pub use money::*;
    shop/src/cart/mod.rs: "pub struct Cart;\nimpl Cart { pub fn new() {} }\n"
    shop/src/money.rs: "pub fn price() { rust_decimal::one(); }\n"
  true: |
    app/src/main.rs defines cli
    app/src/main.rs uses cli
    app/src/main.rs calls crate::cli::run
    app/src/main.rs depends_on app/src/cli/flags.rs
    app/src/main.rs depends_on app/src/odd/place.rs
    app/src/main.rs depends_on rust_decimal
    app/src/cli.rs imports shop-core
    app/src/cli.rs calls Cart::new
    app/src/cli.rs calls shop_core::money::price
    app/src/cli.rs depends_on shop/src/cart/mod.rs
    app/src/cli/flags.rs calls cli::run
    app/src/cli/flags.rs imports app/src/regex.rs
    app/src/cli/flags.rs depends_on crate::cli
    shop/src/money.rs defines shop_core::money::price
  false: |
    shop depends_on app
    shop/src/money.rs depends_on shop/src/cart/mod.rs
    app/src/regex.rs depends_on app/src/cli.rs
  namesake: app/src/cli/flags.rs imports regex
  qualified-name: app/src/main.rs imports cli
Second names:
  files:
    Cargo.toml: |
      [package]
      name = "shop"
    src/lib.rs: |
      pub mod cart; pub mod prelude; mod app; // mod b; mod c;
      pub use cart::Cart as Basket;
      pub type Map<K,V> = std::collections::HashMap<K,V>;
      pub type Res<T> = Result<T, std::io::Error>;
    src/prelude.rs: |
      pub use std::sync::Mutex as Lock;
      pub use crate::cart::total as sum;
      pub use crate::cart::Saver as Keeps;
    src/cart.rs: |
      pub struct Cart;
      impl Cart { pub fn new() -> Self { Cart } }
      pub fn total() {}
      pub trait Saver {}
      pub type Trolley = Cart;
    src/app.rs: |
      use crate::prelude::*;
      use crate::{Basket, Map};
      use crate::cart::Trolley;
      struct A;
      impl Keeps for A {}
      fn run() -> Basket { let m = Map::new(); Lock::new(1); sum(); Basket::new() }
      fn two() -> Trolley { Trolley::new() }
    src/b.rs: |
      fn f() { crate::prelude::sum(); let _ = crate::Basket::new(); }
    src/c.rs: |
      use crate::cart::Trolley;
      fn f() { Trolley::new(); }
  true: |
    src/app.rs calls total
    src/app.rs::A inherits Saver
    src/b.rs calls total
    src/b.rs uses Cart
    src/c.rs calls Cart::new
  re-export: |
    src/app.rs uses HashMap
    src/app.rs uses Mutex
  false: |
    src/b.rs uses Mutex
    src/c.rs calls total
    src/b.rs calls other::total
    src/lib.rs depends_on src/c.rs
