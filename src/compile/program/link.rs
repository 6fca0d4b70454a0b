//! Connecting stages by semantic.

use std::fmt;

use foldhash::HashSet;

use super::glsl::{field_name, numeric_name};
use crate::{
    cg::{
        analysis::members::MemberSet,
        ast::Modifiers,
        report::{Outcome, Span},
        types::{Field, Numeric, Type},
    },
    shader::Scalar,
};

/// Of the 32 locations that desktop devices have, the header takes one and the position another.
const MOST_VARYINGS: usize = 30;

/// The scalars that Direct3D's 32 registers hold.
const MOST_OUTPUTS: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Semantic {
    /// In upper case.
    pub name: String,
    pub index: u32,
}

impl Semantic {
    fn parse(text: &str) -> Self {
        let name = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Self { name: name.into(), index: text[name.len()..].parse::<u16>().map_or(0, u32::from) }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name && self.index == 0
    }

    pub fn is_position(&self) -> bool {
        self.is("SV_POSITION") || self.is("POSITION")
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.index)
    }
}

/// A scalar or vector that enters or leaves a stage.
#[derive(Clone)]
pub struct Slot {
    /// The GLSL that names it.
    pub path: String,
    pub ty: Numeric,
    pub semantic: Semantic,
    pub modifiers: Modifiers,
    pub span: Span,
    /// A hull stage's output for the whole patch.
    pub is_per_patch: bool,
}

/// The slots of the `members` of a value of `ty`, which is `field` or an element of it, and is named by `path`.
pub fn slots(field: &Field, ty: &Type, path: &str, members: MemberSet) -> Outcome<Vec<Slot>> {
    let mut found = Vec::new();
    let mut next = field.semantic.as_deref().map(Semantic::parse);
    gather(field, ty, path.into(), &mut next, members, &mut found)?;
    Ok(found)
}

/// Arrays, matrices and members with none of their own take consecutive semantics, from `next` on.
fn gather(
    field: &Field,
    ty: &Type,
    path: String,
    next: &mut Option<Semantic>,
    members: MemberSet,
    found: &mut Vec<Slot>,
) -> Outcome<()> {
    match (ty, ty.indexed()) {
        (Type::Struct(declared), _) => {
            for (index, member) in declared.fields.iter().enumerate().filter(|(_, member)| !member.name.is_empty()) {
                let mut own = member.semantic.as_deref().map(Semantic::parse);
                let next = if own.is_some() { &mut own } else { &mut *next };
                let inner = Field { modifiers: member.modifiers | field.modifiers, ..member.clone() };
                let wanted = if members.contains(index) { MemberSet::ALL } else { MemberSet::NONE };
                gather(&inner, &member.ty, format!("{path}.{}", field_name(declared, index)), next, wanted, found)?;
            }
        }
        (&Type::Numeric(ty), _) if !ty.is_matrix() => {
            let Some(semantic) = next else {
                let fault = field.span.error(format!("`{}` passes between stages, so it needs a semantic", field.name));
                return Err(fault.with_help("add one such as `: TEXCOORD0`, or `: SV_Target` for a fragment's colour"));
            };
            if members != MemberSet::NONE {
                let (modifiers, span) = (field.modifiers, field.span);
                found.push(Slot { path, ty, semantic: semantic.clone(), modifiers, span, is_per_patch: false });
            }
            semantic.index += 1;
        }
        (_, Some((part, count))) => {
            (0..count).try_for_each(|index| gather(field, &part, format!("{path}[{index}]"), next, members, found))?;
        }
        (_, None) => {}
    }
    Ok(())
}

/// `text` as another scalar or vector type, cut or padded from (0, 0, 0, 1).
pub fn resized(text: &str, from: Numeric, to: Numeric) -> String {
    let padding: String = (from.columns..to.columns).map(|column| if column == 3 { ", 1" } else { ", 0" }).collect();
    if from == to { text.into() } else { format!("{}({text}{padding})", numeric_name(to)) }
}

/// A value that a later stage reads.
#[derive(PartialEq)]
struct Varying {
    /// Its index among the earlier stage's outputs.
    output: usize,
    ty: Numeric,
    qualifiers: String,
}

/// What one stage outputs, and the part of that which the next reads.
pub struct Boundary {
    pub outputs: Vec<Slot>,
    varyings: Vec<Varying>,
}

