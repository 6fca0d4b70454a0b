//! The commands that describe a pass without a program.

use super::{
    scanner::{Parsed, Scanner},
    state::SWITCH,
};
use crate::{
    Diagnostic,
    shader::{Compare, Setting},
};

/// The most `SetTexture` stages in a pass.
const MAX_STAGES: usize = 8;

/// `(r, g, b, a)` or `[_Name]`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Color {
    Components(Box<[Setting; 4]>),
    Property(String),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FixedFunction {
    pub lighting: bool,
    pub separate_specular: bool,
    pub color: Option<Color>,
    pub diffuse: Option<Color>,
    pub ambient: Option<Color>,
    pub specular: Option<Color>,
    pub emission: Option<Color>,
    pub shininess: Option<Setting>,
    pub color_material: Option<ColorMaterial>,
    pub alpha_test: Option<(Compare, Setting)>,
    pub is_fog_off: bool,
    pub fog_color: Option<Color>,
    /// For each stage, the mesh's UV set that it reads.
    pub uv_sets: [u8; MAX_STAGES],
    pub stages: Vec<TextureStage>,
}

/// The part of the material that the vertex colour replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColorMaterial {
    AmbientAndDiffuse,
    Emission,
}

#[derive(Clone, Debug)]
pub(crate) struct TextureStage {
    pub texture: String,
    pub constant: Option<Color>,
    pub color: Combiner,
    /// Without one, alpha is combined like colour.
    pub alpha: Option<Combiner>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Combiner {
    pub formula: Formula,
    /// 2 for `DOUBLE`, 4 for `QUAD`.
    pub scale: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Formula {
    Single(Operand),
    Multiply(Operand, Operand),
    Add(Operand, Operand),
    Subtract(Operand, Operand),
    MultiplyAdd(Operand, Operand, Operand),
    /// `a lerp(b) c`.
    Lerp(Operand, Operand, Operand),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub source: Source,
    /// `one - x`.
    pub is_inverted: bool,
    /// `x alpha`.
    pub is_alpha: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Texture,
    Previous,
    Primary,
    Constant,
}

pub(super) const COMMANDS: &[&str] = &[
    "Lighting",
    "SeparateSpecular",
    "Color",
    "Material",
    "ColorMaterial",
    "AlphaTest",
    "Fog",
    "BindChannels",
    "SetTexture",
];

/// Applies the next command, if it is one of [`COMMANDS`].
pub(super) fn command(scanner: &mut Scanner, pass: &mut FixedFunction) -> Parsed<bool> {
    let span = scanner.next_span();
    let Some(command) = scanner.eat_keyword(COMMANDS) else { return Ok(false) };
    match command {
        "Lighting" => pass.lighting = switch(scanner)?,
        "SeparateSpecular" => pass.separate_specular = switch(scanner)?,
        "Color" => pass.color = Some(color(scanner)?),
        "Material" => scanner.block(|scanner| material(scanner, pass))?,
        "ColorMaterial" => {
            let parts =
                [("AmbientAndDiffuse", ColorMaterial::AmbientAndDiffuse), ("Emission", ColorMaterial::Emission)];
            pass.color_material = Some(scanner.choice("a part of the material", &parts)?);
        }
        "AlphaTest" => pass.alpha_test = alpha_test(scanner)?,
        "Fog" => scanner.block(|scanner| fog(scanner, pass))?,
        "BindChannels" => scanner.block(|scanner| bind(scanner, pass))?,
        _ if pass.stages.len() == MAX_STAGES => {
            return Err(scanner.error_at(span, format!("a pass has at most {MAX_STAGES} `SetTexture` stages")));
        }
        _ => pass.stages.push(texture_stage(scanner)?),
    }
    Ok(true)
}

/// Unity generates the pass's program on import, so a property cannot switch these; it counts as off.
fn switch(scanner: &mut Scanner) -> Parsed<bool> {
    Ok(scanner.eat_reference()?.is_none() && scanner.choice("On or Off", SWITCH)?)
}

fn color(scanner: &mut Scanner) -> Parsed<Color> {
    if let Some(name) = scanner.eat_reference()? {
        return Ok(Color::Property(name));
    }
    let mut components = [0.0, 0.0, 0.0, 1.0].map(Setting::Fixed);
    scanner.expect('(')?;
    for component in &mut components {
        *component = scanner.setting()?;
        if !scanner.eat(',') {
            break;
        }
    }
    scanner.expect(')')?;
    Ok(Color::Components(components.into()))
}

fn material(scanner: &mut Scanner, pass: &mut FixedFunction) -> Parsed<()> {
    const PARTS: [&str; 5] = ["Diffuse", "Ambient", "Specular", "Emission", "Shininess"];
    match scanner.choice("a part of the material", &PARTS.map(|part| (part, part)))? {
        "Diffuse" => pass.diffuse = Some(color(scanner)?),
        "Ambient" => pass.ambient = Some(color(scanner)?),
        "Specular" => pass.specular = Some(color(scanner)?),
        "Emission" => pass.emission = Some(color(scanner)?),
        _ => pass.shininess = Some(scanner.setting()?),
    }
    Ok(())
}

fn alpha_test(scanner: &mut Scanner) -> Parsed<Option<(Compare, Setting)>> {
    if scanner.eat_choice(SWITCH).is_some() {
        return Ok(None);
    }
    let compare = scanner.choice("a comparison", Compare::ALL)?;
    let cutoff = if scanner.is_at('[') || scanner.is_at_number() { scanner.setting()? } else { Setting::Fixed(0.0) };
    Ok(Some((compare, cutoff)))
}

/// Since Unity 5 the scene's settings decide the kind and depth of fog.
fn fog(scanner: &mut Scanner, pass: &mut FixedFunction) -> Parsed<()> {
    const MODES: &[(&str, bool)] =
        &[("Off", true), ("False", true), ("Global", false), ("Linear", false), ("Exp", false), ("Exp2", false)];
    match scanner.choice("a fog command", &["Mode", "Color", "Density", "Range"].map(|name| (name, name)))? {
        "Mode" => pass.is_fog_off = scanner.choice("a fog mode", MODES)?,
        "Color" => pass.fog_color = Some(color(scanner)?),
        _ => {
            scanner.setting()?;
            if scanner.eat(',') {
                scanner.setting()?;
            }
        }
    }
    Ok(())
}

fn bind(scanner: &mut Scanner, pass: &mut FixedFunction) -> Parsed<()> {
    scanner.choice("`Bind`", &[("Bind", ())])?;
    let source = scanner.quoted()?.text.to_lowercase();
    scanner.expect(',')?;
    let target = scanner.word("a channel")?.to_lowercase();
    if let (Some(set), Some(stage)) = (source.strip_prefix("texcoord"), target.strip_prefix("texcoord")) {
        let set = set.parse().unwrap_or(0).min(3);
        match stage.parse::<usize>() {
            Ok(stage) => pass.uv_sets[stage.min(MAX_STAGES - 1)] = set,
            Err(_) => pass.uv_sets.fill(set),
        }
    }
    Ok(())
}

fn texture_stage(scanner: &mut Scanner) -> Parsed<TextureStage> {
    let texture =
        scanner.eat_reference()?.ok_or_else(|| scanner.expected("a texture in brackets, such as [_MainTex]"))?;
    let plain = |source| Operand { source, is_inverted: false, is_alpha: false };
    let modulate = Combiner { formula: Formula::Multiply(plain(Source::Texture), plain(Source::Previous)), scale: 1 };
    let mut stage = TextureStage { texture, constant: None, color: modulate, alpha: None };
    if !scanner.is_at('{') {
        return Ok(stage);
    }
    scanner.block(|scanner| {
        let span = scanner.next_span();
        match scanner.choice("a texture command", &["Combine", "ConstantColor", "Matrix"].map(|name| (name, name)))? {
            "Combine" => {
                stage.color = combiner(scanner)?;
                stage.alpha = scanner.eat(',').then(|| combiner(scanner)).transpose()?;
            }
            "ConstantColor" => stage.constant = Some(color(scanner)?),
            _ => {
                scanner.eat_reference()?;
                scanner.warn(span, Diagnostic::warning("a texture `Matrix` has had no effect since Unity 5"));
            }
        }
        Ok(())
    })?;
    Ok(stage)
}

fn combiner(scanner: &mut Scanner) -> Parsed<Combiner> {
    let first = operand(scanner)?;
    let formula = if scanner.eat('*') {
        let second = operand(scanner)?;
        if scanner.eat('+') {
            Formula::MultiplyAdd(first, second, operand(scanner)?)
        } else {
            Formula::Multiply(first, second)
        }
    } else if scanner.eat('+') {
        Formula::Add(first, operand(scanner)?)
    } else if scanner.eat('-') {
        Formula::Subtract(first, operand(scanner)?)
    } else if scanner.eat_word("lerp") {
        scanner.expect('(')?;
        let weight = operand(scanner)?;
        scanner.expect(')')?;
        Formula::Lerp(first, weight, operand(scanner)?)
    } else {
        Formula::Single(first)
    };
    reject_removed_combiner(scanner)?;
    Ok(Combiner { formula, scale: scanner.eat_choice(&[("Double", 2), ("Quad", 4)]).unwrap_or(1) })
}

fn reject_removed_combiner(scanner: &Scanner) -> Parsed<()> {
    if scanner.is_at('-') || scanner.peek_word().to_lowercase().starts_with("dot3") {
        let message = "Unity 5 removed the combiners `a +- b`, `a * b +- c`, `a * b - c` and `dot3`";
        return Err(scanner.error_at(scanner.next_span(), message).with_help("write the pass as a CGPROGRAM"));
    }
    Ok(())
}

fn operand(scanner: &mut Scanner) -> Parsed<Operand> {
    const SOURCES: &[(&str, Source)] = &[
        ("texture", Source::Texture),
        ("previous", Source::Previous),
        ("primary", Source::Primary),
        ("constant", Source::Constant),
    ];
    reject_removed_combiner(scanner)?;
    let is_inverted = scanner.eat_word("one");
    if is_inverted {
        scanner.expect('-')?;
    }
    let source = scanner.choice("a colour to combine", SOURCES)?;
    Ok(Operand { source, is_inverted, is_alpha: scanner.eat_word("alpha") })
}
