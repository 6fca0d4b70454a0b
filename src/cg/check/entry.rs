//! Functions that are reached from outside the program.

use super::{Binding, Checker, function::Callee};
use crate::cg::{
    analysis::members::Members,
    ast::{self, ExprKind, Item, Modifiers},
    ir::{Entry, Expr, Op},
    report::{Outcome, Span},
    types::{Class, Field, Type},
};

impl<'a> Checker<'a> {
    /// The last function of this name. The fault of a missing one has no place.
    fn outermost(&self, name: &str) -> Outcome<Callee<'a>> {
        self.definitions(name).pop().ok_or_else(|| {
            let functions =
                self.items.iter().filter(|item| matches!(item, Item::Function(_))).map(|item| item.name().text);
            Span::NOWHERE.error(format!("the program has no function `{name}`")).suggesting(name, functions)
        })
    }

    /// The type of each of a function's parameters, and what the function touches of it.
    pub fn member_use(&mut self, name: &str) -> Outcome<Vec<(Type, Members)>> {
        let callee = self.outermost(name)?;
        let types = self.signature(&callee)?;
        let objects = types.iter().map(|ty| (!ty.is_data()).then(|| Expr::leaf(ty.clone(), Op::Object("".into()))));
        let function = self.instance(&callee, objects.collect(), Span::NOWHERE)?;
        let mut members = self.module.functions[function].members.iter().copied();
        Ok(types
            .iter()
            .map(|ty| (ty.clone(), ty.is_data().then(|| members.next()).flatten().unwrap_or_default()))
            .collect())
    }

    /// Checks a function as a stage's entry point. Its `uniform` parameters, and those that are objects, are globals.
    pub fn entry(&mut self, name: &str) -> Outcome<Entry> {
        let callee = self.outermost(name)?;
        let ast::Function { head, attributes, .. } = callee.function;
        let (mut parameters, mut fixed, mut stream, mut output_patch) = (Vec::new(), Vec::new(), None, None);
        for (parameter, ty) in callee.function.parameters.iter().zip(&*self.signature(&callee)?) {
            let field = Field::new(parameter, ty.clone());
            fixed.push(
                if let Type::Object(object) = ty
                    && let Class::Stream(topology) = object.class
                {
                    stream = Some((topology, Field { ty: object.element.clone(), ..field }));
                    Some(Expr::leaf(ty.clone(), Op::Object(parameter.name.text.into())))
                } else if parameter.modifiers.contains(Modifiers::UNIFORM) || !ty.is_data() {
                    match self.at_item(callee.horizon, |this| this.global(parameter))? {
                        Binding::Value(global) => Some(global),
                        Binding::Type(_) => None,
                    }
                } else {
                    output_patch =
                        output_patch.or((parameter.ty.name.text == "OutputPatch").then_some(parameters.len()));
                    parameters.push(field);
                    None
                },
            );
        }
        let function = self.instance(&callee, fixed, head.name.span)?;
        let attributes = self.at_item(callee.horizon, |this| {
            let with_argument =
                attributes.iter().filter_map(|attribute| Some((attribute.name, attribute.arguments.first()?)));
            with_argument
                .map(|(name, argument)| Ok((name.text.to_ascii_lowercase(), this.attribute(argument)?)))
                .collect()
        })?;
        let result = Field::new(head, self.module.functions[function].result.clone());
        Ok(Entry { function, parameters, output_patch, result, stream, attributes })
    }

    fn attribute(&mut self, argument: &ast::Expr<'a>) -> Outcome<String> {
        if let ExprKind::Text(text) = argument.kind {
            return Ok((*text).into());
        }
        let value = self.expr(argument)?.value();
        Ok(value.ok_or_else(|| argument.span.error("an attribute's argument must be a constant"))?.number().to_string())
    }
}
