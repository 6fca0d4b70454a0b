//! Shows the last frame in a window, the right way up, with the viewer's interface over it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use winit::window::Window;

use super::{PresentMode, Renderer, RendererOptions};
use crate::{
    Diagnostic, Result,
    gpu::{
        Attachment, Binding, Commands, DescriptorKind, Format, Image, Pipeline, RasterInfo, Swapchain, TargetFormats,
    },
    math::ColorSpace,
    shader::{Blend, BlendFactor, Cull, RenderState, Sampler, spirv},
};

pub(super) struct WindowTarget {
    swapchain: Swapchain,
    pipeline: Option<(Format, Pipeline)>,
    #[cfg(feature = "viewer")]
    interface_textures: foldhash::HashMap<egui::TextureId, Arc<Image>>,
}

/// The vertex of `present.glsl`, in pixels from the top left.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 2],
    uv: [f32; 2],
    color: [u8; 4],
}

/// Triangles with one texture.
struct Layer {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    image: Arc<Image>,
    /// Its corners, in pixels.
    clip: [UVec2; 2],
    /// Set for the picture.
    color_space: Option<ColorSpace>,
}

impl Renderer {
    /// A renderer that can also [`present`](Self::present) to a window.
    pub fn for_window(window: Arc<Window>, options: &RendererOptions) -> Result<Self> {
        let swapchain = Swapchain::open(window, options.device.as_deref(), options.validate, options.bindless)?;
        let mut renderer = Self::on(swapchain.device(), options)?;
        renderer.window = Some(WindowTarget {
            swapchain,
            pipeline: None,
            #[cfg(feature = "viewer")]
            interface_textures: Default::default(),
        });
        Ok(renderer)
    }

    /// Chooses when the window shows new pictures.
    pub fn set_present_mode(&mut self, mode: PresentMode) {
        self.window.iter_mut().for_each(|window| window.swapchain.mode = mode);
    }

    /// Shows the last frame at the window's top left, pixel for pixel.
    ///
    /// Returns false if nothing was shown because the window has no area or has just changed size.
    pub fn present(&mut self) -> Result<bool> {
        self.present_layers(UVec2::ZERO, Vec::new())
    }

