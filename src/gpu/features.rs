//! The device features that the renderer uses.

use ash::vk;

/// The features to enable: those that the renderer needs, and the optional ones that the device has.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    /// For `VkDeviceCreateInfo::pEnabledFeatures`.
    pub core: vk::PhysicalDeviceFeatures,
    /// For its `pNext` chain.
    pub vulkan12: vk::PhysicalDeviceVulkan12Features<'static>,
    /// For its `pNext` chain.
    pub vulkan13: vk::PhysicalDeviceVulkan13Features<'static>,
}

pub(super) fn has_bindless(features: &vk::PhysicalDeviceVulkan12Features) -> bool {
    features.runtime_descriptor_array
        & features.descriptor_binding_partially_bound
        & features.descriptor_binding_sampled_image_update_after_bind
        & features.descriptor_binding_update_unused_while_pending
        & features.shader_sampled_image_array_non_uniform_indexing
        != 0
}

impl Features {
    /// Asks the device. A host may enable more than these.
    ///
    /// # Safety
    /// `physical` belongs to `instance`, and both have Vulkan 1.3.
    pub unsafe fn of(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Self {
        let mut offered12 = vk::PhysicalDeviceVulkan12Features::default();
        let mut offered = vk::PhysicalDeviceFeatures2::default().push_next(&mut offered12);
        // SAFETY: the caller's promise.
        unsafe { instance.get_physical_device_features2(physical, &mut offered) };
        let offered = offered.features;
        let bindless = has_bindless(&offered12);
        let core = vk::PhysicalDeviceFeatures {
            robust_buffer_access: offered.robust_buffer_access,
            full_draw_index_uint32: offered.full_draw_index_uint32,
            geometry_shader: offered.geometry_shader,
            tessellation_shader: offered.tessellation_shader,
            sampler_anisotropy: offered.sampler_anisotropy,
            fill_mode_non_solid: offered.fill_mode_non_solid,
            sample_rate_shading: offered.sample_rate_shading,
            shader_clip_distance: offered.shader_clip_distance,
            shader_cull_distance: offered.shader_cull_distance,
            shader_image_gather_extended: offered.shader_image_gather_extended,
            shader_float64: offered.shader_float64,
            ..vk::PhysicalDeviceFeatures::default()
                .multi_draw_indirect(true)
                .draw_indirect_first_instance(true)
                .depth_clamp(true)
                .image_cube_array(true)
                .fragment_stores_and_atomics(true)
                .vertex_pipeline_stores_and_atomics(true)
        };
        let vulkan12 = vk::PhysicalDeviceVulkan12Features::default()
            .draw_indirect_count(offered12.draw_indirect_count != 0)
            .sampler_mirror_clamp_to_edge(offered12.sampler_mirror_clamp_to_edge != 0)
            .runtime_descriptor_array(bindless)
            .descriptor_binding_partially_bound(bindless)
            .descriptor_binding_sampled_image_update_after_bind(bindless)
            .descriptor_binding_update_unused_while_pending(bindless)
            .shader_sampled_image_array_non_uniform_indexing(bindless);
        let vulkan13 = vk::PhysicalDeviceVulkan13Features::default()
            .dynamic_rendering(true)
            .synchronization2(true)
            .maintenance4(true)
            .shader_terminate_invocation(true)
            .shader_demote_to_helper_invocation(true);
        Self { core, vulkan12, vulkan13 }
    }
}
