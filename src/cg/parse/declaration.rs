//! Variables, structs, typedefs, constant buffers and function heads.

use super::Parser;
use crate::cg::{
    ast::{Attribute, Expr, ExprKind, Function, Item, Modifiers, Name, Struct, TypeName, Variable},
    lex::Kind,
    report::{Fault, Outcome},
    types::{self, Class},
};

/// Most are not reserved: `sample`, `line` and `point` are common names.
pub fn modifier(word: &str) -> Option<Modifiers> {
    Some(match word {
        "static" | "groupshared" => Modifiers::STATIC,
        "const" => Modifiers::CONST,
        "uniform" | "extern" => Modifiers::UNIFORM,
        "in" => Modifiers::IN,
        "out" => Modifiers::OUT,
        "inout" => Modifiers::IN | Modifiers::OUT,
        "nointerpolation" => Modifiers::FLAT,
        "noperspective" => Modifiers::NO_PERSPECTIVE,
        "centroid" | "sample" => Modifiers::CENTROID,
        "row_major" => Modifiers::ROW_MAJOR,
        "lineadj" | "triangleadj" => Modifiers::ADJACENCY,
        "inline" | "precise" | "volatile" | "shared" | "linear" | "column_major" | "snorm" | "unorm" | "point"
        | "line" | "triangle" | "globallycoherent" | "export" => Modifiers::empty(),
        _ => return None,
    })
}

const COMMON_TYPES: &str = "void bool int int2 int3 int4 uint uint2 uint3 uint4 float float2 float3 float4 float2x2 \
    float3x3 float4x4 half half2 half3 half4 half3x3 half4x4 fixed fixed2 fixed3 fixed4 sampler2D sampler3D samplerCUBE \
    Texture2D Texture3D TextureCube SamplerState StructuredBuffer struct uniform static const return";

