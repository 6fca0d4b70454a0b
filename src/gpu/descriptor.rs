//! Descriptor set layouts, samplers, the bindless table and each submission's descriptor pools.
//!
//! Every pipeline has three sets: 0 is the scene, 1 the bindless table, and 2 its own.

use std::sync::Arc;

use ash::vk;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::{
    BufferSlice, Device, During, Image,
    device::Retired,
    image::{Use, ViewOf},
    lock,
};
use crate::{
    Diagnostic, Result,
    shader::{Filter, Sampler, Wrap},
};

/// The most textures alive at once on a bindless device. Such devices allow at least 500,000.
const BINDLESS_IMAGES: u32 = 1 << 15;
/// More than the filters, wraps and anisotropies can combine to.
const BINDLESS_SAMPLERS: u32 = 1024;
/// These count against the limit of sampled images.
const SCENE_TEXEL_BUFFERS: u32 = 5;
pub(super) const PUSH_CONSTANT_BYTES: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DescriptorKind {
    Storage,
    Texels,
    Constants,
    Uniform,
    Image,
    StorageImage,
    Sampler,
}

impl DescriptorKind {
    const ALL: [Self; 7] =
        [Self::Storage, Self::Texels, Self::Constants, Self::Uniform, Self::Image, Self::StorageImage, Self::Sampler];
    /// The bindings of `scene_data.glsl`, `shadewick.glsl` and `unity_variables.glsl`, in order.
    const SCENE: [Self; 8] = {
        use DescriptorKind::*;
        [Texels, Texels, Texels, Texels, Uniform, Uniform, Texels, Storage]
    };

    fn raw(self) -> vk::DescriptorType {
        match self {
            Self::Storage => vk::DescriptorType::STORAGE_BUFFER,
            Self::Texels => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            Self::Constants => vk::DescriptorType::UNIFORM_BUFFER,
            Self::Uniform => vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC,
            Self::Image => vk::DescriptorType::SAMPLED_IMAGE,
            Self::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
            Self::Sampler => vk::DescriptorType::SAMPLER,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Binding<'a> {
    Storage(BufferSlice),
    Texels(super::TexelView),
    Constants(BufferSlice),
    /// Constants whose offset is added when the set is bound.
    Uniform(BufferSlice),
    Image(&'a Image),
    /// An image and one of its mip levels.
    StorageImage(&'a Image, u32),
    Sampler(Sampler),
    ComparisonSampler,
}

/// A set that lives until its submission has finished.
#[derive(Clone, Copy)]
pub(crate) struct DescriptorSet(pub(super) vk::DescriptorSet);

/// The layouts that go with one choice of bindings for set 2.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub own_set: vk::DescriptorSetLayout,
    pub pipeline: vk::PipelineLayout,
}

/// What lives as long as the device.
#[derive(Default)]
pub(super) struct Descriptors {
    pub scene_layout: vk::DescriptorSetLayout,
    bindless_layout: vk::DescriptorSetLayout,
    bindless_pool: vk::DescriptorPool,
    pub bindless_set: Option<vk::DescriptorSet>,
    layouts: HashMap<Vec<(u32, DescriptorKind)>, Layout>,
    /// With each one's index in the bindless table. `None` is the comparison sampler.
    samplers: HashMap<Option<Sampler>, (vk::Sampler, u32)>,
    slots_used: u32,
    free_slots: Vec<u32>,
}

fn layout_binding(binding: u32, kind: DescriptorKind) -> vk::DescriptorSetLayoutBinding<'static> {
    vk::DescriptorSetLayoutBinding::default()
        .binding(binding)
        .descriptor_type(kind.raw())
        .descriptor_count(1)
        .stage_flags(vk::ShaderStageFlags::ALL)
}

fn set_layout(
    device: &Device,
    bindings: impl Iterator<Item = (u32, DescriptorKind)>,
) -> Result<vk::DescriptorSetLayout> {
    let bindings: Vec<_> = bindings.map(|(binding, kind)| layout_binding(binding, kind)).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: the bindings outlive the call.
    unsafe { device.raw.create_descriptor_set_layout(&info, None) }.during("creating a descriptor set layout")
}

impl Descriptors {
    pub fn prepare(&mut self, device: &Device) -> Result<()> {
        self.scene_layout = set_layout(device, (0..).zip(DescriptorKind::SCENE))?;
        if !device.abilities.info.bindless {
            self.bindless_layout = set_layout(device, std::iter::empty())?;
            return Ok(());
        }
        let bindings = [
            layout_binding(0, DescriptorKind::Image).descriptor_count(BINDLESS_IMAGES),
            layout_binding(1, DescriptorKind::Sampler).descriptor_count(BINDLESS_SAMPLERS),
        ];
        use vk::DescriptorBindingFlags as May;
        let flags = [May::PARTIALLY_BOUND | May::UPDATE_AFTER_BIND | May::UPDATE_UNUSED_WHILE_PENDING; 2];
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let layout = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL)
            .bindings(&bindings)
            .push_next(&mut flags);
        let sizes =
            bindings.map(|b| vk::DescriptorPoolSize { ty: b.descriptor_type, descriptor_count: b.descriptor_count });
        let pool = vk::DescriptorPoolCreateInfo::default()
            .flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND)
            .max_sets(1)
            .pool_sizes(&sizes);
        let action = "creating the bindless table";
        // SAFETY: the device has the descriptor indexing features that the flags need.
        unsafe {
            self.bindless_layout = device.raw.create_descriptor_set_layout(&layout, None).during(action)?;
            self.bindless_pool = device.raw.create_descriptor_pool(&pool, None).during(action)?;
        }
        self.bindless_set = Some(allocate(device, self.bindless_pool, self.bindless_layout).during(action)?);
        Ok(())
    }

