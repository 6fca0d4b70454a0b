//! Syntax to typed IR, by FXC's lax rules. A declaration is checked when something first reaches it.

mod access;
mod buffer;
mod convert;
mod declaration;
mod entry;
mod expression;
mod function;
mod intrinsic;
mod operator;
mod statement;
mod texture;

use std::rc::Rc;

use bumpalo::Bump;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::{
    ast::{self, Item},
    ir::{Block, Expr, Facts, Local, Module, Op, Stmt},
    lex::Token,
    limits,
    parse::{self, TypeNames},
    report::{Fault, Outcome, Sources, Span},
    types::{Struct, Type},
};
use crate::Diagnostic;

/// What a name stands for.
#[derive(Clone)]
enum Binding {
    Value(Expr),
    Type(Type),
}

struct Declared {
    binding: Binding,
    scope: usize,
    /// A `for` variable outlives its loop, yet may be declared again.
    is_counter: bool,
}

/// The function or initialiser being checked.
#[derive(Default)]
struct Frame<'a> {
    /// The last item that it can see.
    horizon: usize,
    /// The innermost declaration of each name is last.
    names: HashMap<&'a str, SmallVec<[Declared; 1]>>,
    /// The names that each open block has declared.
    scopes: Vec<Vec<&'a str>>,
    locals: Vec<Local>,
    /// Where statements go, also those hoisted out of expressions.
    block: Block,
    result: Option<Type>,
    has_returned: bool,
    /// In a method, its struct, and the object unless the method is static.
    owner: Option<Rc<Struct>>,
    this: Option<Expr>,
    can_break: bool,
    can_continue: bool,
    /// Counts the writes and impure calls so far, to tell whether an expression had any.
    effects: usize,
    facts: Facts,
}

/// A function, and the names of the objects and uniforms that stand in for its parameters.
type Instance<'a> = (*const ast::Function<'a>, Vec<String>);

pub struct Checker<'a> {
    pub sources: &'a Sources,
    pub module: Module,
    /// The uniforms whose initialisers were ignored.
    pub initialised_uniforms: Vec<ast::Name<'a>>,
    arena: &'a Bump,
    /// Of the stages still to come.
    token_lists: std::slice::Iter<'a, Vec<Token<'a>>>,
    items: &'a [Item<'a>],
    type_names: TypeNames<'a>,
    /// The indices of the items of each name, in order.
    named_items: HashMap<&'a str, SmallVec<[usize; 2]>>,
    /// In both, `None` marks one that is being checked, and so must not be reached again.
    resolved_items: HashMap<usize, Option<Binding>>,
    instances: HashMap<Instance<'a>, Option<usize>>,
    signatures: HashMap<*const ast::Function<'a>, Rc<[Type]>>,
    /// By struct: its methods, and their horizon.
    methods: HashMap<usize, (&'a [ast::Function<'a>], usize)>,
    /// By name and type, their indices among the globals: one that is declared again is still one variable.
    uniforms: HashMap<(&'a str, String), usize>,
    warnings: Vec<Fault>,
    frame: Frame<'a>,
    depth: usize,
    operations: u64,
}

/// More would bury the first, and each takes a pass over its file to place.
const MOST_WARNINGS: usize = 100;

impl<'a> Checker<'a> {
    pub fn new(arena: &'a Bump, token_lists: &'a [Vec<Token<'a>>], sources: &'a Sources) -> Outcome<Self> {
        let mut checker = Self {
            sources,
            module: Module::default(),
            initialised_uniforms: Vec::new(),
            arena,
            token_lists: token_lists.iter(),
            items: &[],
            type_names: TypeNames::default(),
            named_items: HashMap::default(),
            resolved_items: HashMap::default(),
            instances: HashMap::default(),
            signatures: HashMap::default(),
            methods: HashMap::default(),
            uniforms: HashMap::default(),
            warnings: Vec::new(),
            frame: Frame::default(),
            depth: 0,
            operations: 0,
        };
        checker.next_stage().map(|()| checker)
    }

    /// Turns to the program as the next stage sees it, if that differs. All stages share the module.
    pub fn next_stage(&mut self) -> Outcome<()> {
        let Some(tokens) = self.token_lists.next() else { return Ok(()) };
        self.type_names.clear();
        self.named_items.clear();
        self.resolved_items.clear();
        self.items =
            self.arena.alloc_slice_copy(&parse::program(self.arena, tokens, &mut self.type_names, self.sources)?);
        for (index, item) in self.items.iter().enumerate() {
            self.named_items.entry(item.name().text).or_default().push(index);
        }
        Ok(())
    }

    pub fn items(&self) -> &'a [Item<'a>] {
        self.items
    }

