//! The options of every subcommand that draws.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::UVec2;

use crate::{
    Diagnostic, Result,
    import::{LoadOptions, Showcase},
    math::ColorSpace,
    render::{FrameOptions, RendererOptions, stock},
    scene::MAX_TEXTURE_SIZE,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub(super) struct SceneOptions {
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// What to show shaders and materials on: sphere, cube, capsule, cylinder, plane, quad, or a model file.
    #[arg(long, value_name = "NAME|FILE")]
    mesh: Option<String>,
    /// The time that shaders see.
    #[arg(long, value_name = "SECONDS", value_parser = parse_finite, allow_negative_numbers = true)]
    time: Option<f32>,
    /// Set a property or a global, as in _Gloss=20, _Color=1,0.5,0, _Color=#ff8000 or _MainTex=wood.png.
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    set: Vec<(String, String)>,
    /// Enable a shader keyword.
    #[arg(long = "keyword", value_name = "NAME")]
    keywords: Vec<String>,
    /// Run a .shader or .mat over the picture as an image effect.
    #[arg(long = "effect", value_name = "FILE")]
    effects: Vec<PathBuf>,
    /// See a Unity scene from the camera of this name.
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// Look for includes and assets here too.
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Override the project's colour space.
    #[arg(long, value_parser = PossibleValuesParser::new(["gamma", "linear"]).map(color_space))]
    color_space: Option<ColorSpace>,
    /// Samples a pixel; rounded up to what the device has.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64))]
    msaa: Option<u32>,
    /// Let colours pass 1 until the picture is written.
    #[arg(long)]
    hdr: bool,
    /// Leave the background clear.
    #[arg(long)]
    transparent: bool,
}

impl SceneOptions {
    pub fn load_options(self) -> Result<LoadOptions> {
        if let Some(missing) = self.include_dirs.iter().find(|folder| !folder.is_dir()) {
            return Err(Diagnostic::error("this include folder does not exist").in_file(missing).into());
        }
        Ok(LoadOptions {
            size: self.size,
            mesh: self.mesh,
            time: self.time,
            set: self.set,
            keywords: self.keywords,
            effects: self.effects,
            camera: self.camera,
            include_dirs: self.include_dirs,
            color_space: self.color_space,
            msaa: self.msaa,
            hdr: self.hdr,
            transparent_background: self.transparent,
            stock_shader: stock::shader,
            stock_names: stock::NAMES,
            ..LoadOptions::default()
        })
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub(super) struct DeviceOptions {
    /// Draw on the device with this in its name; `shadewick devices` lists them.
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Run Vulkan's validation layer, with synchronisation checks. Any message fails the run.
    #[arg(long)]
    validate: bool,
    /// With `off`, each object is a draw call. The picture is the same.
    #[arg(long, default_value = "on", action = clap::ArgAction::Set)]
    #[arg(value_parser = PossibleValuesParser::new(["on", "off"]).map(|switch| switch == "on"))]
    batching: bool,
}

impl DeviceOptions {
    pub fn renderer(&self) -> RendererOptions {
        RendererOptions { device: self.device.clone(), validate: self.validate, ..RendererOptions::default() }
    }

    pub fn frame(&self, size: UVec2) -> FrameOptions {
        FrameOptions { size, batching: self.batching, ..FrameOptions::default() }
    }
}

/// The inputs, or the showcase if there are none. Its files last as long as the second value.
pub(super) fn or_showcase(inputs: Vec<PathBuf>) -> Result<(Vec<PathBuf>, Option<Showcase>)> {
    let showcase = inputs.is_empty().then(Showcase::unpack).transpose()?;
    Ok((showcase.as_ref().map_or(inputs, |showcase| vec![showcase.scene()]), showcase))
}

fn color_space(name: String) -> ColorSpace {
    if name == "linear" { ColorSpace::Linear } else { ColorSpace::Gamma }
}

pub(super) fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |digits: &str| digits.parse().ok().filter(|side| (1..=MAX_TEXTURE_SIZE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("expected a size such as 1280x720, with each side from 1 to {MAX_TEXTURE_SIZE}"))
}

pub(super) fn parse_finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a finite number")
}

fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.into()))
}