    pub fn layout(&mut self, device: &Device, own: &[(u32, DescriptorKind)]) -> Result<Layout> {
        if let Some(layout) = self.layouts.get(own) {
            return Ok(*layout);
        }
        let limits = &device.abilities.limits;
        for (kind, most, noun) in [
            (DescriptorKind::Image, limits.max_per_stage_descriptor_sampled_images - SCENE_TEXEL_BUFFERS, "textures"),
            (DescriptorKind::Sampler, limits.max_per_stage_descriptor_samplers, "samplers"),
            (DescriptorKind::Storage, limits.max_per_stage_descriptor_storage_buffers, "buffers"),
        ] {
            let count = own.iter().map(|(_, kind)| kind).chain(&DescriptorKind::SCENE).filter(|&&k| k == kind).count();
            if count > most as usize {
                return Err(
                    Diagnostic::unsupported(format!("a pass needs {count} {noun}; this device has {most}")).into()
                );
            }
        }
        let own_set = set_layout(device, own.iter().copied())?;
        let sets = [self.scene_layout, self.bindless_layout, own_set];
        let push =
            [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size: PUSH_CONSTANT_BYTES }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        // SAFETY: the set layouts are alive, and nothing else has seen `own_set` if this fails.
        let pipeline = unsafe {
            device
                .raw
                .create_pipeline_layout(&info, None)
                .inspect_err(|_| device.raw.destroy_descriptor_set_layout(own_set, None))
        };
        let layout = Layout { own_set, pipeline: pipeline.during("creating a pipeline layout")? };
        self.layouts.insert(own.to_vec(), layout);
        Ok(layout)
    }

