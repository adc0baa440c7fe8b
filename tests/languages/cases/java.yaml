Imports:
  files:
    A.java: |
      package app;

      import java.util.List;
      import java.io.*;
      import java.time.Clock;
      import static java.util.Objects.requireNonNull;
      import static org.junit.Assert.*;

      /** See {@link java.util.Set}. */
      class A {
        @Override
        List<String> load(File file) {
          assertTrue(requireNonNull(file));
          java.nio.file.Files.readString(null);
          System.out.println("Not a Map here");
          return List.of();
        }
      }
  true: |
    A.java imports java.util.List
    A.java imports List
    A.java imports java.util
    A.java imports java.io
    A.java imports java.io.*
    A.java imports java.util.Objects
    A.java imports requireNonNull
    A.java imports org.junit.Assert
    A.java uses java.util.List
    A.java uses File
    A.java uses java.lang.String
    A.java uses java.nio.file.Files
    A.java uses @Override
    A.java calls Objects.requireNonNull
    A.java calls assertTrue
    A.java calls Files.readString
    A.java calls System.out.println
    A.java calls java.util.List.of
    A.java depends_on java.nio.file
  false: |
    A.java imports java.util.Set
    A.java uses Map
    A.java imports java.awt.List
    A.java calls Stream.of
    A.java defines List
  import-only: A.java uses Clock
  star-import: |
    A.java imports java.io.File
    A.java uses java.io.File
    A.java calls Assert.assertTrue
  qualified-name: A.java imports java.nio.file.Files
  decorator: A.java calls Override

Packages, nested classes and overloads:
  files:
    src/main/java/shop/Cart.java: |
      package shop;
      import shop.money.*;
      public class Cart extends Base {
        static final int LIMIT = 3;
        private Store store;
        Cart() { super(); }
        int total() { return total(1); }
        int total(int tax) { int local = Money.round(tax); lock(); return local; }
        void store() { store.save(); find().flush(); items.forEach(Line::check); }
        public static class Builder { Cart build() { return new Cart(); } }
        enum Size { SMALL }
        record Line(int cost) {}
      }
    src/main/java/shop/Base.java: "package shop;\nclass Base { void lock() {} }\nclass Store { void save() {} }\n"
    src/main/java/shop/Unused.java: "package shop;\nclass Unused {}\n"
    src/main/java/shop/money/Money.java: |
      package shop.money;
      import java.math.BigDecimal;
      public class Money { public static int round(int n) { return n; } }
    src/main/java/shop/money/Rate.java: "package shop.money;\npublic class Rate {}\n"
    src/test/java/shop/CartTest.java: "package shop;\nclass CartTest { void t() { new Cart.Builder().build(); var c = new Cart(); c.lock(); } }\n"
  true: |
    src/main/java/shop/Cart.java defines Cart
    src/main/java/shop/Cart.java defines shop.Cart
    src/main/java/shop/Cart.java defines Cart.total
    src/main/java/shop/Cart.java defines Cart#total(int)
    src/main/java/shop/Cart.java defines Cart.LIMIT
    src/main/java/shop/Cart.java defines Cart.Builder.build
    src/main/java/shop/Cart.java defines Builder.build
    src/main/java/shop/Cart.java defines Cart.Size.SMALL
    src/main/java/shop/Cart.java defines Cart.Line.cost
    src/main/java/shop/Cart.java::Cart defines total
    src/main/java/shop/Cart.java::Cart.total calls Money.round
    src/main/java/shop/Cart.java::Cart.total calls Cart.total
    src/main/java/shop/Cart.java::Builder calls Cart
    src/main/java/shop/Cart.java calls shop.money.Money.round
    src/main/java/shop/Cart.java calls Base.lock
    src/main/java/shop/Cart.java calls Store.save
    src/main/java/shop/Cart.java uses shop.Base
    src/main/java/shop/Cart.java depends_on src/main/java/shop/Base.java
    src/main/java/shop/Cart.java depends_on java.math
    src/test/java/shop/CartTest.java calls Base.lock
    src/test/java/shop/CartTest.java depends_on shop.money.Money
    src/test/java/shop/CartTest.java depends_on Cart
  false: |
    src/main/java/shop/Cart.java defines local
    src/main/java/shop/Cart.java defines Store
    src/main/java/shop/Cart.java defines Builder.total
    src/main/java/shop/Cart.java imports shop.Base
    src/main/java/shop/Cart.java::Builder calls Money.round
    src/main/java/shop/Cart.java depends_on shop.Unused
    src/main/java/shop/Cart.java depends_on src/main/java/shop/money/Rate.java
  method-or-nested: |
    src/main/java/shop/Cart.java defines total
    src/main/java/shop/Cart.java defines Builder
  inherited: src/main/java/shop/Cart.java defines Cart.lock
  unknown-receiver: src/main/java/shop/Cart.java calls Store.flush
  callback: src/main/java/shop/Cart.java calls Line.check
Members that are generated:
  files:
    Cart.java: |
      import lombok.Data;
      @Data class Cart { private int total; }
    Plain.java: |
      class Plain { private int total; }
    Point.java: |
      record Point(int x) {}
  inherited: |
    Cart.java defines Cart.getTotal
    Cart.java defines Cart.toString
    Point.java defines Point.hashCode
  false: |
    Cart.java defines Cart.save
    Plain.java defines Plain.getTotal
