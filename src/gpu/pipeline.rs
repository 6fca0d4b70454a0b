//! Graphics and compute pipelines. Unity's state meets reversed depth here.

use std::sync::Arc;

use ash::vk;

use super::{DescriptorKind, Device, During, Format, descriptor::Layout, device::Retired, lock};
use crate::{
    Diagnostic, Result,
    shader::{Blend, BlendFactor, BlendOp, Compare, Cull, RenderState, Stage, StencilOp},
};

/// The attachments that a pipeline draws to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TargetFormats {
    pub color: Option<Format>,
    pub depth: Option<Format>,
    pub samples: u32,
}

/// Everything but the shaders that goes into a graphics pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RasterInfo {
    pub state: RenderState,
    pub target: TargetFormats,
    /// Front faces are anticlockwise in memory, where pictures are upside down, unless this is set.
    pub swaps_winding: bool,
    pub wireframe: bool,
    /// The specialisation constants of `unity_variables.glsl`.
    pub switches: [bool; 3],
}

impl RasterInfo {
    pub fn new(state: RenderState, target: TargetFormats) -> Self {
        Self { state, target, swaps_winding: false, wireframe: false, switches: [false; 3] }
    }
}

pub(crate) struct Pipeline {
    device: Arc<Device>,
    pub(super) raw: vk::Pipeline,
    pub(super) layout: Layout,
    pub(super) bind_point: vk::PipelineBindPoint,
}

struct Module<'a>(&'a Device, vk::ShaderModule);

impl<'a> Module<'a> {
    fn new(device: &'a Device, spirv: &[u32]) -> Result<Self> {
        // SAFETY: the words come from shaderc, which emits valid SPIR-V.
        let module =
            unsafe { device.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None) };
        Ok(Self(device, module.during("loading a shader")?))
    }

    fn stage(&self, stage: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'static> {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.1).name(c"main")
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: pipelines do not refer to their modules.
        unsafe { self.0.raw.destroy_shader_module(self.1, None) }
    }
}

impl Pipeline {
    /// `own` lists the kinds of set 2's bindings, from 0 up.
    pub fn compute(device: &Arc<Device>, spirv: &[u32], own: &[DescriptorKind]) -> Result<Self> {
        let own: Vec<_> = (0..).zip(own.iter().copied()).collect();
        let layout = lock(&device.descriptors).layout(device, &own)?;
        let module = Module::new(device, spirv)?;
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(module.stage(vk::ShaderStageFlags::COMPUTE))
            .layout(layout.pipeline);
        // SAFETY: the module and layout are alive.
        let made = unsafe { device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        Self::wrap(device, made.map_err(|(_, code)| code), layout, vk::PipelineBindPoint::COMPUTE)
    }

    pub fn graphics(
        device: &Arc<Device>,
        stages: &[(Stage, Vec<u32>)],
        own: &[(u32, DescriptorKind)],
        raster: &RasterInfo,
    ) -> Result<Self> {
        let RasterInfo { state, target, .. } = raster;
        let features = &device.abilities.features;
        let has = |wanted| stages.iter().any(|(stage, _)| *stage == wanted);
        if has(Stage::Geometry) && features.geometry_shader == 0
            || has(Stage::Hull) && features.tessellation_shader == 0
        {
            return Err(Diagnostic::unsupported("this device lacks geometry or tessellation stages").into());
        }
        let layout = lock(&device.descriptors).layout(device, own)?;
        let modules = stages.iter().map(|(_, spirv)| Module::new(device, spirv)).collect::<Result<Vec<_>>>()?;
        let switches = raster.switches.map(vk::Bool32::from);
        let entries = [0, 1, 2].map(|id| vk::SpecializationMapEntry { constant_id: id, offset: id * 4, size: 4 });
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&switches));
        let stage_infos = stages.iter().zip(&modules).map(|((stage, _), module)| {
            let stage = match stage {
                Stage::Vertex => vk::ShaderStageFlags::VERTEX,
                Stage::Hull => vk::ShaderStageFlags::TESSELLATION_CONTROL,
                Stage::Domain => vk::ShaderStageFlags::TESSELLATION_EVALUATION,
                Stage::Geometry => vk::ShaderStageFlags::GEOMETRY,
                Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
            };
            module.stage(stage).specialization_info(&constants)
        });
        let stage_infos: Vec<_> = stage_infos.collect();

        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
        let topology =
            if has(Stage::Hull) { vk::PrimitiveTopology::PATCH_LIST } else { vk::PrimitiveTopology::TRIANGLE_LIST };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(3);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let [slope, units] = state.offset.map(f32::from_bits);
        let is_wire = raster.wireframe && features.fill_mode_non_solid != 0;
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .depth_clamp_enable(!state.z_clip)
            .polygon_mode(if is_wire { vk::PolygonMode::LINE } else { vk::PolygonMode::FILL })
            .cull_mode(match state.cull {
                Cull::Off => vk::CullModeFlags::NONE,
                Cull::Front => vk::CullModeFlags::FRONT,
                Cull::Back => vk::CullModeFlags::BACK,
            })
            .front_face(if raster.swaps_winding { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE })
            .depth_bias_enable(slope != 0.0 || units != 0.0)
            .depth_bias_slope_factor(-slope)
            .depth_bias_constant_factor(-units)
            .line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(target.samples))
            .alpha_to_coverage_enable(state.alpha_to_mask && target.color.is_some());
        let mut depth_stencil = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(target.depth.is_some())
            .depth_write_enable(state.z_write)
            .depth_compare_op(compare_op(reversed(state.z_test)));
        let stencil_format = target.depth.filter(|&format| format == Format::DepthStencil);
        if let (Some(stencil), Some(_)) = (state.stencil, stencil_format) {
            let [front, back] = stencil.faces.map(|face| vk::StencilOpState {
                fail_op: stencil_op(face.fail),
                pass_op: stencil_op(face.pass),
                depth_fail_op: stencil_op(face.z_fail),
                compare_op: compare_op(face.compare),
                compare_mask: stencil.read_mask.into(),
                write_mask: stencil.write_mask.into(),
                reference: stencil.reference.into(),
            });
            depth_stencil = depth_stencil.stencil_test_enable(true).front(front).back(back);
        }
        let [color, alpha] = state.blend;
        let attachment = target.color.map(|_| vk::PipelineColorBlendAttachmentState {
            blend_enable: (state.blend != [Blend::OFF; 2]).into(),
            src_color_blend_factor: blend_factor(color.source),
            dst_color_blend_factor: blend_factor(color.destination),
            color_blend_op: blend_op(color.op),
            src_alpha_blend_factor: blend_factor(alpha.source),
            dst_alpha_blend_factor: blend_factor(alpha.destination),
            alpha_blend_op: blend_op(alpha.op),
            // Unity counts from alpha up, and Vulkan from red.
            color_write_mask: vk::ColorComponentFlags::from_raw((state.color_mask.reverse_bits() >> 4).into()),
        });
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(attachment.as_slice());
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let [color, depth, stencil] = [target.color, target.depth, stencil_format].map(|f| f.map(|f| f.raw(device)));
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(color.as_slice())
            .depth_attachment_format(depth.unwrap_or_default())
            .stencil_attachment_format(stencil.unwrap_or_default());
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stage_infos)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth_stencil)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout.pipeline)
            .push_next(&mut rendering);
        // SAFETY: everything that `info` points to is a local, and optional features were checked above.
        let made = unsafe { device.raw.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Self::wrap(device, made.map_err(|(_, code)| code), layout, vk::PipelineBindPoint::GRAPHICS)
    }

    fn wrap(
        device: &Arc<Device>,
        made: ash::prelude::VkResult<Vec<vk::Pipeline>>,
        layout: Layout,
        bind_point: vk::PipelineBindPoint,
    ) -> Result<Self> {
        let raw = device.track(made.during("creating a pipeline")?[0]);
        Ok(Self { device: device.clone(), raw, layout, bind_point })
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        self.device.retire(Retired::Pipeline(self.raw));
    }
}