    fn sampler(&mut self, device: &Device, sampler: Option<Sampler>) -> Result<(vk::Sampler, u32)> {
        let sampler = sampler.map(|s| Sampler { anisotropy: s.anisotropy.clamp(1, 16).next_power_of_two(), ..s });
        if let Some(known) = self.samplers.get(&sampler) {
            return Ok(*known);
        }
        let abilities = &device.abilities;
        let settings = sampler.unwrap_or(Sampler::CLAMPED);
        let filter = if settings.filter == Filter::Point { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let is_trilinear = settings.filter == Filter::Trilinear;
        let [u, v, w] = settings.wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            Wrap::MirrorOnce if abilities.has_mirror_once => vk::SamplerAddressMode::MIRROR_CLAMP_TO_EDGE,
            Wrap::Mirror | Wrap::MirrorOnce => vk::SamplerAddressMode::MIRRORED_REPEAT,
        });
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(if is_trilinear { vk::SamplerMipmapMode::LINEAR } else { vk::SamplerMipmapMode::NEAREST })
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(w)
            .anisotropy_enable(
                settings.anisotropy > 1 && filter == vk::Filter::LINEAR && abilities.features.sampler_anisotropy != 0,
            )
            .max_anisotropy(f32::from(settings.anisotropy).min(abilities.limits.max_sampler_anisotropy))
            .compare_enable(sampler.is_none())
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: optional modes are used only where their feature is enabled.
        let raw = unsafe { device.raw.create_sampler(&info, None) }.during("creating a sampler")?;
        let index = self.samplers.len() as u32;
        self.write_bindless(device, 1, index, DescriptorKind::Sampler, vk::DescriptorImageInfo::default().sampler(raw));
        self.samplers.insert(sampler, (raw, index));
        Ok((raw, index))
    }

    fn write_bindless(
        &self,
        device: &Device,
        binding: u32,
        slot: u32,
        kind: DescriptorKind,
        info: vk::DescriptorImageInfo,
    ) {
        let Some(set) = self.bindless_set else { return };
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(binding)
            .dst_array_element(slot)
            .descriptor_type(kind.raw())
            .image_info(std::slice::from_ref(&info));
        // SAFETY: no unfinished submission reads a slot that was free, and the lock on `self` orders the writes.
        unsafe { device.raw.update_descriptor_sets(&[write], &[]) }
    }

    pub fn free_slot(&mut self, slot: u32) {
        self.free_slots.push(slot);
    }

    /// # Safety
    /// The device is idle, and none of this is used again.
    pub unsafe fn destroy(&mut self, device: &ash::Device) {
        // SAFETY: the caller's promise. Null handles are ignored.
        unsafe {
            self.samplers.values().for_each(|&(sampler, _)| device.destroy_sampler(sampler, None));
            for layout in self.layouts.values() {
                device.destroy_pipeline_layout(layout.pipeline, None);
                device.destroy_descriptor_set_layout(layout.own_set, None);
            }
            device.destroy_descriptor_pool(self.bindless_pool, None);
            device.destroy_descriptor_set_layout(self.bindless_layout, None);
            device.destroy_descriptor_set_layout(self.scene_layout, None);
        }
    }
}

fn sampled(image: &Image) -> Result<vk::DescriptorImageInfo> {
    Ok(vk::DescriptorImageInfo::default().image_view(image.view(ViewOf::Whole)?).image_layout(Use::Sampled.scope().2))
}

/// An image's place in the bindless table.
pub(crate) struct BindlessImage {
    device: Arc<Device>,
    slot: u32,
    /// The image's slot in the low 20 bits and its sampler's above them.
    pub handle: u32,
}

impl BindlessImage {
    pub fn new(device: &Arc<Device>, image: &Image, sampler: Sampler) -> Result<Self> {
        let info = sampled(image)?;
        let mut descriptors = lock(&device.descriptors);
        let (_, sampler) = descriptors.sampler(device, Some(sampler))?;
        let slot = descriptors.free_slots.pop().unwrap_or(descriptors.slots_used);
        if slot == BINDLESS_IMAGES {
            return Err(Diagnostic::unsupported(format!("a scene can have at most {BINDLESS_IMAGES} textures")).into());
        }
        descriptors.slots_used = descriptors.slots_used.max(slot + 1);
        descriptors.write_bindless(device, 0, slot, DescriptorKind::Image, info);
        Ok(Self { device: device.clone(), slot: device.track(slot), handle: sampler << 20 | slot })
    }
}

impl Drop for BindlessImage {
    fn drop(&mut self) {
        self.device.retire(Retired::BindlessSlot(self.slot));
    }
}

fn allocate(
    device: &Device,
    pool: vk::DescriptorPool,
    layout: vk::DescriptorSetLayout,
) -> ash::prelude::VkResult<vk::DescriptorSet> {
    let info =
        vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(std::slice::from_ref(&layout));
    // SAFETY: both callers have the pool to themselves.
    unsafe { device.raw.allocate_descriptor_sets(&info) }.map(|sets| sets[0])
}

/// The sets of one submission.
#[derive(Default)]
pub(super) struct DescriptorPools {
    pub pools: Vec<vk::DescriptorPool>,
    current: usize,
    sets_taken: usize,
    descriptors_taken: usize,
}

