//! What the `syn` crate finds in each file named on standard input. See ../../oracle.py for the fields.
use quote::ToTokens;
use std::collections::BTreeMap;
use std::io::BufRead;
use syn::visit::{self, Visit};
use syn::*;

#[derive(Default)]
struct Reader {
    found: BTreeMap<&'static str, Vec<String>>,
    owners: Vec<String>,
    depth: usize,
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect::<String>())
}

fn spelt(path: &Path) -> String {
    path.segments.iter().map(|each| each.ident.to_string()).collect::<Vec<_>>().join("::")
}

impl Reader {
    fn add(&mut self, key: &'static str, value: impl ToString) {
        self.found.entry(key).or_default().push(quoted(&value.to_string()));
    }

    fn pair(&mut self, key: &'static str, owner: &Option<String>, value: impl ToString) {
        if let Some(owner) = owner {
            self.found.entry(key).or_default().push(format!("[{},{}]", quoted(owner), quoted(&value.to_string())));
        }
    }

    /// The qualified name, or None inside a body.
    fn declare(&mut self, name: &Ident, attributes: &[Attribute]) -> Option<String> {
        self.add("declared", name);
        let qualified = (self.depth == 0).then(|| [&self.owners[..], &[name.to_string()]].concat().join("::"))?;
        self.add("defines", &qualified);
        let owner = Some(qualified);
        for each in attributes.iter().filter(|each| !each.path.is_ident("doc")) {
            self.pair("decorated_by", &owner, spelt(&each.path));
        }
        owner
    }

    fn function(&mut self, signature: &Signature, attributes: &[Attribute]) {
        let name = self.declare(&signature.ident, attributes);
        for input in &signature.inputs {
            if let FnArg::Typed(PatType { pat, .. }) = input {
                if let Pat::Ident(each) = &**pat {
                    self.pair("has_parameter", &name, &each.ident);
                }
            }
        }
        if let ReturnType::Type(_, returned) = &signature.output {
            self.pair("returns", &name, returned.to_token_stream());
        }
    }

    fn imported(&mut self, prefix: &str, tree: &UseTree) {
        match tree {
            UseTree::Path(each) => self.imported(&format!("{prefix}{}::", each.ident), &each.tree),
            UseTree::Group(group) => group.items.iter().for_each(|each| self.imported(prefix, each)),
            UseTree::Glob(_) => self.add("imports", prefix.trim_end_matches(':')),
            UseTree::Name(UseName { ident }) | UseTree::Rename(UseRename { ident, .. }) => {
                self.add("imports", format!("{prefix}{ident}").trim_end_matches("::self"))
            }
        }
    }
}

impl<'ast> Visit<'ast> for Reader {
    fn visit_item(&mut self, item: &'ast Item) {
        let owner = match item {
            Item::Struct(ItemStruct { ident, attrs, .. })
            | Item::Enum(ItemEnum { ident, attrs, .. })
            | Item::Union(ItemUnion { ident, attrs, .. })
            | Item::Trait(ItemTrait { ident, attrs, .. })
            | Item::Type(ItemType { ident, attrs, .. })
            | Item::Static(ItemStatic { ident, attrs, .. })
            | Item::Macro(ItemMacro { ident: Some(ident), attrs, .. })
            | Item::Mod(ItemMod { ident, attrs, content: Some(_), .. }) => {
                self.declare(ident, attrs);
                Some(ident.to_string())
            }
            Item::Const(each) => {
                let name = self.declare(&each.ident, &each.attrs);
                if let Expr::Lit(literal) = &*each.expr {
                    self.pair("has_value", &name, literal.to_token_stream());
                }
                None
            }
            Item::Mod(each) => {
                self.add("declared", &each.ident);
                self.add("modules", &each.ident);
                None
            }
            Item::Impl(each) => Some(match &*each.self_ty {
                Type::Path(path) => path.path.segments.last().unwrap().ident.to_string(),
                _ => "?".into(),
            }),
            Item::Fn(each) => {
                self.function(&each.sig, &each.attrs);
                None
            }
            Item::Use(each) => {
                self.imported("", &each.tree);
                None
            }
            _ => None,
        };
        if let Item::Impl(ItemImpl { trait_: Some((None, implemented, _)), .. }) = item {
            self.pair("inherits", &owner, spelt(implemented));
        }
        self.owners.extend(owner.clone());
        visit::visit_item(self, item);
        owner.map(|_| self.owners.pop());
    }

