Go:
  files:
    a.go: |
      package a
      import "errors"
      type T struct {
          Name string
      }
      // fmt.Errorf("x")
      func f(t *T) error {
          defer t.Close()
          if err := g(T{Name: "a"}); err != nil { return err }
          return errors.New("late")
      }
  true: |
    a.go matches errors.New($X)
    a.go::f matches errors.New($$$)
    a.go matches defer $X.Close()
    a.go matches Name string
    a.go matches Name: $X
    a.go matches err != nil
    a.go matches func f($$$) error { $$$ }
    a.go matches import "errors"
    a.go matches *T
  false: |
    a.go matches fmt.Errorf($X)
    a.go matches errors.New($X, $Y)
    a.go::T matches errors.New($X)
  invalid-pattern: |
    a.go matches errors.New($x)
    a.go matches errors.New(...)
    a.go matches errors.Wrap(

Members and clauses:
  files:
    A.java: |
      class A {
        private final int size = 1;
        @Override public String toString() { try { go(1); } catch (IOException e) { throw new Error(e); } }
      }
    a.ts: |
      class A { total(n: number) { return $(n); } }
      const o: Map<string, number> = f({ retries: 3 });
    a.c: "void f(void) { free(p); }\n#define DROP(x) release(x)\n"
    a.py: "run(cmd, shell=True)\ntry: pass\nexcept OSError: pass\n"
    a.json: '{"name": "a"}'
    a.css: "a { color: red; }"
    a.php: "<?php strlen($text);"
  true: |
    A.java matches go($X)
    A.java matches @Override
    A.java matches private final int $N = $V;
    A.java matches throw new Error($X)
    A.java matches catch (IOException $E) { $$$ }
    a.ts matches total($$$) { $$$ }
    a.ts matches retries: $N
    a.ts matches Map<string, $V>
    a.ts matches $($X)
    a.c matches free($P)
    a.py matches except OSError: $$$
    a.json matches "name": "a"
    a.css matches color: red;
    a.php matches strlen($text)
  false: |
    A.java matches stop($X)
    A.java matches @Deprecated
    a.ts matches timeout: $N
    a.c matches malloc($N)
    a.py matches shell=False
    a.json matches "name": "b"
    a.php matches strlen($other)
  invalid-pattern: |
    A.java matches go($arg)
    a.py matches run(...)
    a.ts matches get$NAME()
  two-parsings: |
    a.py matches shell=True
  macro-body: |
    a.c matches release($X)

Rust:
  files:
    a.rs: |
      lazy_static! { static ref WORD: Regex = Regex::new("a").unwrap(); }
      #[derive(Debug)]
      struct S { name: Option<String> }
      fn f() { let x = g()?; println!("{x}"); }
  true: |
    a.rs matches println!($$$)
    a.rs matches let $X = g()?
    a.rs matches Option<$T>
    a.rs matches #[derive($$$)]
  false: |
    a.rs matches $X.expect($Y)
  macro-body: |
    a.rs matches Regex::new($$$)
    a.rs matches $X.unwrap()
