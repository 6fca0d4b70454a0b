//! A window's surface and swapchain.

use std::sync::Arc;

use ash::{khr, vk};
use glam::UVec2;
use winit::{
    raw_window_handle::{HasDisplayHandle, HasWindowHandle},
    window::Window,
};

use super::{Commands, Device, During, Format, Image, ImageInfo, Queue, image::Use, instance::Instance, lock};
use crate::{Error, Result};

/// When a window shows a new picture. A mode that the surface lacks becomes `Vsync`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PresentMode {
    /// In step with the display, one picture for each refresh.
    #[default]
    Vsync,
    /// The newest picture at each refresh.
    Mailbox,
    /// At once, even if it tears.
    Immediate,
}

pub(crate) struct Swapchain {
    device: Arc<Device>,
    surfaces: khr::surface::Instance,
    swapchains: khr::swapchain::Device,
    surface: vk::SurfaceKHR,
    raw: vk::SwapchainKHR,
    /// Each image with the semaphore that its presentation waits for. Only acquiring the image again frees that.
    images: Vec<(Image, vk::Semaphore)>,
    /// The window size and mode that `raw` was made for; `None` once it is out of date.
    made_for: Option<(UVec2, PresentMode)>,
    pub mode: PresentMode,
    /// Declared last, so that the window outlives its surface.
    window: Arc<Window>,
}

