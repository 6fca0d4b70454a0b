//! The `#pragma surface` line.

use crate::{Diagnostic, cg::Pragma};

/// How a surface is laid over what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Blending {
    #[default]
    Opaque,
    Fade,
    Premultiplied,
    DecalAdd,
    DecalBlend,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub surface: String,
    /// The lighting function's name, without `Lighting`.
    pub model: String,
    pub vertex: Option<String>,
    pub final_color: Option<String>,
    pub tessellate: Option<String>,
    /// The property that holds the strength of Phong tessellation.
    pub phong: Option<String>,
    /// The property that holds the cutoff.
    pub alpha_test: Option<String>,
    pub blending: Blending,
    flags: Vec<String>,
}

const FLAGS: [&str; 10] = [
    "addshadow",
    "fullforwardshadows",
    "keepalpha",
    "noshadow",
    "noambient",
    "novertexlights",
    "nofog",
    "noforwardadd",
    "halfasview",
    "alpha",
];

/// Options about lightmaps, other rendering paths and shortcuts for slow hardware, which change nothing here.
const IDLE: &str = "nolightmap nodynlightmap nodirlightmap nometa nolppv noshadowmask noinstancing softvegetation \
    interpolateview approxview dualforward dithercrossfade exclude_path finalprepass finalgbuffer";

impl Options {
    pub fn read(pragma: &Pragma, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        let line = pragma.words.join(" ").replace(" :", ":").replace(": ", ":").replace(';', " ");
        let mut words = line.split_whitespace().skip(1);
        let (Some(surface), Some(model)) = (words.next(), words.next()) else {
            let failure = Diagnostic::error("`#pragma surface` needs a surface function and a lighting model");
            return Err(failure.with_help("for example, `#pragma surface surf Lambert`"));
        };
        let mut options = Self { surface: surface.into(), model: model.into(), ..Self::default() };
        for word in words {
            match word.split_once(':').unwrap_or((word, "")) {
                ("vertex", name) if !name.is_empty() => options.vertex = Some(name.into()),
                ("finalcolor", name) if !name.is_empty() => options.final_color = Some(name.into()),
                ("tessellate", name) if !name.is_empty() => options.tessellate = Some(name.into()),
                ("tessphong", name) if !name.is_empty() => options.phong = Some(name.into()),
                ("alphatest", name) if !name.is_empty() => options.alpha_test = Some(name.into()),
                ("alpha", "" | "auto") if options.is_physically_based() => options.blending = Blending::Premultiplied,
                ("alpha", "" | "auto" | "fade" | "blend") => options.blending = Blending::Fade,
                ("alpha", "premul") => options.blending = Blending::Premultiplied,
                ("decal", "add") => options.blending = Blending::DecalAdd,
                ("decal", "blend") => options.blending = Blending::DecalBlend,
                ("exclude_path", "forward") => {
                    return Err(Diagnostic::unsupported("deferred-only shaders are not supported"));
                }
                (flag, "") if FLAGS.contains(&flag) => options.flags.push(flag.into()),
                (name, _) if IDLE.split(' ').any(|idle| idle == name) => {}
                _ => {
                    let warning =
                        Diagnostic::warning(format!("the surface option `{word}` is unknown, and is ignored"));
                    let known = FLAGS.into_iter().chain(IDLE.split(' ')).chain(["alpha:fade", "alpha:premul"]);
                    warnings.push(pragma.place.locate(warning.suggesting(word, known)));
                }
            }
        }
        Ok(options)
    }

    pub fn has(&self, flag: &str) -> bool {
        debug_assert!(FLAGS.contains(&flag));
        self.flags.iter().any(|known| known == flag)
    }

    pub fn is_physically_based(&self) -> bool {
        matches!(self.model.as_str(), "Standard" | "StandardSpecular")
    }

    pub fn is_tessellated(&self) -> bool {
        self.tessellate.is_some()
    }

    /// A final colour function takes fog upon itself.
    pub fn has_fog(&self) -> bool {
        !self.has("nofog") && self.final_color.is_none()
    }

    pub fn keeps_alpha(&self) -> bool {
        self.has("keepalpha") || self.blending != Blending::Opaque || self.alpha_test.is_some()
    }
}
