//! Declarations, and the headers of procedures.

use tac_ir::{Dialect, INTEGER_WIDTHS, Kind, Mode, Type};

use super::reader::Reader;
use super::shapes::{Rule, Tree};
use super::tokens::Token;
use crate::diagnostics::Mistake;
use crate::spellings::Class;
use crate::stated::Declared;
use crate::syntax::{Bracket, Declaration, Header, Node, What};

/// An array's sizes and its lower bounds.
type Dimensions = (Box<[u64]>, Box<[i64]>);

impl<'a> Reader<'a, '_> {
    /// `int a, b[10], c = 1` or `a, b: integer`
    pub(super) fn declaration(&mut self, tree: &Tree) -> Result<(), Mistake<'a>> {
        let says = |class| {
            tree.all(Rule::storage)
                .any(|word| self.tokens[word.start].class == class)
        };
        let is_global = says(Class::Global);
        let is_array = says(Class::Array);
        let has_word = |spelling: &str| {
            tree.all(Rule::storage)
                .any(|word| self.tokens[word.start].text.eq_ignore_ascii_case(spelling))
        };
        let is_static = has_word("static") && !has_word("const");
        let mut name = "";
        for child in &tree.children {
            match child.rule {
                Rule::storage | Rule::type_name => {}
                Rule::declarator => {
                    let mut declaration = self.declarator(child, tree.find(Rule::type_name))?;
                    declaration.is_global = is_global;
                    declaration.is_static = is_static;
                    if is_array && child.find(Rule::pointer).is_none() {
                        declaration.declared.kind = Some(Kind::Array);
                    }
                    name = declaration.name;
                    self.push(What::Declare(Box::new(declaration)), name);
                }
                Rule::round_sizes => {
                    // PL/I and Fortran count from 1.
                    let (sizes, lower_bounds) = self.dimensions(&child.children, Some(1))?;
                    self.own.define_array(name);
                    if let Some(What::Declare(array)) =
                        self.listing.items.last_mut().map(|item| &mut item.what)
                    {
                        array.declared.kind = Some(Kind::Array);
                        array.declared.sizes = sizes;
                        array.declared.lower_bounds = lower_bounds;
                    }
                }
                Rule::listed => {
                    let array = self.add(Node::Name(name));
                    for (index, value) in (0..).zip(self.values(&child.children)?) {
                        let index = self.add(Node::Int(index));
                        let place = self.cell(array, &[index]);
                        self.push(What::Assign { place, value }, self.text(tree));
                    }
                }
                _ => {
                    let what = What::Assign {
                        place: self.add(Node::Name(name)),
                        value: self.assigned_value(child)?,
                    };
                    self.push(what, self.text(tree));
                }
            }
        }
        Ok(())
    }

    fn declarator(
        &mut self,
        tree: &Tree,
        type_name: Option<&Tree>,
    ) -> Result<Declaration<'a>, Mistake<'a>> {
        let name = tree.find(Rule::name).expect("a declarator has a name");
        let name = self.tokens[name.start];
        self.own.define_variable(name);
        let parts = type_name
            .into_iter()
            .chain([tree])
            .flat_map(|tree| &tree.children);
        let bounds: Vec<_> = parts
            .filter(|part| matches!(part.rule, Rule::size | Rule::no_size))
            .collect();
        let (sizes, lower_bounds) = self.dimensions(bounds.iter().copied(), None)?;
        let ty = type_name.and_then(|type_name| self.type_name(type_name));
        let stars = tree.all(Rule::pointer).count();
        let is_array = !bounds.is_empty();
        let word = type_name
            .and_then(|type_name| self.last_type_word(type_name))
            .map_or("", |word| word.text);
        let record = self.record_names.get(word).map(|name| (name.into(), stars));
        let mut declared = Declared {
            ty,
            sizes,
            lower_bounds,
            record,
            ..Declared::default()
        };
        if is_array {
            declared.kind = Some(Kind::Array);
        } else if stars > 0 || (declared.record.is_none() && self.is_one_word(word, ty)) {
            declared.kind = Some(Kind::Scalar);
        }
        if stars > 0 {
            declared.ty = Some(self.listing.integer);
        } else if is_array && matches!(ty, Some(Type::INT | Type::INT32)) {
            declared.width = type_name.and_then(|type_name| self.width(type_name));
        }
        if stars == 1 && !is_array && declared.record.is_none() {
            point_to(&mut declared, ty, word);
        }
        Ok(Declaration {
            declared,
            ..Declaration::of(name.text)
        })
    }

    /// The sizes and the lower bounds in `[10][1..20]`, if all of them are constants.
    fn dimensions<'t>(
        &mut self,
        trees: impl IntoIterator<Item = &'t Tree>,
        usual_low: Option<i64>,
    ) -> Result<Dimensions, Mistake<'a>> {
        let mut sizes = Vec::new();
        let mut lows = Vec::new();
        for tree in trees {
            let bounds = self.values(&tree.children)?;
            let exprs = &self.listing.exprs;
            let bounds: Vec<Node> = bounds.iter().map(|&bound| exprs[bound]).collect();
            let (low, size) = match bounds[..] {
                [Node::Int(size)] => (usual_low, i128::from(size)),
                [Node::Int(low), Node::Int(high)] => {
                    (Some(low), i128::from(high) - i128::from(low) + 1)
                }
                _ => return Ok(Dimensions::default()),
            };
            let Ok(size) = u64::try_from(size) else {
                return Ok(Dimensions::default());
            };
            sizes.push(size);
            lows.push(low);
        }
        if lows.iter().all(Option::is_none) {
            lows.clear();
        }
        let lows = lows.into_iter().map(Option::unwrap_or_default).collect();
        Ok((sizes.into(), lows))
    }

    /// The width that a word of a type such as `unsigned char` gives.
    fn width(&self, type_name: &Tree) -> Option<u8> {
        let tokens = &self.tokens[type_name.start..type_name.end];
        for (word, width) in INTEGER_WIDTHS {
            if tokens
                .iter()
                .any(|token| token.text.eq_ignore_ascii_case(word))
            {
                return Some(width);
            }
        }
        None
    }

    /// The last word of a type counts, as in `long double`.
    fn last_type_word(&self, tree: &Tree) -> Option<Token<'a>> {
        let mut tokens = self.tokens[tree.start..tree.end].iter();
        tokens
            .rfind(|token| token.class.is_type() && token.class != Class::Void)
            .copied()
    }

    pub(super) fn type_name(&mut self, tree: &Tree) -> Option<Type> {
        let ty = self.type_of_word(self.last_type_word(tree)?)?;
        let is_long = self.tokens[tree.start..tree.end]
            .iter()
            .any(|token| token.text == "long");
        Some(if is_long && ty == Type::INT32 {
            Type::INT
        } else {
            ty
        })
    }

    pub(super) fn type_of_word(&mut self, word: Token) -> Option<Type> {
        let ty = match (word.class, stated_width(word.text)) {
            (Class::Int | Class::Float, Some(ty)) => ty,
            (Class::Int, _) if self.listing.origin == Some(Dialect::Bril) => {
                word.text.parse().unwrap_or_default()
            }
            (Class::Int, _) if ["long", "i64"].contains(&word.text) => Type::INT,
            (Class::Int, _) => self.listing.integer,
            (Class::Float, _) => Type::FLOAT,
            (Class::String, _) => Type::STRING,
            _ => return None,
        };
        self.seen.has_single |= ty == Type::FLOAT32;
        Some(ty)
    }

    /// Whether a declaration without brackets rules out an array. Only `int a` at 64 bits leaves that to the uses of `a`.
    fn is_one_word(&self, word: &str, ty: Option<Type>) -> bool {
        ty == Some(Type::INT32) || (ty == Some(Type::INT) && stated_width(word).is_some())
    }

    /// How a formal says that it is passed: with a word such as `ref`, or with `&`.
    fn mode(&self, formal: &Tree) -> Option<Mode> {
        let word = formal.find(Rule::mode);
        match word.map(|word| self.tokens[word.start].class) {
            Some(Class::ByValue) => Some(Mode::Value),
            Some(Class::ByName) => Some(Mode::Name),
            Some(Class::ByRef | Class::Var) => Some(Mode::Ref),
            _ if formal.find(Rule::reference).is_some() => Some(Mode::Ref),
            _ => None,
        }
    }

    /// `proc f(a, ref b)`, in any of its spellings, or a prototype.
    pub(super) fn header(&mut self, tree: &Tree) -> Result<What<'a>, Mistake<'a>> {
        let Some(name) = tree.find(Rule::name) else {
            return Ok(What::Begin(Bracket::Proc));
        };
        let returns_pointer =
            name.start > tree.start && self.tokens[name.start - 1].class == Class::Star;
        let name = self.tokens[name.start];
        // A prototype such as `double sqrt(double);` announces the built-in, and does not hide it.
        if tree.rule != Rule::prototype {
            self.own.define_procedure(name, &self.lexer.spellings);
        }
        let result = match tree.find(Rule::type_name) {
            Some(result) if !returns_pointer => self.type_name(result),
            _ => None,
        };
        let result_word = tree
            .find(Rule::type_name)
            .and_then(|result| self.last_type_word(result));
        let returned_record = result_word
            .and_then(|word| self.record_names.get(word.text))
            .map(Into::into);
        let list = tree
            .find(Rule::formals)
            .unwrap_or(tree)
            .find(Rule::formal_list);
        let mut formals = Vec::new();
        for formal in list.iter().flat_map(|list| &list.children) {
            formals.extend(self.formal(formal)?);
        }
        // `f()` says that there are no parameters. A bare `f` leaves that open, and `f(int, int)` does not name them.
        let is_type = |formal: &Declaration| {
            self.lexer
                .spellings
                .get(formal.name)
                .is_some_and(|(class, _)| class.is_type())
        };
        let is_core = self.tokens[tree.start].text == "proc"
            && self
                .tokens
                .get(tree.end)
                .is_some_and(|next| next.class == Class::OpenCurly);
        let has_only_types = tree.rule != Rule::prototype
            && !is_core
            && !formals.is_empty()
            && formals.iter().all(is_type);
        let has_list = (list.is_some() || tree.find(Rule::formals).is_some()) && !has_only_types;
        let ends_line =
            tree.end == self.tokens.len() && self.tokens[tree.end - 1].class == Class::Close;
        Ok(What::Header(Box::new(Header {
            name: name.text,
            formals: has_list.then_some(formals),
            result,
            returned_record,
            is_core,
            is_like_prototype: ends_line && self.tokens[tree.start].class.is_type(),
        })))
    }

    /// `ref a`, `int a[]`, or Pascal's `var x, y: integer`.
    pub(super) fn formal(&mut self, tree: &Tree) -> Result<Vec<Declaration<'a>>, Mistake<'a>> {
        let mut formals = Vec::new();
        for declarator in tree.all(Rule::declarator) {
            let mut declaration = Declaration {
                mode: self.mode(tree),
                ..self.declarator(declarator, tree.find(Rule::type_name))?
            };
            let word = tree
                .find(Rule::type_name)
                .and_then(|type_name| self.last_type_word(type_name));
            let declared = &mut declaration.declared;
            let is_array = declared.kind == Some(Kind::Array);
            // An array or a record arrives as its address.
            if let Some((_, stars)) = &mut declared.record
                && (is_array || *stars == 0)
            {
                *stars += 1;
            }
            if is_array {
                let array = std::mem::replace(declared, Declared::of_type(self.listing.integer));
                declared.record = array.record;
                if declared.record.is_none() && declarator.find(Rule::pointer).is_none() {
                    point_to(declared, array.ty, word.map_or("", |word| word.text));
                }
                if declared.pointer_type().is_some() && array.ty.is_some_and(Type::is_narrow) {
                    declared.sizes = array.sizes;
                }
            }
            formals.push(declaration);
        }
        Ok(formals)
    }
}

/// The type of a word that says its width, such as `int32` or `int64_t`.
fn stated_width(word: &str) -> Option<Type> {
    match word.replace('_', "").to_ascii_lowercase().as_str() {
        "int32" | "int32t" => Some(Type::INT32),
        "int64" | "int64t" => Some(Type::INT),
        "float32" => Some(Type::FLOAT32),
        "float64" => Some(Type::FLOAT),
        _ => None,
    }
}

/// Makes a pointer to cells of a type, which is spelt with this word. A `char *` may as well be a string.
fn point_to(declared: &mut Declared, cell: Option<Type>, word: &str) {
    declared.points_to = cell.filter(|_| word != "char");
    declared.is_typed_pointer =
        cell.is_some_and(Type::is_float) || stated_width(word) == Some(Type::INT32);
}