    /// Keeps a warning, if it is about the user's code and new.
    pub fn warn(&mut self, warning: Fault) {
        let place = |fault: &Fault| (self.sources.get(fault.span).map(|source| &source.file.path), fault.span.start);
        let is_new = self.warnings.iter().all(|old| place(old) != place(&warning));
        if is_new && self.sources.is_users(warning.span) && self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning);
        }
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        self.warnings.drain(..).map(|warning| self.sources.locate(warning)).collect()
    }

    /// Runs `check` in a new frame that sees the items up to `horizon`.
    pub fn at_item<T>(&mut self, horizon: usize, check: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let outer = std::mem::replace(&mut self.frame, Frame { horizon, scopes: vec![Vec::new()], ..Frame::default() });
        let outcome = check(self);
        self.frame = outer;
        outcome
    }

    fn deeper<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.depth >= limits::CHECK_DEPTH {
            return Err(span.error(format!("the code is deeper than the limit of {} operations", limits::CHECK_DEPTH)));
        }
        self.spend(1, span)?;
        self.depth += 1;
        let outcome = check(self);
        self.depth -= 1;
        outcome
    }

    fn spend(&mut self, operations: u32, span: Span) -> Outcome<()> {
        self.operations += u64::from(operations);
        self.frame.facts.size += u64::from(operations);
        if self.operations.max(self.frame.facts.size) > limits::OPERATIONS {
            return Err(span.error(format!("the program has more than the limit of {} operations", limits::OPERATIONS)));
        }
        Ok(())
    }

    fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.frame.scopes.push(Vec::new());
        let outcome = check(self);
        for name in self.frame.scopes.pop().unwrap_or_default() {
            self.frame.names.entry(name).or_default().pop();
        }
        outcome
    }

    /// The statements that `check` makes, apart from the current block.
    fn captured<T>(&mut self, check: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<(Block, T)> {
        let outer = std::mem::take(&mut self.frame.block);
        let outcome = check(self);
        let block = std::mem::replace(&mut self.frame.block, outer);
        Ok((block, outcome?))
    }

    fn bind(&mut self, name: ast::Name<'a>, binding: Binding, is_counter: bool) -> Outcome<()> {
        let scope = self.frame.scopes.len();
        let declared = self.frame.names.entry(name.text).or_default();
        if declared.last().is_some_and(|old| old.scope == scope && !old.is_counter && !is_counter)
            && !name.text.is_empty()
        {
            return Err(name.span.error(format!("`{}` is already declared in this block", name.text)));
        }
        declared.push(Declared { binding, scope, is_counter });
        self.frame.scopes[scope - 1].push(name.text);
        Ok(())
    }

    /// The items of this name that come no later than the horizon.
    fn visible_items(&self, name: &str) -> &[usize] {
        let all = self.named_items.get(name).map_or(&[][..], |all| all);
        &all[..all.partition_point(|&index| index <= self.frame.horizon)]
    }

    /// The innermost value, or type, of this name.
    fn lookup(&mut self, name: ast::Name, wants_type: bool) -> Outcome<Option<Binding>> {
        let mut declared = self.frame.names.get(name.text).into_iter().flatten().rev();
        if let Some(found) = declared.find(|found| matches!(found.binding, Binding::Type(_)) == wants_type) {
            return Ok(Some(found.binding.clone()));
        }
        if let (false, Some(this), Some(owner)) = (wants_type, self.frame.this.clone(), &self.frame.owner) {
            match owner.fields.iter().position(|field| field.name == name.text) {
                Some(member) => return Ok(Some(Binding::Value(self.part(this, member)))),
                None if name.text == "this" => return Ok(Some(Binding::Value(this))),
                None => {}
            }
        }
        let found = self.visible_items(name.text).iter().rev().find(|&&index| match self.items[index] {
            Item::Variable(_) => !wants_type,
            // In `typedef struct A { .. } A;` the typedef's own type is the struct.
            Item::Typedef(_) => wants_type && index != self.frame.horizon,
            Item::Struct(_) => wants_type,
            Item::Function(_) => false,
        });
        found.copied().map(|index| self.resolve_item(index, name.span)).transpose()
    }

    /// The fault of using a name that is not in scope.
    fn undeclared(&self, what: &str, name: ast::Name) -> Fault {
        let fault = name.span.error(format!("unknown {what} `{}`", name.text));
        let later =
            self.named_items.get(name.text).and_then(|all| all.last()).filter(|&&last| last > self.frame.horizon);
        if later.is_some() {
            return fault.with_help("it is declared further down: move that above its first use");
        }
        if let Some(cg) = super::cg_for_glsl(name.text) {
            return fault.with_help(format!("that is GLSL; in Cg write `{cg}`"));
        }
        let locals = self.frame.scopes.iter().flatten().copied();
        let candidates = locals.chain(self.named_items.keys().copied()).chain(intrinsic::names());
        fault.suggesting(name.text, candidates.filter(|&candidate| candidate != name.text))
    }

    fn local(&mut self, name: &str, ty: Type) -> Expr {
        self.frame.locals.push(Local { name: name.into(), ty: ty.clone(), is_const: false, needs_zero: false });
        Expr::leaf(ty, Op::Local(self.frame.locals.len() - 1))
    }

    /// Evaluates `value` now, into a temporary.
    fn snapshot(&mut self, value: Expr) -> Expr {
        let temporary = self.local("", value.ty.clone());
        self.frame.block.push(Stmt::Assign(temporary.clone(), value));
        temporary
    }

    /// `value` in a form that is cheap to repeat.
    fn share(&mut self, value: Expr) -> Expr {
        fn is_cheap(expr: &Expr) -> bool {
            match (&expr.op, &expr.operands[..]) {
                (Op::Member(_) | Op::Swizzle(_) | Op::Index, [base, index @ ..]) => {
                    is_cheap(base) && index.iter().all(|index| index.operands.is_empty())
                }
                (op, _) => matches!(op, Op::Literal(_) | Op::Zero | Op::Local(_) | Op::Global(_) | Op::Object(_)),
            }
        }
        if is_cheap(&value) { value } else { self.snapshot(value) }
    }
}
