//! Types, structs, globals and local variables.

use std::rc::Rc;

use super::{Binding, Checker};
use crate::{
    cg::{
        ast::{self, ExprKind, Item, Modifiers, TypeName, Variable},
        ir::{Expr, Global, Op, Stmt, Storage},
        limits,
        report::{Outcome, Span},
        types::{Class, Field, Numeric, Object, Struct, Type},
    },
    shader::Scalar,
};

fn within_limits(ty: Type, span: Span) -> Outcome<Type> {
    if ty.components() > limits::COMPONENTS {
        return Err(span.error(format!("this holds more than the limit of {} numbers", limits::COMPONENTS)));
    }
    if ty.depth() > limits::TYPE_DEPTH {
        return Err(span.error(format!("this type nests deeper than the limit of {}", limits::TYPE_DEPTH)));
    }
    Ok(ty)
}

fn array(element: Type, length: u32, span: Span) -> Outcome<Type> {
    match element {
        Type::Void => Err(span.error("an array cannot hold `void`")),
        Type::Object(_) => Err(span.unsupported(format!("arrays of `{element}` are not supported"))),
        _ if length == 0 => Err(span.error("an array needs at least one element")),
        _ => within_limits(Type::Array(Rc::new(element), length), span),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn named_type(&mut self, &TypeName { name, element, sizes }: &TypeName<'a>) -> Outcome<Type> {
        if let Some(numeric) = Numeric::parse(name.text) {
            return Ok(numeric.into());
        }
        let element = element.map(|element| self.named_type(element)).transpose()?;
        let sizes: Vec<_> = sizes.iter().map(|size| self.size(size)).collect::<Outcome<_>>()?;
        let scalar = element.as_ref().map_or(Some(Scalar::Float), |element| Some(element.numeric()?.scalar));
        Ok(match (name.text, scalar, &sizes[..]) {
            ("void", ..) => Type::Void,
            ("vector", Some(scalar), []) => Numeric::vector(scalar, 4).into(),
            ("vector", Some(scalar), &[columns @ 1..=4]) => Numeric::vector(scalar, columns as u8).into(),
            ("matrix", Some(scalar), []) => Numeric::matrix(scalar, 4, 4).into(),
            ("matrix", Some(scalar), &[rows @ 1..=4, columns @ 1..=4]) => {
                Numeric::matrix(scalar, rows as u8, columns as u8).into()
            }
            ("InputPatch" | "OutputPatch", _, &[points]) => array(element.unwrap_or(Type::Void), points, name.span)?,
            ("vector" | "matrix" | "InputPatch" | "OutputPatch", ..) => {
                return Err(name
                    .span
                    .error(format!("`{}` needs a type and valid sizes between `<` and `>`", name.text)));
            }
            _ => match (Class::parse(name.text), element.unwrap_or(Numeric::floats(4).into())) {
                (Some(class), element) => {
                    let is_texel = element.numeric().is_some_and(|texel| !texel.is_matrix());
                    if !element.is_data() || class.texture_kind().is_some() && !is_texel {
                        return Err(name.span.error(format!("a `{}` cannot hold `{element}`", name.text)));
                    }
                    Type::Object(Rc::new(Object { class, element, name: name.text.into() }))
                }
                (None, _) => match self.lookup(name, true)? {
                    Some(Binding::Type(ty)) => ty,
                    _ => return Err(self.undeclared("type", name)),
                },
            },
        })
    }

    fn size(&mut self, size: &ast::Expr<'a>) -> Outcome<u32> {
        let unknown = || size.span.error("a size must be a constant").with_help("use a `#define` or a `static const`");
        Ok(self.expr(size)?.value().ok_or_else(unknown)?.number() as u32)
    }

    pub(super) fn sized(&mut self, ty: &TypeName<'a>, dimensions: &[Option<ast::Expr<'a>>]) -> Outcome<Type> {
        let span = ty.name.span;
        dimensions.iter().rev().try_fold(self.named_type(ty)?, |element, length| {
            let length = length.as_ref().ok_or_else(|| span.error("this array needs a size, or values in braces"))?;
            let count = self.size(length)?;
            // Its zero is written out in full, once.
            self.operations += u64::from(count.min(limits::COMPONENTS));
            array(element, count, length.span)
        })
    }

    pub fn field(&mut self, variable: &Variable<'a>) -> Outcome<Field> {
        Ok(Field::new(variable, self.sized(&variable.ty, variable.dimensions)?))
    }

    fn structure(&mut self, declared: &ast::Struct<'a>) -> Outcome<Type> {
        let span = declared.name.span;
        let mut fields = match declared.base.map(|base| self.named_type(&base)).transpose()? {
            Some(Type::Struct(base)) => base.fields.clone(),
            Some(other) => return Err(span.error(format!("a struct cannot inherit from `{other}`"))),
            None => Vec::new(),
        };
        if fields.len() + declared.fields.len() + declared.methods.len() > limits::MEMBERS {
            return Err(span.error(format!("the struct has more than the limit of {} members", limits::MEMBERS)));
        }
        let mut names = foldhash::HashSet::default();
        for variable in declared.fields {
            let field = self.field(variable)?;
            match field.ty {
                Type::Void => return Err(field.span.error("a member cannot be `void`")),
                Type::Object(_) => {
                    return Err(field.span.unsupported(format!("a `{}` in a struct is not supported", field.ty)));
                }
                _ if !names.insert(variable.name.text) => {
                    return Err(field
                        .span
                        .error(format!("`{}` already has a member `{}`", declared.name.text, field.name)));
                }
                _ => fields.push(field),
            }
        }
        if fields.is_empty() {
            let modifiers = Modifiers::empty();
            fields.push(Field { name: String::new(), ty: Numeric::FLOAT.into(), semantic: None, modifiers, span });
        }
        self.spend(fields.len() as u32, span)?;
        let built = Rc::new(Struct {
            id: self.module.structs.len(),
            name: declared.name.text.into(),
            components: fields.iter().map(|field| field.ty.components()).fold(0, u32::saturating_add),
            depth: 1 + fields.iter().map(|field| field.ty.depth()).max().unwrap_or(0),
            fields,
        });
        let ty = within_limits(Type::Struct(built.clone()), span)?;
        self.methods.insert(built.id, (declared.methods, self.frame.horizon));
        self.module.structs.push(built);
        Ok(ty)
    }

    /// The type that an item declares, if it is a struct or a typedef.
    pub fn item_type(&mut self, index: usize) -> Outcome<Option<Type>> {
        Ok(if let Binding::Type(ty) = self.resolve_item(index, Span::NOWHERE)? { Some(ty) } else { None })
    }

    pub(super) fn resolve_item(&mut self, index: usize, used_at: Span) -> Outcome<Binding> {
        let item = self.items[index];
        if let Some(known) = self.resolved_items.get(&index) {
            return known.clone().ok_or_else(|| used_at.error(format!("`{}` is defined by itself", item.name().text)));
        }
        self.resolved_items.insert(index, None);
        let binding = self.deeper(used_at, |this| {
            this.at_item(index, |this| match item {
                Item::Variable(variable) => this.refuse_second(variable).and_then(|()| this.global(variable)),
                _ => this.type_item(item),
            })
        });
        match &binding {
            Ok(binding) => self.resolved_items.insert(index, Some(binding.clone())),
            Err(_) => self.resolved_items.remove(&index),
        };
        binding.map_err(|fault| self.sources.blame(fault, used_at))
    }

    /// Users may declare again what the library declares, but not what they did themselves.
    fn refuse_second(&self, variable: &Variable) -> Outcome<()> {
        let is_users = |&&index: &&usize| matches!(self.items[index], Item::Variable(other) if self.sources.is_users(other.name.span));
        match self.visible_items(variable.name.text).iter().filter(is_users).nth(1) {
            Some(_) => Err(variable.name.span.error(format!("`{}` is declared twice", variable.name.text))),
            None => Ok(()),
        }
    }

    fn type_item(&mut self, item: Item<'a>) -> Outcome<Binding> {
        Ok(Binding::Type(match item {
            Item::Struct(declared) => self.structure(declared)?,
            Item::Typedef(alias) => self.sized(&alias.ty, alias.dimensions)?,
            _ => return Err(item.name().span.error("a function cannot be declared inside another")),
        }))
    }

    /// A variable's type and initial value. The value decides the length of `[]`.
    fn initialised(&mut self, variable: &Variable<'a>) -> Outcome<(Type, Option<Expr>)> {
        let span = variable.name.span;
        let (ty, value) = match (variable.dimensions, &variable.value) {
            ([None, inner @ ..], Some(value)) => {
                let (element, items) = (self.sized(&variable.ty, inner)?, self.list_items(value)?);
                let count = items.iter().map(|item| item.ty.components()).fold(0, u32::saturating_add);
                let ty = array(element.clone(), count.div_ceil(element.components().max(1)), span)?;
                (ty.clone(), Some(self.build(&ty, items, value.span)?))
            }
            (dimensions, value) => {
                let ty = self.sized(&variable.ty, dimensions)?;
                (ty.clone(), value.as_ref().map(|value| self.initial_value(&ty, value)).transpose()?)
            }
        };
        if ty == Type::Void { Err(span.error("a variable cannot be `void`")) } else { Ok((ty, value)) }
    }

    pub(super) fn initial_value(&mut self, ty: &Type, value: &ast::Expr<'a>) -> Outcome<Expr> {
        match value.kind {
            ExprKind::List(_) => self.list_items(value).and_then(|items| self.build(ty, items, value.span)),
            _ => self.expr_as(value, ty),
        }
    }

    /// Inner braces mean nothing.
    fn list_items(&mut self, list: &ast::Expr<'a>) -> Outcome<Vec<Expr>> {
        let (mut waiting, mut items) = (vec![*list], Vec::new());
        while let Some(item) = waiting.pop() {
            match item.kind {
                ExprKind::List(inner) => waiting.extend(inner.iter().rev()),
                _ => items.push(item),
            }
        }
        self.operands(&items)
    }

    /// A uniform, object or static. It takes the current frame for the initialiser.
    pub(super) fn global(&mut self, variable: &Variable<'a>) -> Outcome<Binding> {
        let name = variable.name;
        let is_static = variable.modifiers.contains(Modifiers::STATIC);
        let is_const = is_static && variable.modifiers.contains(Modifiers::CONST);
        let (ty, value) = self.initialised(variable)?;
        let storage = match value {
            _ if ty.class() == Some(Class::Writable) => {
                return Err(name
                    .span
                    .unsupported(format!("`{}` is a `{ty}`: shaders cannot write to resources", name.text)));
            }
            _ if !ty.is_data() => {
                return Ok(Binding::Value(value.unwrap_or(Expr::leaf(ty, Op::Object(name.text.into())))));
            }
            _ if !is_static && ty.innermost().numeric().is_none() => {
                self.warn(name.span.warning(format!("`{}` is zero: a material cannot set a struct", name.text)));
                Storage::Static(None)
            }
            _ if !is_static => {
                let is_set =
                    |expr: &Expr| !expr.is_constant() || expr.value().is_some_and(|value| value.number() != 0.0);
                self.initialised_uniforms.extend(value.is_some_and(|value| value.any(&is_set)).then_some(name));
                Storage::Uniform
            }
            Some(value) if is_const && value.value().is_some() => return Ok(Binding::Value(value)),
            Some(value) if is_const && value.is_constant() => Storage::Constant(value),
            Some(value) => {
                self.frame.block.push(Stmt::Return(Some(value)));
                Storage::Static(Some(self.finish_function(name, Vec::new(), ty.clone())?))
            }
            None => Storage::Static(None),
        };
        Ok(Binding::Value(self.add_global(name.text, ty, storage, is_const)))
    }

    fn add_global(&mut self, name: &'a str, ty: Type, storage: Storage, is_const: bool) -> Expr {
        let next = self.module.globals.len();
        let index = match storage {
            Storage::Uniform => *self.uniforms.entry((name, ty.to_string())).or_insert(next),
            _ => next,
        };
        if index == next {
            self.module.globals.push(Global { name: name.into(), ty: ty.clone(), storage, is_const });
        }
        Expr::leaf(ty, Op::Global(index))
    }

    /// A declaration inside a function.
    pub(super) fn declare(&mut self, item: Item<'a>, is_counter: bool) -> Outcome<()> {
        let binding = match item {
            Item::Variable(variable)
                if variable.modifiers & (Modifiers::STATIC | Modifiers::CONST) == Modifiers::STATIC =>
            {
                self.at_item(self.frame.horizon, |this| this.global(variable))?
            }
            Item::Variable(variable) => Binding::Value(self.local_variable(variable)?),
            _ => self.type_item(item)?,
        };
        self.bind(item.name(), binding, is_counter)
    }

    fn local_variable(&mut self, variable: &Variable<'a>) -> Outcome<Expr> {
        let (name, is_const) = (variable.name, variable.modifiers.contains(Modifiers::CONST));
        let is_hiding = self.frame.names.get(name.text).is_some_and(|outer| !outer.is_empty())
            || !self.visible_items(name.text).is_empty();
        let (ty, value) = self.scoped(|this| {
            // An initialiser may mention its own variable, which is then still zero.
            if let (false, [], Some(_)) = (is_hiding, variable.dimensions, variable.value) {
                let ty = this.named_type(&variable.ty)?;
                if ty.is_data() {
                    this.bind(name, Binding::Value(Expr::leaf(ty, Op::Zero)), false)?;
                }
            }
            this.initialised(variable)
        })?;
        match value {
            Some(value) if !ty.is_data() || is_const && value.value().is_some() => Ok(value),
            Some(value) if is_const && value.is_constant() => {
                Ok(self.add_global(name.text, ty, Storage::Constant(value), true))
            }
            None if !ty.is_data() => {
                Err(name.span.unsupported(format!("a local `{ty}` must be set where it is declared")))
            }
            value => {
                let local = self.local(name.text, ty);
                if let Some(declared) = self.frame.locals.last_mut() {
                    (declared.is_const, declared.needs_zero) = (is_const, value.is_none());
                }
                // In a loop, it starts afresh each time round.
                let value = value.or_else(|| self.frame.can_continue.then(|| Expr::leaf(local.ty.clone(), Op::Zero)));
                self.frame.block.extend(value.map(|value| Stmt::Assign(local.clone(), value)));
                Ok(local)
            }
        }
    }
}