fn reversed(compare: Compare) -> Compare {
    match compare {
        Compare::Less => Compare::Greater,
        Compare::LEqual => Compare::GEqual,
        Compare::Greater => Compare::Less,
        Compare::GEqual => Compare::LEqual,
        symmetric => symmetric,
    }
}

fn compare_op(compare: Compare) -> vk::CompareOp {
    match compare {
        Compare::Never => vk::CompareOp::NEVER,
        Compare::Less => vk::CompareOp::LESS,
        Compare::Equal => vk::CompareOp::EQUAL,
        Compare::LEqual => vk::CompareOp::LESS_OR_EQUAL,
        Compare::Greater => vk::CompareOp::GREATER,
        Compare::NotEqual => vk::CompareOp::NOT_EQUAL,
        Compare::GEqual => vk::CompareOp::GREATER_OR_EQUAL,
        Compare::Always | Compare::Disabled => vk::CompareOp::ALWAYS,
    }
}

/// Unity and Vulkan number these alike.
fn stencil_op(op: StencilOp) -> vk::StencilOp {
    vk::StencilOp::from_raw(op as i32)
}

/// Unity and Vulkan number these alike.
fn blend_op(op: BlendOp) -> vk::BlendOp {
    vk::BlendOp::from_raw(op as i32)
}

fn blend_factor(factor: BlendFactor) -> vk::BlendFactor {
    match factor {
        BlendFactor::Zero => vk::BlendFactor::ZERO,
        BlendFactor::One => vk::BlendFactor::ONE,
        BlendFactor::DstColor => vk::BlendFactor::DST_COLOR,
        BlendFactor::SrcColor => vk::BlendFactor::SRC_COLOR,
        BlendFactor::OneMinusDstColor => vk::BlendFactor::ONE_MINUS_DST_COLOR,
        BlendFactor::SrcAlpha => vk::BlendFactor::SRC_ALPHA,
        BlendFactor::OneMinusSrcColor => vk::BlendFactor::ONE_MINUS_SRC_COLOR,
        BlendFactor::DstAlpha => vk::BlendFactor::DST_ALPHA,
        BlendFactor::OneMinusDstAlpha => vk::BlendFactor::ONE_MINUS_DST_ALPHA,
        BlendFactor::SrcAlphaSaturate => vk::BlendFactor::SRC_ALPHA_SATURATE,
        BlendFactor::OneMinusSrcAlpha => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
    }
}
