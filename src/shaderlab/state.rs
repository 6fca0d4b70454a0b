//! Commands that set blend, depth, stencil and raster state.

use super::scanner::{Parsed, Scanner};
use crate::{
    Diagnostic,
    shader::{BlendFactor, BlendOp, Compare, Cull, PassState, Setting, StencilOp},
};

pub(super) const COMMANDS: &[&str] = &[
    "Cull",
    "ZWrite",
    "ZTest",
    "ZClip",
    "Offset",
    "Blend",
    "BlendOp",
    "ColorMask",
    "AlphaToMask",
    "Conservative",
    "Stencil",
];

pub(super) const SWITCH: &[(&str, bool)] = &[("On", true), ("Off", false), ("True", true), ("False", false)];

/// Applies the next command, if it is one of [`COMMANDS`].
pub(super) fn command(scanner: &mut Scanner, state: &mut PassState) -> Parsed<bool> {
    let span = scanner.next_span();
    let Some(command) = scanner.eat_keyword(COMMANDS) else { return Ok(false) };
    match command {
        "Cull" => {
            state.cull = match scanner.eat_choice(SWITCH) {
                Some(is_on) => if is_on { Cull::Back } else { Cull::Off }.into(),
                None => named(scanner, "the faces to cull", Cull::ALL)?,
            }
        }
        "ZWrite" => state.z_write = switch(scanner)?,
        "ZTest" => state.z_test = comparison(scanner)?,
        "ZClip" => state.z_clip = switch(scanner)?,
        "Offset" => {
            state.offset[0] = scanner.setting()?;
            scanner.expect(',')?;
            state.offset[1] = scanner.setting()?;
        }
        "Blend" => for_first_target(scanner, state, blend)?,
        "BlendOp" => for_first_target(scanner, state, blend_op)?,
        "ColorMask" => {
            let mask = color_mask(scanner)?;
            if !scanner.is_at_number() || scanner.number()? == 0.0 {
                state.color_mask = mask;
            }
        }
        "AlphaToMask" => state.alpha_to_mask = switch(scanner)?,
        "Conservative" => {
            if switch(scanner)? == Setting::Fixed(1.0) {
                scanner
                    .warn(span, Diagnostic::warning("conservative rasterisation is ignored, as on a GPU without it"));
            }
        }
        _ => scanner.block(|scanner| stencil(scanner, state))?,
    }
    Ok(true)
}

fn named<T: Copy + Into<Setting>>(scanner: &mut Scanner, wanted: &str, choices: &[(&str, T)]) -> Parsed<Setting> {
    if scanner.is_at('[') || scanner.is_at_number() {
        scanner.setting()
    } else {
        scanner.choice(wanted, choices).map(Into::into)
    }
}

fn switch(scanner: &mut Scanner) -> Parsed<Setting> {
    if scanner.is_at('[') || scanner.is_at_number() {
        scanner.setting()
    } else {
        scanner.choice("On or Off", SWITCH).map(|is_on| Setting::Fixed(is_on.into()))
    }
}

fn comparison(scanner: &mut Scanner) -> Parsed<Setting> {
    match scanner.eat_choice(SWITCH) {
        Some(is_on) => Ok(if is_on { Compare::LEqual } else { Compare::Always }.into()),
        None => named(scanner, "a comparison", Compare::ALL),
    }
}

/// Reads a command that may start with the number of a render target. Only target 0 is drawn to.
fn for_first_target(
    scanner: &mut Scanner,
    state: &mut PassState,
    read: fn(&mut Scanner, &mut PassState) -> Parsed<()>,
) -> Parsed<()> {
    if scanner.is_at_number() && scanner.number()? != 0.0 {
        read(scanner, &mut state.clone())
    } else {
        read(scanner, state)
    }
}

