//! Drawing into a host's frame: the host owns the device, the queue, the command buffer and the image.

use std::error::Error;

use shadewick::{
    glam::{UVec2, Vec3},
    interop::{
        Features, Host, HostFrame,
        ash::{self, vk},
    },
    math::Transform,
    render::{FrameOptions, Renderer, RendererOptions, stock},
    scene::{Material, Object, Primitive, Scene},
};

const SIZE: u32 = 64;

/// Draws a quad that faces the camera in the upper half of the picture, and returns what the host's image then holds.
///
/// # Safety
/// The instance has Vulkan 1.3.
pub unsafe fn draw(entry: &ash::Entry, instance: &ash::Instance) -> Result<Vec<[u8; 4]>, Box<dyn Error>> {
    let mut scene = Scene::new();
    let material = Material::new(stock::shader("Shadewick/Tangent").ok_or("no such shader")?);
    let quad = Object::new(scene.meshes.add(Primitive::Quad.mesh()), scene.materials.add(material));
    scene.objects.add(quad, Transform { scale: Vec3::splat(6.0), ..Transform::at(Vec3::Y * 4.0) });

    // SAFETY: an ordinary Vulkan program, which keeps the promises of `Host::new` and `HostFrame::new`.
    unsafe {
        let physical = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
        let families = instance.get_physical_device_queue_family_properties(physical);
        let draws = |family: &vk::QueueFamilyProperties| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
        };
        let family = families.iter().position(draws).ok_or("no graphics queue")? as u32;
        let features = Features::of(instance, physical);
        let Features { core, mut vulkan12, mut vulkan13 } = features;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&core);
        let device = instance.create_device(physical, &info.push_next(&mut vulkan12).push_next(&mut vulkan13), None)?;
        let queue = device.get_device_queue(family, 0);

        let types = instance.get_physical_device_memory_properties(physical).memory_types;
        let allocate = |needs: vk::MemoryRequirements, flags| {
            let suits = |&index: &u32| {
                needs.memory_type_bits >> index & 1 == 1 && types[index as usize].property_flags.contains(flags)
            };
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            device.allocate_memory(&info.memory_type_index((0..32).find(suits).unwrap_or(0)), None)
        };
        let (format, extent) = (vk::Format::R8G8B8A8_UNORM, vk::Extent3D { width: SIZE, height: SIZE, depth: 1 });
        let usage = vk::ImageUsageFlags::TRANSFER_DST
            | vk::ImageUsageFlags::COLOR_ATTACHMENT
            | vk::ImageUsageFlags::TRANSFER_SRC;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent)
            .usage(usage);
        let image =
            device.create_image(&info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1), None)?;
        let image_memory =
            allocate(device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
        device.bind_image_memory(image, image_memory, 0)?;
        let info =
            vk::BufferCreateInfo::default().size(u64::from(SIZE * SIZE * 4)).usage(vk::BufferUsageFlags::TRANSFER_DST);
        let buffer = device.create_buffer(&info, None)?;
        let buffer_memory =
            allocate(device.get_buffer_memory_requirements(buffer), vk::MemoryPropertyFlags::HOST_COHERENT)?;
        device.bind_buffer_memory(buffer, buffer_memory, 0)?;
        let pool =
            device.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(3);

        let host = Host::new(entry, instance, physical, &device, family, features);
        #[cfg(feature = "vk-mem")]
        let host = {
            use shadewick::interop::vk_mem::{Allocator, AllocatorCreateInfo};
            host.with_allocator(Allocator::new(AllocatorCreateInfo::new(instance, &device, physical))?.into())
        };
        let mut renderer = Renderer::on_host(host, &RendererOptions::default())?;
        for commands in device.allocate_command_buffers(&info)? {
            device.begin_command_buffer(commands, &Default::default())?;
            renderer.record(
                &mut scene,
                &FrameOptions::sized(SIZE, SIZE),
                HostFrame::new(commands, image, format, UVec2::splat(SIZE)),
            )?;

            // The host's own work follows. Here it reads the image back.
            let (color, everything) = (vk::ImageAspectFlags::COLOR, vk::PipelineStageFlags2::ALL_COMMANDS);
            let to_copy = [vk::ImageMemoryBarrier2::default()
                .image(image)
                .subresource_range(
                    vk::ImageSubresourceRange::default().aspect_mask(color).level_count(1).layer_count(1),
                )
                .src_stage_mask(everything)
                .old_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
                .dst_stage_mask(everything)
                .dst_access_mask(vk::AccessFlags2::TRANSFER_READ)
                .new_layout(vk::ImageLayout::TRANSFER_SRC_OPTIMAL)];
            device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().image_memory_barriers(&to_copy));
            let layer = vk::ImageSubresourceLayers::default().aspect_mask(color).layer_count(1);
            let region = vk::BufferImageCopy::default().image_subresource(layer).image_extent(extent);
            device.cmd_copy_image_to_buffer(commands, image, vk::ImageLayout::TRANSFER_SRC_OPTIMAL, buffer, &[region]);
            let to_host = [vk::MemoryBarrier2::default()
                .src_stage_mask(everything)
                .src_access_mask(vk::AccessFlags2::TRANSFER_WRITE)
                .dst_stage_mask(vk::PipelineStageFlags2::HOST)
                .dst_access_mask(vk::AccessFlags2::HOST_READ)];
            device.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&to_host));
            device.end_command_buffer(commands)?;
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
        }
        // Dropping the renderer waits for the queue.
        drop(renderer);
        let mapped = device.map_memory(buffer_memory, 0, vk::WHOLE_SIZE, Default::default())?;
        let pixels = std::slice::from_raw_parts(mapped.cast(), (SIZE * SIZE) as usize).to_vec();
        device.destroy_command_pool(pool, None);
        device.destroy_buffer(buffer, None);
        device.destroy_image(image, None);
        [buffer_memory, image_memory].into_iter().for_each(|memory| device.free_memory(memory, None));
        device.destroy_device(None);
        Ok(pixels)
    }
}

#[cfg_attr(test, allow(dead_code))]
fn main() -> Result<(), Box<dyn Error>> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    // SAFETY: the instance asks for Vulkan 1.3, and is destroyed last.
    unsafe {
        let entry = ash::Entry::load()?;
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        println!("the quad is {:?}", draw(&entry, &instance)?[(16 * SIZE + 32) as usize]);
        instance.destroy_instance(None);
    }
    Ok(())
}
