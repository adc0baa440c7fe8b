ES modules:
  files:
    src/a.ts: |
      import fs, { readFile as slurp, type Stats } from "node:fs";
      import * as yaml from "js-yaml";
      import type { Cart } from "./cart.js";
      import { render } from "@testing-library/react";
      import path from "./path";
      import "reflect-metadata";
      // axios would be simpler
      export async function load(cart: Cart, parse: () => void): Promise<Stats> {
        const { z } = await import("zod");
        parse();
        path.join();
        return yaml.load(slurp("Read the lodash way"), fs.constants);
      }
      export const shadow = (yaml: Thing) => yaml.dump();
    src/cart.ts: export class Cart {}
    src/other.ts: ""
  true: |
    src/a.ts imports fs
    src/a.ts imports node:fs
    src/a.ts imports readFile
    src/a.ts imports slurp
    src/a.ts imports js-yaml
    src/a.ts imports Cart
    src/a.ts imports ./cart
    src/a.ts imports ./cart.js
    src/a.ts imports src/cart.ts
    src/a.ts imports cart.ts
    src/a.ts imports reflect-metadata
    src/a.ts imports @testing-library/react
    src/a.ts uses fs
    src/a.ts uses js-yaml
    src/a.ts uses yaml
    src/a.ts::load uses zod
    src/a.ts calls readFile
    src/a.ts calls fs.readFile()
    src/a.ts::load calls yaml.load
    src/a.ts::shadow calls Thing.dump
    src/a.ts depends_on src/cart.ts
    src/a.ts depends_on js-yaml
    src/a.ts literal Read the lodash way
  false: |
    src/a.ts imports axios
    src/a.ts uses axios
    src/a.ts uses lodash
    src/a.ts imports ./other.js
    src/a.ts imports ../cart.js
    src/a.ts calls parse
    src/a.ts calls JSON.load
    src/a.ts defines Cart
    src/a.ts::shadow uses js-yaml
    src/a.ts::shadow calls readFile
    src/a.ts depends_on src/other.ts
  annotation-only: src/a.ts uses Cart
  import-only: src/a.ts uses reflect-metadata
  dynamic-import: src/a.ts imports zod
  namesake: |
    src/a.ts imports path
    src/a.ts uses path
    src/a.ts imports react
    src/a.ts::shadow calls yaml.dump
  symbol-not-found: src/a.ts::missing uses fs

CommonJS:
  files:
    lib/a.js: |
      var http = require("http");
      const { join, resolve: absolute } = require("path"), merge = require("lodash").merge;
      const debug = require("debug")("app");
      const util = require("./util");
      exports.start = function () { return http.createServer(absolute(join("a"))); };
      module.exports.stop = () => util.tidy();
      function Router() { this.stack = []; }
      Router.prototype.handle = function handle() { require("fs").statSync(merge()); };
      function later(name) { return require("./plugins/" + name); }
    lib/util/index.js: |
      function tidy() {}
      module.exports = { tidy, clean: tidy, wipe() {}, limit: 3 };
    tool: "#!/usr/bin/env node\nrequire('./lib/a').start();"
  true: |
    lib/a.js imports http
    lib/a.js imports path
    lib/a.js imports debug
    lib/a.js imports fs
    lib/a.js uses path
    lib/a.js uses debug
    lib/a.js calls path.resolve
    lib/a.js calls lodash.merge
    lib/a.js::start calls http.createServer
    lib/a.js::Router.handle calls fs.statSync
    lib/a.js defines start
    lib/a.js defines stop
    lib/a.js defines Router.prototype.handle
    lib/util/index.js defines wipe
    lib/util/index.js defines limit
    tool depends_on lib/util/index.js
    tool calls start
  false: |
    lib/a.js defines join
    lib/a.js::stop uses http
  re-export: lib/util/index.js defines clean
  method-or-nested: lib/a.js defines handle