impl DescriptorPools {
    const SETS: usize = 256;
    /// Of each kind.
    const DESCRIPTORS: usize = 1024;

    pub fn set(
        &mut self,
        device: &Device,
        layout: vk::DescriptorSetLayout,
        bindings: &[(u32, Binding)],
    ) -> Result<DescriptorSet> {
        if self.sets_taken == Self::SETS || self.descriptors_taken + bindings.len() > Self::DESCRIPTORS {
            (self.current, self.sets_taken, self.descriptors_taken) = (self.current + 1, 0, 0);
        }
        if self.current >= self.pools.len() {
            let sizes = DescriptorKind::ALL
                .map(|kind| vk::DescriptorPoolSize { ty: kind.raw(), descriptor_count: Self::DESCRIPTORS as u32 });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(Self::SETS as u32).pool_sizes(&sizes);
            // SAFETY: the sizes outlive the call.
            self.pools
                .push(unsafe { device.raw.create_descriptor_pool(&info, None) }.during("creating a descriptor pool")?);
            self.current = self.pools.len() - 1;
        }
        let set = allocate(device, self.pools[self.current], layout).during("allocating a descriptor set")?;
        self.sets_taken += 1;
        self.descriptors_taken += bindings.len();

        let mut infos = SmallVec::<[_; 12]>::new();
        for &(_, binding) in bindings {
            let buffer = |kind, slice: BufferSlice| {
                (
                    kind,
                    vk::DescriptorBufferInfo { buffer: slice.raw, offset: slice.offset, range: slice.size },
                    Default::default(),
                )
            };
            let image = |kind, info| (kind, Default::default(), info);
            let sampler = |sampler| -> Result<_> {
                let (raw, _) = lock(&device.descriptors).sampler(device, sampler)?;
                Ok(image(DescriptorKind::Sampler, vk::DescriptorImageInfo::default().sampler(raw)))
            };
            infos.push(match binding {
                Binding::Storage(slice) => buffer(DescriptorKind::Storage, slice),
                Binding::Texels(_) => image(DescriptorKind::Texels, Default::default()),
                Binding::Constants(slice) => buffer(DescriptorKind::Constants, slice),
                Binding::Uniform(slice) => buffer(DescriptorKind::Uniform, slice),
                Binding::Image(source) => image(DescriptorKind::Image, sampled(source)?),
                Binding::StorageImage(target, mip) => {
                    let info = vk::DescriptorImageInfo::default().image_view(target.view(ViewOf::Storage(mip))?);
                    image(DescriptorKind::StorageImage, info.image_layout(Use::Stored.scope().2))
                }
                Binding::Sampler(settings) => sampler(Some(settings))?,
                Binding::ComparisonSampler => sampler(None)?,
            });
        }
        let writes = bindings.iter().zip(&infos).map(|((binding, source), (kind, buffer, image))| {
            let write =
                vk::WriteDescriptorSet::default().dst_set(set).dst_binding(*binding).descriptor_type(kind.raw());
            match source {
                Binding::Texels(view) => write.texel_buffer_view(std::slice::from_ref(&view.0)),
                Binding::Storage(_) | Binding::Constants(_) | Binding::Uniform(_) => {
                    write.buffer_info(std::slice::from_ref(buffer))
                }
                _ => write.image_info(std::slice::from_ref(image)),
            }
        });
        // SAFETY: the set is new, and the bindings match its layout (valid-use rule).
        unsafe { device.raw.update_descriptor_sets(&writes.collect::<SmallVec<[_; 12]>>(), &[]) };
        Ok(DescriptorSet(set))
    }

    /// # Safety
    /// The submission that used the sets has finished.
    pub unsafe fn reset(&mut self, device: &Device) -> Result<()> {
        for &pool in self.pools.iter().take(self.current + 1) {
            // SAFETY: the caller's promise.
            unsafe { device.raw.reset_descriptor_pool(pool, Default::default()) }
                .during("resetting a descriptor pool")?;
        }
        (self.current, self.sets_taken, self.descriptors_taken) = (0, 0, 0);
        Ok(())
    }
}