impl Boundary {
    pub fn new(outputs: Vec<Slot>) -> Outcome<Self> {
        if let Some(extra) = outputs.get(MOST_OUTPUTS) {
            return Err(extra.span.error(format!("the stage has more than the limit of {MOST_OUTPUTS} outputs")));
        }
        let mut seen = HashSet::default();
        if let Some(second) = outputs.iter().find(|slot| !seen.insert((&slot.semantic, slot.is_per_patch))) {
            let fault = second.span.error(format!("two outputs have the semantic `{}`", second.semantic));
            return Err(fault.with_help("give each its own number; macros such as `UNITY_FOG_COORDS(1)` take one too"));
        }
        Ok(Self { outputs, varyings: Vec::new() })
    }

    /// The output that places the vertex.
    pub fn position(&self) -> Option<usize> {
        let named = |name| self.outputs.iter().position(|slot| slot.semantic.is(name) && !slot.is_per_patch);
        named("SV_POSITION").or_else(|| named("POSITION"))
    }

    /// The output that feeds `input`.
    pub fn source(&self, input: &Slot) -> Option<usize> {
        let exact = self
            .outputs
            .iter()
            .position(|slot| slot.semantic == input.semantic && slot.is_per_patch == input.is_per_patch);
        exact.or_else(|| self.position().filter(|_| input.semantic.is_position() && !input.is_per_patch))
    }

    /// Passes on an output, and returns the name and type under which `input` can read it.
    pub fn connect(&mut self, output: usize, input: &Slot, is_interpolated: bool) -> Outcome<(String, Numeric)> {
        let given = self.outputs[output].ty;
        let scalar = if given.scalar == Scalar::Bool { Scalar::Uint } else { given.scalar };
        let has = |modifier| is_interpolated && input.modifiers.contains(modifier);
        let is_flat = has(Modifiers::FLAT) || is_interpolated && scalar != Scalar::Float;
        let qualifiers = [
            (input.is_per_patch, "patch "),
            (is_flat, "flat "),
            (!is_flat && has(Modifiers::NO_PERSPECTIVE), "noperspective "),
            (!is_flat && has(Modifiers::CENTROID), "centroid "),
        ];
        let qualifiers = qualifiers.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect();
        let ty = Numeric::vector(scalar, given.columns.min(input.ty.columns));
        let varying = Varying { output, ty, qualifiers };
        let index = self.varyings.iter().position(|known| *known == varying).unwrap_or_else(|| {
            self.varyings.push(varying);
            self.varyings.len() - 1
        });
        if index >= MOST_VARYINGS {
            return Err(input.span.unsupported(format!("more than {MOST_VARYINGS} values pass between two stages")));
        }
        Ok((format!("sw_in{}", index + 1), ty))
    }

    /// The scalars in a vertex: the position, the header's three and the varyings.
    pub fn components(&self) -> u32 {
        7 + self.varyings.iter().map(|varying| varying.ty.components()).sum::<u32>()
    }

    /// The varyings' declarations on the side `direction`, `in` or `out`, where they may be one for each vertex.
    pub fn declarations(&self, direction: &str, is_arrayed: bool) -> String {
        let declare = |(varying, location): (&Varying, u32)| {
            let Slot { semantic, is_per_patch, .. } = &self.outputs[varying.output];
            let (qualifiers, ty) = (&varying.qualifiers, numeric_name(varying.ty));
            let array = if is_arrayed && !is_per_patch { "[]" } else { "" };
            format!(
                "layout(location = {location}) {qualifiers}{direction} {ty} sw_{direction}{location}{array}; // {semantic}\n"
            )
        };
        self.varyings.iter().zip(1..).map(declare).collect()
    }

    /// The statements that write the varyings of a vertex, or of a patch, with `index` after each name.
    pub fn stores(&self, is_per_patch: bool, index: &str) -> Vec<String> {
        let store = |(varying, location): (&Varying, u32)| {
            let slot = &self.outputs[varying.output];
            (slot.is_per_patch == is_per_patch)
                .then(|| format!("sw_out{location}{index} = {};", resized(&slot.path, slot.ty, varying.ty)))
        };
        self.varyings.iter().zip(1..).filter_map(store).collect()
    }
}