Definitions:
  files:
    a.tsx: |
      export const total = async (n: number) => { const step = () => 1; const local = 2; return step() + local; };
      export default class Cart extends Base {
        static limit = 3;
        #items = new Store();
        constructor(private readonly prices: Prices) { super(); this.opened = true; }
        add = () => this.#items.save(this.prices.find());
        render() { return <Row.Item onClick={this.add}><div /></Row.Item>; }
      }
      export interface Line { cost: number; refund(): void }
      export type Id = string;
      export enum Size { Small, Large = 2 }
      export namespace Tax { export function rate() {} }
      declare function ambient(): void;
      const api = { get() { fetch("/"); }, retries: 3 };
      const { first, second: other } = pair;
      thing.flush();
  true: |
    a.tsx defines total
    a.tsx defines Cart
    a.tsx defines Cart.limit
    a.tsx defines Cart.#items
    a.tsx defines Cart.prices
    a.tsx defines Cart.opened
    a.tsx defines Cart#render
    a.tsx::Cart defines add
    a.tsx defines Line.refund
    a.tsx defines Id
    a.tsx defines Size.Large
    a.tsx defines Tax.rate
    a.tsx defines rate
    a.tsx defines api.get
    a.tsx defines other
    a.tsx calls Store.save
    a.tsx calls Store
    a.tsx::Cart.add calls Prices.find
    a.tsx::api.get calls fetch
    a.tsx::Cart uses Base
    a.tsx::Cart.render uses Row
  false: |
    a.tsx defines local
    a.tsx defines Base
    a.tsx defines Line.render
    a.tsx::Line defines total
    a.tsx::total calls fetch
  method-or-nested: |
    a.tsx defines step
    a.tsx defines render
  declared-only: a.tsx defines ambient
  defined-only: a.tsx uses total
  unknown-receiver: a.tsx calls Store.flush
  callback: a.tsx calls Cart.add

Barrels:
  files:
    src/app.ts: |
      import { parse, Cart, helpers } from "./shop";
      import check from "./shop/checks";
      new Cart().total(parse(check(helpers.round())));
      export function sum(cart: Cart) { return cart.total(); }
    src/shop/index.ts: |
      export * from "./cart.js";
      export { parseOrder as parse } from "./orders";
      export * as helpers from "./money";
    src/shop/cart.ts: |
      class Basket { total() {} }
      export class Cart extends Basket {}
    src/shop/orders.ts: export function parseOrder() {}
    src/shop/money.ts: export function round() {}
    src/shop/checks.ts: export default function validate() {}
    src/unused.ts: export function parseOrder() {}
  true: |
    src/app.ts calls parseOrder
    src/app.ts calls orders.parseOrder
    src/app.ts calls money.round
    src/app.ts calls validate
    src/app.ts calls Basket.total
    src/app.ts uses src/shop/cart.ts
    src/app.ts imports src/shop/index.ts
    src/app.ts depends_on src/shop/orders.ts
    src/shop/index.ts imports ./cart.js
  false: |
    src/app.ts calls unused.parseOrder
    src/app.ts depends_on src/unused.ts
    src/shop/index.ts defines Cart
    src/shop/index.ts defines parseOrder
  re-export: |
    src/shop/index.ts uses parseOrder
    src/shop/index.ts defines parse
    src/app.ts imports src/shop/cart.ts

Paths and workspaces:
  files:
    package.json: '{"workspaces": ["packages/*"]}'
    tsconfig.base.json: |
      { // Shared settings
        "compilerOptions": { "baseUrl": ".", "paths": { "@app/*": ["packages/app/src/*"], }, },
      }
    packages/app/tsconfig.json: '{"extends": "../../tsconfig.base"}'
    packages/app/package.json: '{"name": "app", "imports": {"#log": "./src/log.js"}, "dependencies": {"zod": "4"}}'
    packages/app/src/main.ts: |
      import { db } from "@app/db";
      import { core } from "@acme/core";
      import { extra } from "@acme/core/extra";
      import log from "#log";
      import { schema } from "./zod";
      db(core);
    packages/app/src/db.ts: import pg from "pg";
    packages/app/src/log.ts: ""
    packages/app/src/zod.ts: ""
    packages/app/src/page.ts: import x from "~/components/x";
    packages/core/package.json: |
      {"name": "@acme/core", "exports": {".": {"import": "./dist/index.mjs"}, "./extra": "./dist/more/extra.js"}}
    packages/core/src/index.ts: export const core = 1;
    packages/core/src/more/extra.ts: ""
    packages/core/src/unused.ts: ""
  true: |
    packages/app/src/main.ts imports packages/app/src/db.ts
    packages/app/src/main.ts imports @acme/core
    packages/app/src/main.ts uses packages/core
    packages/app/src/main.ts depends_on pg
    packages/app/src/main.ts depends_on packages/core/src/index.ts
    packages/app/src/main.ts depends_on packages/core/src/more/extra.ts
    packages/app/src/main.ts depends_on packages/app/src/log.ts
    packages/app depends_on @acme/core
  false: |
    packages/app/src/main.ts depends_on packages/core/src/unused.ts
    packages/core depends_on packages/app
  namesake: packages/app/src/main.ts imports zod
  unresolved-import: packages/app/src/page.ts depends_on packages/app/src/db.ts