    fn visit_impl_item_method(&mut self, node: &'ast ImplItemMethod) {
        self.function(&node.sig, &node.attrs);
        visit::visit_impl_item_method(self, node);
    }

    fn visit_trait_item_method(&mut self, node: &'ast TraitItemMethod) {
        self.function(&node.sig, &node.attrs);
        visit::visit_trait_item_method(self, node);
    }

    fn visit_impl_item_const(&mut self, node: &'ast ImplItemConst) {
        self.declare(&node.ident, &node.attrs);
        visit::visit_impl_item_const(self, node);
    }

    fn visit_impl_item_type(&mut self, node: &'ast ImplItemType) {
        self.declare(&node.ident, &node.attrs);
        visit::visit_impl_item_type(self, node);
    }

    fn visit_variant(&mut self, node: &'ast Variant) {
        self.declare(&node.ident, &node.attrs);
        self.owners.push(node.ident.to_string());
        visit::visit_variant(self, node);
        self.owners.pop();
    }

    fn visit_field(&mut self, node: &'ast Field) {
        node.ident.as_ref().map(|name| self.declare(name, &node.attrs));
        visit::visit_field(self, node);
    }

    fn visit_block(&mut self, node: &'ast Block) {
        self.depth += 1;
        visit::visit_block(self, node);
        self.depth -= 1;
    }

    fn visit_path(&mut self, node: &'ast Path) {
        if node.segments.len() > 1 {
            self.add("paths", spelt(node));
        }
        visit::visit_path(self, node);
    }

    fn visit_expr_call(&mut self, node: &'ast ExprCall) {
        if let Expr::Path(ExprPath { path, qself, .. }) = &*node.func {
            self.add("called", &path.segments.last().unwrap().ident);
            if qself.is_none() && path.segments.len() > 1 {
                self.add("calls", spelt(path));
                self.add("uses", spelt(path));
            }
        }
        visit::visit_expr_call(self, node);
    }

    fn visit_expr_method_call(&mut self, node: &'ast ExprMethodCall) {
        self.add("called", &node.method);
        visit::visit_expr_method_call(self, node);
    }

    fn visit_macro(&mut self, node: &'ast Macro) {
        self.add("called", &node.path.segments.last().unwrap().ident);
        // syn does not read a macro's body, so it can deny nothing about the words there.
        for word in node.tokens.to_string().split(|each: char| !each.is_alphanumeric() && each != '_') {
            self.add("words", word);
            self.add("called", word);
        }
        visit::visit_macro(self, node);
    }

    fn visit_attribute(&mut self, node: &'ast Attribute) {
        if !node.path.is_ident("doc") {
            for word in node.to_token_stream().to_string().split(|each: char| !each.is_alphanumeric() && each != '_') {
                self.add("words", word);
            }
        }
    }

    fn visit_ident(&mut self, node: &'ast Ident) {
        self.add("words", node);
    }
}

fn main() {
    for path in std::io::stdin().lock().lines().map(|line| line.unwrap()) {
        // A file that syn cannot parse gives no facts.
        if let Ok(file) = parse_file(&std::fs::read_to_string(&path).unwrap()) {
            let mut reader = Reader::default();
            reader.visit_file(&file);
            let fields: String = reader.found.iter().map(|(key, values)| format!(",\"{key}\":[{}]", values.join(","))).collect();
            println!("{{\"path\":{}{fields}}}", quoted(&path));
        }
    }
}
