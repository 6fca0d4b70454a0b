//! What a program declares, for generators that write code around it.

use super::{
    Chunk, Unit,
    analysis::members::MemberSet,
    ast::{self, Item, Modifiers},
    check::Checker,
    types::{Field, Type},
    with_checker,
};
use crate::{Diagnostic, shader::Stage};

/// The declarations of a program, includes and all.
pub struct Outline {
    /// In source order.
    pub structs: Vec<StructOutline>,
    /// In source order, one for each overload.
    pub functions: Vec<FunctionOutline>,
    /// Uniforms, statics and resources.
    pub globals: Vec<Variable>,
    unit: Unit,
}

/// A struct.
#[derive(Clone, Debug)]
pub struct StructOutline {
    /// As in the source.
    pub name: String,
    /// In order.
    pub fields: Vec<Variable>,
}

/// A function's signature.
#[derive(Clone, Debug)]
pub struct FunctionOutline {
    /// As in the source.
    pub name: String,
    /// Spelt as [`Variable::type_name`] is.
    pub result: String,
    /// In order.
    pub parameters: Vec<Variable>,
    /// Its name in the source.
    pub place: Chunk,
}

/// A field, parameter or global.
#[derive(Clone, Debug)]
pub struct Variable {
    /// As in the source.
    pub name: String,
    /// Valid Cg, with typedefs resolved and `half` and `fixed` spelt `float`: `float3`, `int`, `Input`, `sampler2D`.
    /// For an array, the type of an element.
    pub type_name: String,
    /// The length, if it is an array.
    pub elements: Option<u32>,
    /// In upper case, as written: `COLOR`, `TEXCOORD1`.
    pub semantic: Option<String>,
    /// It is an `out` or `inout` parameter.
    pub is_output: bool,
    /// Its name in the source.
    pub place: Chunk,
}

/// The members of a struct parameter that a function touches, also through calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemberUse {
    /// Those that it may read.
    pub read: Vec<String>,
    /// Those that it may write.
    pub written: Vec<String>,
}

impl Outline {
    /// For each parameter of the last function called `name`, the members that it touches.
    pub fn member_use(&self, name: &str) -> Result<Vec<MemberUse>, Vec<Diagnostic>> {
        with_checker(&self.unit, &[Stage::Fragment], |checker| {
            let parameters = checker.member_use(name)?.into_iter().map(|(ty, members)| {
                let Type::Struct(declared) = ty else { return MemberUse::default() };
                let names = |set: MemberSet| {
                    let fields = declared.fields.iter().enumerate();
                    let touched = fields.filter(|(index, field)| set.contains(*index) && !field.name.is_empty());
                    touched.map(|(_, field)| field.name.clone()).collect()
                };
                MemberUse { read: names(members.read), written: names(members.written) }
            });
            Ok(parameters.collect())
        })
    }
}

/// Parses a program. No function's body is checked until [`Outline::member_use`] asks for it.
pub fn outline(unit: &Unit) -> Result<Outline, Vec<Diagnostic>> {
    with_checker(unit, &[Stage::Fragment], |checker| {
        let mut outline =
            Outline { structs: Vec::new(), functions: Vec::new(), globals: Vec::new(), unit: unit.clone() };
        for (index, item) in checker.items().iter().enumerate() {
            match *item {
                Item::Variable(variable) => outline.globals.push(declared(checker, variable, index)),
                Item::Function(function) => outline.functions.push(FunctionOutline {
                    name: function.head.name.text.into(),
                    result: declared(checker, &function.head, index).type_name,
                    parameters: function
                        .parameters
                        .iter()
                        .map(|parameter| declared(checker, parameter, index))
                        .collect(),
                    place: checker.sources.chunk(function.head.name.span),
                }),
                Item::Struct(_) | Item::Typedef(_) => outline.structs.extend(structure(checker, index)),
            }
        }
        Ok(outline)
    })
}

/// A struct, under its own name or a typedef's.
fn structure(checker: &mut Checker, index: usize) -> Option<StructOutline> {
    let Ok(Some(Type::Struct(declared))) = checker.item_type(index) else { return None };
    let fields = declared.fields.iter().filter(|field| !field.name.is_empty()).map(|field| described(checker, field));
    Some(StructOutline { name: checker.items()[index].name().text.into(), fields: fields.collect() })
}

/// A type that cannot be resolved is a fault only if the program reaches it, so here it stays as written.
fn declared<'a>(checker: &mut Checker<'a>, variable: &'a ast::Variable<'a>, item: usize) -> Variable {
    match checker.at_item(item, |checker| checker.field(variable)) {
        Ok(field) => described(checker, &field),
        Err(_) => Variable {
            type_name: variable.ty.name.text.into(),
            ..described(checker, &Field::new(variable, Type::Void))
        },
    }
}

fn described(checker: &Checker, field: &Field) -> Variable {
    Variable {
        name: field.name.clone(),
        type_name: field.ty.innermost().to_string(),
        elements: if let Type::Array(_, length) = field.ty { Some(length) } else { None },
        semantic: field.semantic.clone(),
        is_output: field.modifiers.contains(Modifiers::OUT),
        place: checker.sources.chunk(field.span),
    }
}