    fn present_layers(&mut self, corner: UVec2, mut layers: Vec<Layer>) -> Result<bool> {
        let WindowTarget { swapchain, pipeline, .. } =
            self.window.as_mut().ok_or_else(|| Diagnostic::error("this renderer has no window"))?;
        if let Some(output) = &self.output {
            let vertex = |at: Vec2| Vertex {
                position: (corner.as_vec2() + at * output.image.size().as_vec2()).into(),
                uv: [at.x, 1.0 - at.y],
                color: [255; 4],
            };
            let (vertices, indices) =
                ([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(vertex).into(), vec![0, 1, 2, 0, 2, 3]);
            layers.insert(
                0,
                Layer {
                    vertices,
                    indices,
                    image: output.image.clone(),
                    clip: [UVec2::ZERO, UVec2::MAX],
                    color_space: Some(output.color_space),
                },
            );
        }
        let is_shown = swapchain.present(&mut self.queue, |commands, target| {
            let format = target.info.format;
            let known = pipeline.take().filter(|(known, _)| *known == format);
            let (_, pipeline) = pipeline
                .insert(known.map_or_else(|| build_pipeline(commands, format).map(|built| (format, built)), Ok)?);
            paint(commands, pipeline, target, &layers)
        });
        self.finish_frames();
        is_shown
    }

    /// Shows the last frame with its top left at `corner`, under egui's output.
    #[cfg(feature = "viewer")]
    pub(crate) fn present_interface(
        &mut self,
        corner: UVec2,
        textures: &egui::TexturesDelta,
        primitives: Vec<egui::ClippedPrimitive>,
        pixels_per_point: f32,
    ) -> Result<bool> {
        let Some(WindowTarget { interface_textures: images, .. }) = &mut self.window else { return Ok(false) };
        if !textures.set.is_empty() {
            self.queue.submit(|commands| {
                for (id, delta) in
                    textures.set.iter().flat_map(|(id, deltas)| deltas.iter().map(move |delta| (id, delta)))
                {
                    let egui::ImageData::Color(patch) = &delta.image;
                    let [size, corner] = [patch.size, delta.pos.unwrap_or_default()]
                        .map(|pair| UVec2::from(pair.map(|side| side as u32)));
                    if delta.pos.is_none() {
                        let info = crate::gpu::ImageInfo {
                            is_target: false,
                            ..crate::gpu::ImageInfo::target(size, Format::Rgba)
                        };
                        images.insert(*id, Arc::new(Image::new(commands.device, info)?));
                    }
                    let texels =
                        commands.stage_copy(&patch.pixels.iter().map(egui::Color32::to_array).collect::<Vec<_>>())?;
                    images.get(id).inspect(|image| commands.write_image(texels, image, corner, size.extend(1)));
                }
                Ok(())
            })?;
        }
        let layers = primitives.into_iter().filter_map(|egui::ClippedPrimitive { clip_rect, primitive }| {
            let egui::epaint::Primitive::Mesh(mesh) = primitive else { return None };
            let pixels = |point: egui::Pos2| Vec2::new(point.x, point.y) * pixels_per_point;
            let vertex = |v: &egui::epaint::Vertex| Vertex {
                position: pixels(v.pos).into(),
                uv: v.uv.into(),
                color: v.color.to_array(),
            };
            Some(Layer {
                vertices: mesh.vertices.iter().map(vertex).collect(),
                image: images.get(&mesh.texture_id)?.clone(),
                indices: mesh.indices,
                clip: [clip_rect.min, clip_rect.max].map(|corner| pixels(corner).round().as_uvec2()),
                color_space: None,
            })
        });
        let layers = layers.collect();
        images.retain(|id, _| !textures.free.contains(id));
        self.present_layers(corner, layers)
    }
}

fn build_pipeline(commands: &Commands, format: Format) -> Result<Pipeline> {
    let blend = [Blend { destination: BlendFactor::OneMinusSrcAlpha, ..Blend::OFF }; 2];
    let state = RenderState { cull: Cull::Off, blend, ..RenderState::default() };
    let raster = RasterInfo::new(state, TargetFormats { color: Some(format), depth: None, samples: 1 });
    let bindings = [(0, DescriptorKind::Storage), (1, DescriptorKind::Image), (2, DescriptorKind::Sampler)];
    Pipeline::graphics(commands.device, &spirv::graphics("present", ""), &bindings, &raster)
}

fn paint(commands: &mut Commands, pipeline: &Pipeline, target: &Image, layers: &[Layer]) -> Result<()> {
    layers.iter().for_each(|layer| commands.prepare_sampling(&layer.image));
    commands.begin_rendering(Some(Attachment { image: target, layer: 0, clear: Some(glam::Vec4::W) }), None)?;
    let to_clip = 2.0 / target.size().as_vec2();
    for layer in layers {
        let [low, high] = layer.clip.map(|corner| corner.min(target.size()));
        let flags =
            [layer.color_space == Some(ColorSpace::Linear), layer.color_space.is_some(), target.info.format.is_srgb()];
        let [is_linear, is_picture, encodes] = flags.map(f32::from);
        let bindings = [
            Binding::Storage(commands.stage_copy(&layer.vertices)?),
            Binding::Image(&layer.image),
            Binding::Sampler(Sampler::CLAMPED),
        ];
        commands.prepare(pipeline, &bindings, &[to_clip.x, to_clip.y, is_linear, is_picture, encodes])?;
        let indices = commands.stage_copy(&layer.indices)?;
        commands.bind_indices(indices);
        commands.set_scissor(low, high.saturating_sub(low));
        commands.draw_indexed(0, layer.indices.len() as u32, 0);
    }
    Ok(())
}