Near misses:
  files:
    a.js: |
      const { save } = this.store;
      const read = fs.readFileSync;
      save(read(), handlers["remove"]());
    new.ts: |
      export type * from "./types";
      let a: import("zod").Schema[], b: import("ajv").Valid<T>, c = real<typeof import("pg")>();
      interface Box<out Item = unknown, in Key> extends Other<Item> { get(key: Key): Item }
    broken.ts: "function fine() {}\nconst x = = axios(;"
  true: |
    a.js calls fs.readFileSync
    broken.ts defines fine
    new.ts imports ./types
    new.ts depends_on pg
    new.ts defines Box.get
  false: new.ts defines real
  unknown-receiver: a.js calls Store.save
  named-in-string: a.js calls remove
  syntax-error: broken.ts uses axios
Exported under another name:
  files:
    app.js: |
      import first from "./lib/one";
      import { two, fourth } from "./lib";
      const { three } = require("./lib/three");
      const fifth = require("./lib/five");
      first(), two(), three(), fourth(), fifth();
    lib/index.js: |
      function beta() {}
      export { beta as two };
      export { default as fourth } from "./four";
    lib/one.js: export default function alpha() {}
    lib/three.js: |
      function gamma() {}
      function unused() {}
      module.exports = { three: gamma, other: unused };
    lib/four.js: export default function delta() {}
    lib/five.js: module.exports = function epsilon() {};
  true: |
    app.js calls alpha
    app.js calls beta
    app.js calls gamma
    app.js calls delta
    app.js calls epsilon
  false: |
    app.js calls unused
A CommonJS module that is one definition:
  files:
    app.js: |
      const Store = require("./lib/cart");
      const make = require("./lib/make");
      const again = require("./lib/again");
      const store = new Store();
      store.add(1), Store.build(), make(), again();
      class Big extends Store {}
    helped.js: |
      const make = require("./lib/make");
      make.helper();
    spaced.js: |
      import * as shapes from "./lib/shapes";
      shapes.area();
    lib/cart.js: |
      class Cart { add() {} static build() {} }
      module.exports = Cart;
    lib/make.js: |
      exports = module.exports = createApp;
      exports.helper = function () {};
      function createApp() {}
    lib/again.js: module.exports = require("./deep");
    lib/deep.js: module.exports = function deepest() {};
    lib/shapes.js: |
      export default class Shape {}
      export function area() {}
  true: |
    app.js calls Cart
    app.js uses Cart
    app.js calls Cart.add
    app.js calls Cart.build
    app.js calls createApp
    app.js calls deepest
    app.js uses lib/again.js
    app.js::Big inherits Cart
    helped.js calls helper
  false: |
    helped.js calls createApp
    spaced.js uses Shape
Second names of a module that is taken whole:
  files:
    src/ns.ts: |
      import * as db from "./db";
      db.sum(); new db.Basket(); db.day();
    src/de.js: |
      const db = require("./db");
      const { sum: s } = db;
      s();
    src/db.ts: |
      export { default as day } from "dayjs";
      export { z as schema } from "zod";
      export class Cart {}
      export const Basket = Cart;
      function total() {}
      export const sum = total;
  true: |
    src/ns.ts calls total
    src/ns.ts uses Cart
    src/ns.ts uses dayjs
    src/de.js calls total
  false: |
    src/ns.ts uses zod
    src/de.js uses Cart
