//! Choosing among overloads, checking a function for the objects that it is passed, and calling it.

use std::{cmp::Reverse, rc::Rc};

use super::{
    Binding, Checker,
    convert::{self, RESHAPING},
};
use crate::cg::{
    analysis::{
        loops,
        members::{self, MemberSet},
    },
    ast::{self, Item, Modifiers, Name},
    ir::{Direction, Expr, Function, Op, Stmt},
    limits, parse,
    report::{Fault, Outcome, Span},
    types::{Struct, Type},
};

#[derive(Clone)]
pub struct Callee<'a> {
    pub function: &'a ast::Function<'a>,
    /// The last item that it can see.
    pub horizon: usize,
    /// The struct that it is a method of.
    pub owner: Option<Rc<Struct>>,
}

impl Callee<'_> {
    /// The type of the object that it is called on.
    fn receiver(&self) -> Option<Type> {
        self.owner.clone().filter(|_| !self.function.head.modifiers.contains(Modifiers::STATIC)).map(Type::Struct)
    }
}

pub fn direction(modifiers: Modifiers) -> Direction {
    match (modifiers.contains(Modifiers::OUT), modifiers.contains(Modifiers::IN)) {
        (true, true) => Direction::InOut,
        (true, false) => Direction::Out,
        (false, _) => Direction::In,
    }
}

pub fn type_list<'t>(types: impl IntoIterator<Item = &'t Type>) -> String {
    types.into_iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
}

