//! A font of the system's, for labels in Chinese, Japanese and Korean. It is large, so it is read only when needed.

use egui::{
    Context, FontData, FontFamily,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};

use crate::viewer::Document;

/// Those that come with Linux distributions, Windows and macOS.
const FAMILIES: [&str; 14] = [
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Source Han Sans SC",
    "Source Han Sans",
    "Noto Sans SC",
    "Noto Sans JP",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Microsoft YaHei",
    "Yu Gothic",
    "PingFang SC",
    "Hiragino Sans GB",
    "Arial Unicode MS",
];

#[derive(Default)]
pub(super) struct Fallback {
    /// Whether the present scene's names have been looked at.
    pub is_checked: bool,
    is_loaded: bool,
}

impl Fallback {
    /// Loads the font if the document has text that needs it.
    pub fn cover(&mut self, context: &Context, document: &Document) {
        if self.is_loaded {
            return;
        }
        let scene = &document.live.scene;
        let shaders = scene.materials.iter().filter_map(|(_, material)| material.shader.as_deref());
        let labels = shaders.flat_map(|shader| {
            let arguments = shader.properties.iter().flat_map(|p| &p.attributes).flat_map(|a| &a.arguments);
            shader.properties.iter().map(|property| &property.label).chain(arguments).chain([&shader.name])
        });
        let mut names = (labels.chain(scene.materials.iter().map(|(_, material)| &material.name)).map(String::as_str))
            .chain(scene.lights.iter().map(|(_, light)| &*light.name))
            .chain(scene.objects.iter().map(|(_, object)| &*object.name))
            .chain(document.live.files_read.iter().filter_map(|file| file.to_str()));
        let is_quoted =
            |problem: &&crate::Diagnostic| problem.place.as_ref().is_some_and(|place| is_east_asian(&place.source));
        if !std::mem::replace(&mut self.is_checked, true) && names.any(is_east_asian)
            || document.problems().iter().any(is_quoted)
        {
            self.load(context);
        }
    }

    pub fn load(&mut self, context: &Context) {
        if std::mem::replace(&mut self.is_loaded, true) {
            return;
        }
        let mut system = fontdb::Database::new();
        system.load_system_fonts();
        let found =
            system.query(&fontdb::Query { families: &FAMILIES.map(fontdb::Family::Name), ..Default::default() });
        let read = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.into()) };
        if let Some(data) = found.and_then(|face| system.with_face_data(face, read)) {
            let families = [FontFamily::Proportional, FontFamily::Monospace];
            let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            context.add_font(FontInsert::new("system", data, families.into()));
            context.request_repaint();
        }
    }
}

pub(super) fn is_east_asian(text: &str) -> bool {
    !text.is_ascii()
        && text
            .chars()
            .any(|c| matches!(c, '\u{2e80}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}'))
}