impl<'a> Parser<'a, '_> {
    pub(super) fn global(&mut self, items: &mut Vec<Item<'a>>) -> Outcome<()> {
        match self.peek().text {
            ";" => self.at += 1,
            "cbuffer" | "tbuffer" => {
                self.at += 1;
                if self.peek().kind == Kind::Name {
                    self.at += 1;
                }
                self.semantic()?;
                self.expect("{")?;
                while !self.eat("}") {
                    self.nested(|parser| parser.global(items))?;
                }
            }
            word @ ("namespace" | "interface") => {
                return Err(self.peek().span.unsupported(format!("`{word}` is not supported")));
            }
            _ => self.declaration(items)?,
        }
        Ok(())
    }

    /// One declaration, which may declare several things: `struct S { .. } a, b;`.
    pub(super) fn declaration(&mut self, items: &mut Vec<Item<'a>>) -> Outcome<()> {
        let attributes = self.attributes()?;
        let is_typedef = self.eat("typedef");
        let modifiers = self.modifiers();
        let defines_struct = matches!(self.peek().text, "struct" | "class")
            && (self.ahead(1).text == "{" || matches!(self.ahead(2).text, "{" | ":"));
        let ty = if defines_struct { self.nested(|parser| parser.structure(items))? } else { self.type_name()? };
        if defines_struct && self.peek().starts_line && self.ahead(1).kind == Kind::Name {
            return self.expect(";");
        }
        while !(defines_struct && self.peek().text == ";") {
            let name = self.name()?;
            if self.eat("(") {
                let head = Variable { name, ty, dimensions: &[], modifiers, semantic: None, value: None };
                items.push(Item::Function(self.arena.alloc(self.function(head, attributes)?)));
                return Ok(());
            }
            let variable = self.arena.alloc(self.declarator(name, ty, modifiers)?);
            if is_typedef {
                self.type_names.insert(name.text);
            }
            items.push(if is_typedef { Item::Typedef(variable) } else { Item::Variable(variable) });
            if !self.eat(",") {
                break;
            }
        }
        self.expect(";")
    }

    pub(super) fn attributes(&mut self) -> Outcome<&'a [Attribute<'a>]> {
        let mut attributes = Vec::new();
        while self.eat("[") {
            let name = self.name()?;
            let arguments = if self.eat("(") { self.list(")", Self::assignment)? } else { &[] };
            attributes.push(Attribute { name, arguments });
            self.expect("]")?;
        }
        Ok(self.arena.alloc_slice_copy(&attributes))
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut all = Modifiers::empty();
        while let Some(one) = modifier(self.peek().text).filter(|_| self.ahead(1).kind == Kind::Name) {
            all |= one;
            self.at += 1;
        }
        all
    }

    pub(super) fn type_name(&mut self) -> Outcome<TypeName<'a>> {
        self.eat("struct");
        if self.peek().kind != Kind::Name {
            return Err(self.unexpected("a type"));
        }
        let mut name = self.name()?;
        if name.text == "unsigned" {
            name.text = self.arena.alloc_str(&format!("u{}", self.name()?.text));
        }
        if !self.is_type(name.text) {
            return Err(self.unknown_type(name));
        }
        let (mut element, mut sizes) = (None, Vec::new());
        if types::is_built_in(name.text) && self.eat("<") {
            self.modifiers();
            element = Some(&*self.arena.alloc(self.nested(Self::type_name)?));
            while self.eat(",") {
                sizes.push(self.template_size()?);
            }
            self.expect(">")?;
        }
        Ok(TypeName { name, element, sizes: self.arena.alloc_slice_copy(&sizes) })
    }

    fn unknown_type(&self, Name { text, span }: Name) -> Fault {
        if ["16_t", "64_t", "8_t4_packed"].iter().any(|width| text.contains(width)) {
            return span.unsupported(format!("`{text}` is not supported: numbers have 32 bits"));
        }
        let fault = span.error(format!("unknown type `{text}`"));
        let mut splits = (1..text.len().min(64)).rev().map(|at| text.split_at(at));
        let lost_space = splits.find(|&(first, rest)| match self.peek().kind {
            Kind::Name => modifier(first).is_some() && self.is_type(rest),
            _ => self.is_type(first),
        });
        match (lost_space, crate::cg::cg_for_glsl(text)) {
            (_, Some(cg)) => fault.with_help(format!("that is GLSL; in Cg write `{cg}`")),
            (Some((first, rest)), _) => fault.with_help(format!("did you mean `{first} {rest}`?")),
            _ => fault.suggesting(text, COMMON_TYPES.split(' ').chain(self.type_names.iter().copied())),
        }
    }

    fn structure(&mut self, items: &mut Vec<Item<'a>>) -> Outcome<TypeName<'a>> {
        let span = self.advance().span;
        let name = match self.peek().text {
            "{" => Name { text: self.arena.alloc_str(&format!("unnamed struct {}", self.at)), span },
            _ => self.name()?,
        };
        let base = if self.eat(":") { Some(self.type_name()?) } else { None };
        self.type_names.insert(name.text);
        self.expect("{")?;
        let mut members = Vec::new();
        while !self.eat("}") {
            if !self.eat(";") {
                self.declaration(&mut members)?;
            }
        }
        let (mut fields, mut methods) = (Vec::new(), Vec::new());
        for member in members {
            match member {
                Item::Variable(field) if !field.modifiers.contains(Modifiers::STATIC) => fields.push(*field),
                Item::Function(method) => methods.push(*method),
                _ => items.push(member),
            }
        }
        let (fields, methods) = (self.arena.alloc_slice_copy(&fields), self.arena.alloc_slice_copy(&methods));
        items.push(Item::Struct(self.arena.alloc(Struct { name, base, fields, methods })));
        Ok(TypeName { name, element: None, sizes: &[] })
    }

    /// After the `(`.
    fn function(&mut self, head: Variable<'a>, attributes: &'a [Attribute<'a>]) -> Outcome<Function<'a>> {
        if self.peek().text == "void" && self.ahead(1).text == ")" {
            self.at += 1;
        }
        let parameters = self.list(")", |parser| {
            let modifiers = parser.modifiers();
            let ty = parser.type_name()?;
            let is_unnamed = matches!(parser.peek().text, "," | ")");
            let name = if is_unnamed { Name { text: "", ..ty.name } } else { parser.name()? };
            parser.declarator(name, ty, modifiers)
        })?;
        let head = Variable { semantic: self.semantic()?, ..head };
        let body = match self.peek().text {
            "{" => Some(self.balanced("}")?),
            ";" => self.expect(";").map(|()| None)?,
            _ => return Err(self.unexpected("`{`")),
        };
        Ok(Function { head, parameters, attributes, body })
    }

    /// What follows a variable's name.
    fn declarator(&mut self, name: Name<'a>, ty: TypeName<'a>, modifiers: Modifiers) -> Outcome<Variable<'a>> {
        let (dimensions, semantic) = (self.dimensions()?, self.semantic()?);
        // Unity ignores the annotations and sampler blocks of effect files.
        if self.peek().text == "<" {
            self.balanced(">")?;
        }
        if self.peek().text == "=" && self.ahead(1).text == "sampler_state" {
            self.at += 2;
        }
        if self.peek().text == "{" && Class::parse(ty.name.text).is_some() {
            self.balanced("}")?;
        }
        let value = if self.eat("=") { Some(self.initialiser()?) } else { None };
        Ok(Variable { name, ty, dimensions, modifiers, semantic, value })
    }

    pub(super) fn dimensions(&mut self) -> Outcome<&'a [Option<Expr<'a>>]> {
        let mut dimensions = Vec::new();
        while self.eat("[") {
            dimensions.push(if self.peek().text == "]" { None } else { Some(self.expression()?) });
            self.expect("]")?;
        }
        Ok(self.arena.alloc_slice_copy(&dimensions))
    }

    /// Also passes over `: register(..)` and `: packoffset(..)`.
    fn semantic(&mut self) -> Outcome<Option<&'a str>> {
        let mut semantic = None;
        while self.eat(":") {
            let name = self.name()?;
            if self.peek().text == "(" {
                self.balanced(")")?;
            } else {
                semantic = Some(name.text);
            }
        }
        Ok(semantic)
    }

    fn initialiser(&mut self) -> Outcome<Expr<'a>> {
        let start = self.peek().span;
        if !self.eat("{") {
            return self.assignment();
        }
        let items = self.nested(|parser| parser.list("}", Self::initialiser))?;
        Ok(self.node(start, ExprKind::List(items)))
    }
}