impl<'a> Checker<'a> {
    fn callees(&self, items: &[usize]) -> Vec<Callee<'a>> {
        let callee = |&horizon: &usize| match self.items[horizon] {
            Item::Function(function) => Some(Callee { function, horizon, owner: None }),
            _ => None,
        };
        items.iter().filter_map(callee).collect()
    }

    pub(super) fn functions_named(&self, name: &str) -> Vec<Callee<'a>> {
        self.callees(self.visible_items(name))
    }

    /// The functions of this name that have a body, anywhere in the program.
    pub(super) fn definitions(&self, name: &str) -> Vec<Callee<'a>> {
        let mut all = self.callees(self.named_items.get(name).map_or(&[], |all| all));
        all.retain(|callee| callee.function.body.is_some());
        all
    }

    /// The types of a function's parameters.
    pub(super) fn signature(&mut self, callee: &Callee<'a>) -> Outcome<Rc<[Type]>> {
        let key = std::ptr::from_ref(callee.function);
        if let Some(known) = self.signatures.get(&key) {
            return Ok(known.clone());
        }
        let types: Rc<[Type]> = self.at_item(callee.horizon, |this| {
            let of = |parameter: &ast::Variable<'a>| match this.sized(&parameter.ty, parameter.dimensions)? {
                Type::Void => Err(parameter.name.span.error("a parameter cannot be `void`")),
                ty => Ok(ty),
            };
            callee.function.parameters.iter().map(of).collect()
        })?;
        self.signatures.insert(key, types.clone());
        Ok(types)
    }

    /// The candidate that the arguments fit best. Against an intrinsic, one wins only if no argument changes shape.
    pub(super) fn best_overload(
        &mut self,
        candidates: &[Callee<'a>],
        arguments: &[Expr],
        has_intrinsic: bool,
    ) -> Outcome<Option<Callee<'a>>> {
        let mut best = None;
        for (order, candidate) in candidates.iter().enumerate() {
            let ast::Function { head, parameters, .. } = candidate.function;
            self.spend(1, head.name.span)?;
            let is_caller = candidate.horizon == self.frame.horizon && candidate.owner.is_none();
            let left_out = parameters.get(arguments.len()..);
            if has_intrinsic && is_caller || left_out.is_none_or(|rest| rest.iter().any(|each| each.value.is_none())) {
                continue;
            }
            let types = self.signature(candidate)?;
            let costs = arguments.iter().zip(&*types).zip(*parameters).map(|((argument, ty), parameter)| {
                let (inward, outward) = (convert::cost(&argument.ty, ty), convert::cost(ty, &argument.ty));
                match direction(parameter.modifiers) {
                    Direction::In => inward,
                    Direction::Out => outward,
                    Direction::InOut => outward.and(inward),
                }
                .map(u64::from)
            });
            let Some(cost) = costs.sum::<Option<u64>>().filter(|&cost| !has_intrinsic || cost < RESHAPING.into())
            else {
                continue;
            };
            let rank = (cost, !self.sources.is_users(head.name.span), Reverse(order));
            best = Some(best.map_or(rank, |old| rank.min(old)));
        }
        Ok(best.map(|(.., Reverse(order))| candidates[order].clone()))
    }

    pub(super) fn no_overload(&mut self, name: Name, candidates: &[Callee<'a>], arguments: &[Expr]) -> Fault {
        let given = type_list(arguments.iter().map(|argument| &argument.ty));
        let forms = candidates.iter().take(8).filter_map(|candidate| self.signature(candidate).ok());
        let forms: Vec<_> = forms.map(|types| format!("({})", type_list(&*types))).collect();
        let fault = name.span.error(format!("`{}` cannot be called with ({given})", name.text));
        fault.with_help(format!("it takes {}", forms.join(" or ")))
    }

    pub(super) fn call_method(
        &mut self,
        ty: &Type,
        object: Option<Expr>,
        name: Name,
        arguments: Vec<Expr>,
    ) -> Outcome<Expr> {
        let missing = || name.span.error(format!("`{ty}` has no method `{}`", name.text));
        let Type::Struct(owner) = ty else { return Err(missing()) };
        let (methods, horizon) = self.methods[&owner.id];
        let named = methods.iter().filter(|method| method.head.name.text == name.text && method.body.is_some());
        let candidates: Vec<_> =
            named.map(|function| Callee { function, horizon, owner: Some(owner.clone()) }).collect();
        match self.best_overload(&candidates, &arguments, false)? {
            Some(callee) if callee.receiver().is_none() => self.call_function(callee, None, arguments, name.span),
            Some(callee) if object.is_some() => self.call_function(callee, object, arguments, name.span),
            Some(_) => Err(name.span.error(format!("`{}` must be called on a value of `{ty}`", name.text))),
            None if candidates.is_empty() => Err(missing()),
            None => Err(self.no_overload(name, &candidates, &arguments)),
        }
    }

    /// The function that a prototype promises.
    fn definition(&mut self, callee: Callee<'a>, span: Span) -> Outcome<Callee<'a>> {
        if callee.function.body.is_some() {
            return Ok(callee);
        }
        let (name, wanted) = (callee.function.head.name.text, self.signature(&callee)?);
        let mut definitions = self.definitions(name).into_iter().rev();
        let found = definitions.find(|other| self.signature(other).is_ok_and(|types| types == wanted));
        found.ok_or_else(|| span.error(format!("`{name}` is declared, but has no body")))
    }

    pub(super) fn call_function(
        &mut self,
        callee: Callee<'a>,
        object: Option<Expr>,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Outcome<Expr> {
        let types = self.signature(&callee)?;
        for (parameter, ty) in callee.function.parameters.iter().zip(&*types).skip(arguments.len()) {
            let Some(default) = &parameter.value else { continue };
            // A default sees the globals, and none of the caller's locals.
            let locals = std::mem::take(&mut self.frame.names);
            let value = self.initial_value(ty, default);
            self.frame.names = locals;
            arguments.push(value?);
        }
        let callee = self.definition(callee, span)?;
        let objects = arguments.iter().map(|argument| (!argument.ty.is_data()).then(|| argument.clone())).collect();
        let index = self.instance(&callee, objects, span).map_err(|fault| self.sources.blame(fault, span))?;
        let function = &self.module.functions[index];
        let (facts, result) = (function.facts, function.result.clone());
        let parameters: Vec<_> =
            function.parameters.iter().zip(&function.locals).map(|(&how, local)| (how, local.ty.clone())).collect();
        self.spend(facts.size as u32, span).map(|()| self.operations -= facts.size)?;
        let own = &mut self.frame.facts;
        own.has_effects |= facts.has_effects;
        own.height = own.height.max(facts.height + 1);
        own.fragment_only =
            own.fragment_only.or(facts.fragment_only.map(|at| if self.sources.is_users(at) { at } else { span }));

        let is_pure = !facts.has_effects && parameters.iter().all(|(how, _)| *how == Direction::In);
        let (mut passed, mut copies) = (Vec::new(), Vec::new());
        let data = object.into_iter().chain(arguments).filter(|argument| argument.ty.is_data());
        for (argument, (direction, ty)) in data.zip(parameters) {
            passed.push(self.pass(argument, direction, ty, &mut copies, span)?);
        }
        let call = Expr::new(result, Op::Call(index), passed);
        if is_pure {
            return Ok(if call.ty.is_data() { call } else { Expr::void() });
        }
        self.frame.effects += 1;
        let value = if call.ty.is_data() {
            self.snapshot(call)
        } else {
            self.frame.block.push(Stmt::Evaluate(call));
            Expr::void()
        };
        copies.into_iter().try_for_each(|(place, temporary)| self.assign(&place, temporary, span))?;
        Ok(value)
    }

    /// An output that needs converting goes through a temporary, which `copies` notes.
    fn pass(
        &mut self,
        argument: Expr,
        direction: Direction,
        ty: Type,
        copies: &mut Vec<(Expr, Expr)>,
        span: Span,
    ) -> Outcome<Expr> {
        let temporary = match direction {
            Direction::In => return self.convert(argument, &ty, span),
            _ if argument.ty == ty && argument.op != Op::Construct => {
                return self.claim(&argument, span).map(|()| argument);
            }
            Direction::Out => self.local("", ty),
            Direction::InOut => self.convert(argument.clone(), &ty, span).map(|value| self.snapshot(value))?,
        };
        copies.push((argument, temporary.clone()));
        Ok(temporary)
    }

    /// The function with each of `fixed` standing in for a parameter. It is checked once for each such set.
    pub(super) fn instance(&mut self, callee: &Callee<'a>, fixed: Vec<Option<Expr>>, span: Span) -> Outcome<usize> {
        let names = fixed.iter().flatten().map(|value| format!("{:?}", value.op)).collect();
        let key = (std::ptr::from_ref(callee.function), names);
        if let Some(known) = self.instances.get(&key) {
            let name = callee.function.head.name.text;
            return known.ok_or_else(|| span.error(format!("`{name}` calls itself, which a shader cannot do")));
        }
        self.instances.insert(key.clone(), None);
        let index = self.at_item(callee.horizon, |this| this.function_body(callee, fixed))?;
        self.instances.insert(key, Some(index));
        Ok(index)
    }

    fn function_body(&mut self, callee: &Callee<'a>, fixed: Vec<Option<Expr>>) -> Outcome<usize> {
        let ast::Function { head, parameters, body, .. } = callee.function;
        let result = self.named_type(&head.ty)?;
        if result.class().is_some() {
            return Err(head.name.span.unsupported(format!("a function that returns a `{result}` is not supported")));
        }
        self.frame.result = Some(result.clone());
        self.frame.owner.clone_from(&callee.owner);
        self.frame.this = callee.receiver().map(|receiver| self.local("this", receiver));
        let mut directions = Vec::from_iter(self.frame.this.as_ref().map(|_| Direction::InOut));
        for ((parameter, ty), fixed) in parameters.iter().zip(&*self.signature(callee)?).zip(fixed) {
            let value = fixed.unwrap_or_else(|| {
                let (local, how) = (self.local(parameter.name.text, ty.clone()), direction(parameter.modifiers));
                self.frame.locals[directions.len()].needs_zero = how == Direction::Out;
                self.frame.locals[directions.len()].is_const = parameter.modifiers.contains(Modifiers::CONST);
                directions.push(how);
                local
            });
            self.bind(parameter.name, Binding::Value(value), false)?;
        }
        let body = parse::body(self.arena, body.unwrap_or_default(), &mut self.type_names)?;
        self.statement(&body)?;
        if result.is_data() && !self.frame.has_returned {
            return Err(head
                .name
                .span
                .error(format!("`{}` must return a `{result}`, but has no `return`", head.name.text)));
        }
        self.finish_function(head.name, directions, result)
    }

    /// Turns the current frame into a function.
    pub(super) fn finish_function(
        &mut self,
        name: Name,
        mut parameters: Vec<Direction>,
        result: Type,
    ) -> Outcome<usize> {
        let facts = self.frame.facts;
        if facts.height > limits::CALL_DEPTH {
            return Err(name.span.error(format!("calls nest deeper than the limit of {}", limits::CALL_DEPTH)));
        }
        let (mut body, locals) = (std::mem::take(&mut self.frame.block), std::mem::take(&mut self.frame.locals));
        if result.is_data() && !matches!(body.last(), Some(Stmt::Return(_))) {
            body.push(Stmt::Return(Some(Expr::leaf(result.clone(), Op::Zero))));
        }
        let functions = &mut self.module.functions;
        let iterations = loops::set_tolls(&mut body, functions);
        let members = members::touched(&body, parameters.len(), functions);
        if self.frame.this.is_some() && members[0].written == MemberSet::NONE {
            parameters[0] = Direction::In;
        }
        functions.push(Function {
            name: name.text.into(),
            parameters,
            locals,
            result,
            body,
            facts,
            members,
            iterations,
        });
        Ok(functions.len() - 1)
    }
}
