Imports:
  files:
    a.go: |
      package a

      import "fmt"
      import (
          stdjson "encoding/json"
          "net/http"
          . "strings"
          _ "embed"

          "github.com/go-chi/chi/v5"
          "github.com/mattn/go-isatty"
          "github.com/pkg/errors"
          "gopkg.in/yaml.v3"
      )

      // os.Exit would be simpler
      func Serve(w http.ResponseWriter) error {
          fmt.Println(stdjson.Marshal(ToUpper("use the log")), isatty.IsTerminal(1))
          chi.NewRouter()
          yaml.Unmarshal(nil, nil)
          return errors.New("late")
      }

      func Shadow(fmt Printer) { fmt.Print() }
  true: |
    a.go imports fmt
    a.go imports encoding/json
    a.go imports json
    a.go imports stdjson
    a.go imports "net/http"
    a.go imports strings
    a.go imports embed
    a.go imports chi
    a.go imports github.com/go-chi/chi
    a.go imports github.com/go-chi/chi/v5
    a.go imports gopkg.in/yaml.v3
    a.go imports yaml
    a.go uses net/http
    a.go uses encoding/json
    a.go uses github.com/go-chi/chi/v5
    a.go uses gopkg.in/yaml.v3
    a.go uses github.com/mattn/go-isatty
    a.go calls json.Marshal
    a.go calls encoding/json.Marshal
    a.go calls chi.NewRouter
    a.go calls errors.New
    a.go calls ToUpper
    a.go::Shadow calls Printer.Print
    a.go depends_on github.com/go-chi/chi
    a.go literal late
  false: |
    a.go imports os
    a.go uses log
    a.go calls os.Exit
    a.go calls xml.Marshal
    a.go::Shadow uses net/http
    a.go depends_on os
  star-import: |
    a.go uses strings
    a.go calls strings.ToUpper
  other-spelling: a.go imports github.com/go-chi/chi/v4
  import-only: a.go uses embed
  parent-package: a.go imports net
  namesake: |
    a.go imports errors
    a.go::Shadow calls fmt.Print

A package over several files:
  files:
    go.mod: "module example.com/shop/v2\n"
    main.go: |
      package main
      import "example.com/shop/v2/cart"
      func main() { c := &cart.Cart[int]{}; c.Add(cart.New()) }
    open.go: |
      package main
      import "example.com/shop/v2/cart"
      func first() { made, err := cart.New(); made.Lock() }
      func second() { cart.New().Total() }
    cart/cart.go: |
      package cart
      const ( Small = iota; Large )
      var limit, _ = 3, 4
      type Cart[T any] struct { Base; store *Store }
      type Pricer interface { Price() int }
      func New() *Cart[int] { local := round(1); return Map[int](local) }
      func (c *Cart[T]) Add(item T) { c.store.Save(); c.Lock(); other().Flush() }
    cart/total.go: |
      package cart
      import "example.com/shop/v2/money"
      type Base struct{}
      func (Base) Lock() {}
      func (c Cart[T]) Total() int { return money.Sum() }
      func round(n int) int { return n }
    cart/alone.go: "package cart\nimport \"sort\"\nvar s = sort.Ints\n"
    cart/cart_test.go: "package cart\nimport \"testing\"\n"
    money/money.go: "package money\nimport \"math/big\"\nfunc Sum() int { return big.One }\n"
    money/tax/tax.go: "package tax\n"
  true: |
    cart/cart.go defines Cart
    cart/cart.go defines cart.New
    cart/cart.go defines Large
    cart/cart.go defines limit
    cart/cart.go defines Cart.Add
    cart/cart.go defines (*Cart[T]).Add
    cart/cart.go defines Cart.store
    cart/cart.go defines Pricer.Price
    cart defines Cart.Total
    cart/total.go::Cart defines Total
    cart/cart.go calls round
    cart/cart.go calls cart.round
    cart/cart.go calls Map
    cart/cart.go::Cart.Add calls Store.Save
    cart/cart.go::Cart calls Base.Lock
    cart/total.go::Cart uses money
    main.go calls Cart.Add
    main.go calls cart.New
    open.go calls Base.Lock
    open.go::second calls Cart.Total
    main.go imports cart
    main.go imports example.com/shop/v2/cart
    main.go depends_on math/big
    main.go depends_on money
    main.go depends_on cart/alone.go
    main.go depends_on example.com/shop/v2/money
    cart/cart.go depends_on cart/total.go
    cart/cart.go depends_on money/money.go
  false: |
    cart/cart.go defines Cart.Total
    cart/cart.go defines round
    cart/cart.go defines local
    cart/cart.go defines Pricer.Add
    cart/cart.go imports money
    cart/cart.go::New calls Store.Save
    cart/cart.go calls money.round
    main.go depends_on testing
    main.go depends_on money/tax
    money depends_on cart
  method-or-nested: cart/cart.go defines Add
  unknown-receiver: cart/cart.go calls Store.Flush
  same-package: cart/cart.go depends_on sort
Second names:
  files:
    go.mod: |
      module example.com/shop
      go 1.22
    compat/compat.go: |
      package compat
      import ("encoding/json"; "errors"; "sync")
      var Marshal = json.Marshal
      var Encode = json.Marshal
      type Lock = sync.Mutex
      var ErrGone = errors.New("gone")
      const Limit = 30
    cart/cart.go: |
      package cart
      type Cart struct{ Base }
      type Base struct{}
      func (b *Base) Save() {}
      type Basket = Cart
      func New() *Cart { return &Cart{} }
      var Make = New
    cart/other.go: |
      package cart
      func other() { Make(); var b Basket; b.Save() }
    main.go: |
      package main
      import ( c "example.com/shop/compat"; "example.com/shop/cart" )
      const Max = c.Limit
      func main() { c.Encode(1); var l c.Lock; l.Lock(); cart.Make().Save(); _ = cart.Basket{} }
      func get() cart.Basket { return cart.Basket{} }
      type Big struct { cart.Basket }
    mode.go: |
      package main
      import "os"
      var Out = os.Stdout
      const quiet = iota
    log.go: |
      package main
      func log() int { Out.Sync(); return quiet }
    plain.go: |
      package main
      import "example.com/shop/compat"
      func plain() error { return compat.ErrGone }
  true: |
    main.go calls json.Marshal
    main.go calls cart.New
    main.go calls Base.Save
    main.go::Big inherits Base
    cart/other.go calls New
  re-export: |
    main.go uses sync.Mutex
    main.go uses encoding/json
    log.go uses os
    log.go uses os.Stdout
    main.go uses Cart
    cart/other.go uses Cart
  false: |
    main.go calls json.Unmarshal
    main.go calls xml.Marshal
    main.go uses other.Cart
    plain.go uses encoding/json
    plain.go calls errors.New
    log.go uses iota
    main.go uses sync