fn blend(scanner: &mut Scanner, state: &mut PassState) -> Parsed<()> {
    let pair = |scanner: &mut Scanner| -> Parsed<(Setting, Setting)> {
        let source = named(scanner, "a blend factor", BlendFactor::ALL)?;
        Ok((source, named(scanner, "a second blend factor", BlendFactor::ALL)?))
    };
    let color =
        if scanner.eat_word("Off") { (BlendFactor::One.into(), BlendFactor::Zero.into()) } else { pair(scanner)? };
    let alpha = if scanner.eat(',') { pair(scanner)? } else { color.clone() };
    for (blend, factors) in state.blend.iter_mut().zip([color, alpha]) {
        (blend.source, blend.destination) = factors;
    }
    Ok(())
}

/// Operations of Direct3D 11.1 and of OpenGL's advanced blending, which Vulkan's core blend equation lacks.
const RARE_BLEND_OPS: &str = "multiply screen overlay darken lighten colordodge colorburn hardlight softlight \
    difference exclusion hslhue hslsaturation hslcolor hslluminosity";

fn blend_op(scanner: &mut Scanner, state: &mut PassState) -> Parsed<()> {
    let operation = |scanner: &mut Scanner| {
        let (span, word) = (scanner.next_span(), scanner.peek_word().to_lowercase());
        if word.starts_with("logical") || RARE_BLEND_OPS.split(' ').any(|rare| rare == word) {
            let failure = scanner.error_at(span, "logical and advanced blend operations are not supported");
            return Err(Diagnostic { severity: crate::diagnostic::Severity::Unsupported, ..failure });
        }
        named(scanner, "a blend operation", BlendOp::ALL)
    };
    state.blend[0].op = operation(scanner)?;
    state.blend[1].op = if scanner.eat(',') { operation(scanner)? } else { state.blend[0].op.clone() };
    Ok(())
}

fn color_mask(scanner: &mut Scanner) -> Parsed<Setting> {
    if scanner.is_at('[') || scanner.is_at_number() {
        return scanner.setting();
    }
    if scanner.eat_word("Off") {
        return Ok(Setting::Fixed(0.0));
    }
    let letters = scanner.peek_word().to_uppercase();
    let mask = letters.chars().try_fold(0_u8, |mask, letter| Some(mask | 1 << "ABGR".find(letter)?));
    let mask = mask.filter(|&mask| mask != 0).ok_or_else(|| scanner.expected("0, or some of the letters RGBA"))?;
    scanner.eat_word(&letters);
    Ok(Setting::Fixed(mask.into()))
}

const STENCIL_COMMANDS: &[&str] = &[
    "Ref",
    "ReadMask",
    "WriteMask",
    "Comp",
    "Pass",
    "Fail",
    "ZFail",
    "CompFront",
    "PassFront",
    "FailFront",
    "ZFailFront",
    "CompBack",
    "PassBack",
    "FailBack",
    "ZFailBack",
];

fn stencil(scanner: &mut Scanner, state: &mut PassState) -> Parsed<()> {
    let command = scanner.eat_keyword(STENCIL_COMMANDS).ok_or_else(|| {
        scanner.expected("a stencil command").suggesting(scanner.peek_word(), STENCIL_COMMANDS.iter().copied())
    })?;
    let (command, faces) = match (command.strip_suffix("Front"), command.strip_suffix("Back")) {
        (Some(command), _) => (command, 0..1),
        (_, Some(command)) => (command, 1..2),
        _ => (command, 0..2),
    };
    match command {
        "Ref" => state.stencil_ref = scanner.setting()?,
        "ReadMask" => state.stencil_read_mask = scanner.setting()?,
        "WriteMask" => state.stencil_write_mask = scanner.setting()?,
        _ => {
            let value = if command == "Comp" {
                comparison(scanner)?
            } else {
                named(scanner, "a stencil operation", StencilOp::ALL)?
            };
            for face in &mut state.stencil[faces] {
                *match command {
                    "Comp" => &mut face.compare,
                    "Pass" => &mut face.pass,
                    "Fail" => &mut face.fail,
                    _ => &mut face.z_fail,
                } = value.clone();
            }
        }
    }
    Ok(())
}
