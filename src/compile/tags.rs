//! The meanings of the `Queue` and `LightMode` tags.

use crate::{
    Diagnostic,
    shader::{LightMode, queue},
};

const QUEUES: [(&str, i32); 6] = [
    ("Background", queue::BACKGROUND),
    ("Geometry", queue::GEOMETRY),
    ("AlphaTest", queue::ALPHA_TEST),
    ("GeometryLast", queue::LAST_OPAQUE),
    ("Transparent", queue::TRANSPARENT),
    ("Overlay", queue::OVERLAY),
];

const LIGHT_MODES: [(&str, LightMode); 6] = [
    ("Always", LightMode::Always),
    ("ForwardBase", LightMode::ForwardBase),
    ("ForwardAdd", LightMode::ForwardAdd),
    ("Vertex", LightMode::Vertex),
    ("ShadowCaster", LightMode::ShadowCaster),
    ("VertexLM", LightMode::Other),
];

/// Reads `Transparent`, `Geometry+1` and the like. The error is a warning.
pub(super) fn render_queue(tag: &str) -> Result<i32, Diagnostic> {
    let text = tag.replace(char::is_whitespace, "");
    let (name, offset) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let base = QUEUES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, base)| base);
    let offset = if offset.is_empty() && base.is_some() { Some(0) } else { offset.parse::<i32>().ok() };
    let number = base.or(name.is_empty().then_some(0)).zip(offset).map(|(base, offset)| base.saturating_add(offset));
    number.ok_or_else(|| {
        Diagnostic::warning(format!("`{tag}` is not a render queue, so Geometry is used"))
            .suggesting(name, QUEUES.map(|(known, _)| known))
    })
}

/// The error is a warning about a likely slip; such a pass is [`LightMode::Other`].
pub(super) fn light_mode(tag: &str) -> Result<LightMode, Diagnostic> {
    if tag.is_empty() {
        return Ok(LightMode::Always);
    }
    if let Some(&(_, mode)) = LIGHT_MODES.iter().find(|(known, _)| known.eq_ignore_ascii_case(tag)) {
        return Ok(mode);
    }
    let warning = Diagnostic::warning(format!("the Built-in pipeline never draws a pass whose LightMode is `{tag}`"));
    let warning = warning.suggesting(tag, LIGHT_MODES.map(|(known, _)| known));
    if warning.help.is_some() { Err(warning) } else { Ok(LightMode::Other) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queues_take_offsets_and_any_case() {
        let queues = ["transparent", "Geometry + 1", "AlphaTest-50", "2501"].map(|tag| render_queue(tag).unwrap());
        assert_eq!(queues, [3000, 2001, 2400, 2501]);
        assert!(render_queue("Transparant").unwrap_err().to_string().contains("`Transparent`"));
        assert!(render_queue("").is_err());
    }

    #[test]
    fn only_a_near_miss_of_a_light_mode_warns() {
        assert_eq!(light_mode("FORWARDBASE"), Ok(LightMode::ForwardBase));
        assert_eq!(light_mode("Meta"), Ok(LightMode::Other));
        assert!(light_mode("FowardBase").is_err());
    }
}