impl Swapchain {
    /// Opens the best device that can present to the window.
    pub fn open(window: Arc<Window>, name: Option<&str>, validate: bool, bindless: bool) -> Result<Self> {
        let no_handle = |error| Error::Environment(format!("the window has no native handle: {error}"));
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let handle = window.window_handle().map_err(no_handle)?.as_raw();
        let instance =
            Instance::new(validate, ash_window::enumerate_required_extensions(display).during("finding a surface")?)?;
        let surfaces = khr::surface::Instance::new(&instance.entry, &instance.raw);
        // SAFETY: the window outlives its surfaces. The first only serves to choose the device, and goes at once, so
        // that no surface outlives the instance if opening the device fails.
        unsafe {
            let create = |instance: &Instance| {
                ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None)
                    .during("creating a surface")
            };
            let trial = create(&instance)?;
            let candidate = instance.choose(name, |candidate| {
                surfaces.get_physical_device_surface_support(candidate.physical, candidate.queue_family, trial)
                    == Ok(true)
            });
            surfaces.destroy_surface(trial, None);
            let device = Device::open(instance, candidate?, bindless, vec![khr::swapchain::NAME.as_ptr()])?;
            Ok(Self {
                swapchains: khr::swapchain::Device::new(&device.instance.raw, &device.raw),
                surface: create(&device.instance)?,
                device,
                surfaces,
                raw: vk::SwapchainKHR::null(),
                images: Vec::new(),
                made_for: None,
                mode: PresentMode::default(),
                window,
            })
        }
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }

    /// Draws into the next image and shows it. Returns false if the window has no area, or changed under us.
    pub fn present(
        &mut self,
        queue: &mut Queue,
        draw: impl FnOnce(&mut Commands, &Image) -> Result<()>,
    ) -> Result<bool> {
        let wanted = (UVec2::from(<[u32; 2]>::from(self.window.inner_size())), self.mode);
        if self.made_for != Some(wanted) && !self.recreate(queue, wanted.0)? {
            return Ok(false);
        }
        self.made_for = Some(wanted);
        let acquired = queue.submit(|commands| {
            // SAFETY: the semaphore's last wait belongs to a finished submission.
            let next = unsafe {
                self.swapchains.acquire_next_image(self.raw, u64::MAX, commands.slot.acquired, vk::Fence::null())
            };
            if next == Err(vk::Result::ERROR_OUT_OF_DATE_KHR) {
                return Ok(None);
            }
            let (index, _) = next.during("acquiring a swapchain image")?;
            let (image, presented) = &self.images[index as usize];
            commands.presented = Some(*presented);
            *lock(&image.last_use) = Use::Nothing;
            let drawn = draw(commands, image);
            commands.end_rendering();
            commands.transition(image, Use::Present);
            Ok(Some((index, *presented, drawn)))
        })?;
        let Some((index, presented, drawn)) = acquired else {
            self.made_for = None;
            return Ok(false);
        };
        self.window.pre_present_notify();
        let (semaphores, swapchains, indices) = ([presented], [self.raw], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&semaphores).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the image was acquired, and the submission that signals the semaphore was made.
        let shown = unsafe { self.swapchains.queue_present(queue.raw, &info) };
        if matches!(shown, Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR)) {
            self.made_for = None;
            return drawn.map(|()| shown.is_ok());
        }
        shown.during("presenting").and(drawn).map(|()| true)
    }

    fn recreate(&mut self, queue: &mut Queue, window_size: UVec2) -> Result<bool> {
        let (physical, action) = (self.device.physical, "creating the swapchain");
        // SAFETY: the surface is alive, every choice comes from what it offers, and the old swapchain is idle.
        unsafe {
            let limits =
                self.surfaces.get_physical_device_surface_capabilities(physical, self.surface).during(action)?;
            let as_vector = |extent: vk::Extent2D| UVec2::new(extent.width, extent.height);
            let size = match limits.current_extent.width {
                u32::MAX => window_size.max(as_vector(limits.min_image_extent)).min(as_vector(limits.max_image_extent)),
                _ => as_vector(limits.current_extent),
            };
            if size.min(window_size).min_element() == 0 {
                return Ok(false);
            }
            let formats = self.surfaces.get_physical_device_surface_formats(physical, self.surface).during(action)?;
            // A plain format lets the window show exactly the PNG's bytes.
            let is_plain = |format| matches!(format, vk::Format::B8G8R8A8_UNORM | vk::Format::R8G8B8A8_UNORM);
            let format = formats
                .iter()
                .min_by_key(|offer| (offer.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR, !is_plain(offer.format)))
                .ok_or_else(|| Error::Environment("the window's surface has no format".into()))?;
            let modes =
                self.surfaces.get_physical_device_surface_present_modes(physical, self.surface).during(action)?;
            let mode = match self.mode {
                PresentMode::Vsync => vk::PresentModeKHR::FIFO,
                PresentMode::Mailbox => vk::PresentModeKHR::MAILBOX,
                PresentMode::Immediate => vk::PresentModeKHR::IMMEDIATE,
            };
            // The lowest bit is OPAQUE where that is offered.
            let alpha = 1 << limits.supported_composite_alpha.as_raw().trailing_zeros();
            let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
            let info = vk::SwapchainCreateInfoKHR::default()
                .surface(self.surface)
                .min_image_count((limits.min_image_count + 1).min(most_images))
                .image_format(format.format)
                .image_color_space(format.color_space)
                .image_extent(vk::Extent2D { width: size.x, height: size.y })
                .image_array_layers(1)
                .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
                .pre_transform(limits.current_transform)
                .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
                .present_mode(if modes.contains(&mode) { mode } else { vk::PresentModeKHR::FIFO })
                .clipped(true);
            queue.wait_idle()?;
            self.destroy_swapchain();
            self.raw = self.swapchains.create_swapchain(&info, None).during(action)?;
            for raw in self.swapchains.get_swapchain_images(self.raw).during(action)? {
                let image = Image::borrowed(&self.device, raw, ImageInfo::target(size, Format::Foreign(format.format)));
                self.images.push((image, self.device.raw.create_semaphore(&Default::default(), None).during(action)?));
            }
        }
        Ok(true)
    }

    fn destroy_swapchain(&mut self) {
        // SAFETY: after the wait nothing is pending or being recorded, so the views can go before their images.
        unsafe {
            let _ = self.device.raw.device_wait_idle();
            self.images.drain(..).for_each(|(_, semaphore)| self.device.raw.destroy_semaphore(semaphore, None));
            self.device.collect(u64::MAX);
            self.swapchains.destroy_swapchain(std::mem::take(&mut self.raw), None);
        }
        self.made_for = None;
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.destroy_swapchain();
        // SAFETY: its swapchain is gone.
        unsafe { self.surfaces.destroy_surface(self.surface, None) }
    }
}
