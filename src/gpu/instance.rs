//! The loader, the instance, the validation layer and the choice of device.

use std::{
    ffi::{CStr, c_char, c_void},
    sync::Mutex,
};

use ash::{ext::debug_utils, vk};

use super::{During, lock};
use crate::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const INSTALL_A_DRIVER: &str = "Install your GPU's Vulkan driver, or a software one: `apt install libvulkan1 \
    mesa-vulkan-drivers` on Debian and Ubuntu; the Vulkan SDK on Windows and macOS";

/// A Vulkan device that this machine has.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// What [`RendererOptions::device`](crate::render::RendererOptions::device) matches.
    pub name: String,
    /// "discrete", "integrated", "virtual", "software" or "other".
    pub kind: &'static str,
    /// The driver's name and version.
    pub driver: String,
    /// Major, minor and patch.
    pub vulkan_version: [u32; 3],
    /// Whether materials with different textures can share a draw call.
    pub bindless: bool,
    /// Why Shadewick cannot use it.
    pub lacks: Option<&'static str>,
}

/// Lists this machine's devices, the default choice first.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    Ok(Instance::new(false, &[])?.candidates()?.into_iter().map(|candidate| candidate.info).collect())
}

pub(super) struct Candidate {
    pub physical: vk::PhysicalDevice,
    pub info: DeviceInfo,
    /// A family with graphics and compute.
    pub queue_family: u32,
}

pub(super) struct Instance {
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "it keeps the loader mapped"))]
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    /// False for a host's instance, whose device is the host's too.
    pub is_owned: bool,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Boxed, because the layer holds its address.
    messages: Box<Mutex<Vec<String>>>,
}

unsafe extern "system" fn collect_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and `messages` is the box that outlives the messenger.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Mutex<Vec<String>>>()) };
    lock(messages).push(text.unwrap_or_default().to_string_lossy().into_owned());
    vk::FALSE
}

impl Instance {
    pub fn new(validate: bool, surface_extensions: &[*const c_char]) -> Result<Self> {
        let no_driver =
            |cause: String| Error::Environment(format!("no Vulkan driver was found ({cause}). {INSTALL_A_DRIVER}"));
        // SAFETY: the system's Vulkan loader is trusted, and every pointer below refers to a local that outlives its call.
        unsafe {
            let entry = ash::Entry::load().map_err(|error| no_driver(error.to_string()))?;
            let mut extensions = surface_extensions.to_vec();
            let mut flags = vk::InstanceCreateFlags::empty();
            let available = entry.enumerate_instance_extension_properties(None).during("listing extensions")?;
            if has_extension(&available, ash::khr::portability_enumeration::NAME) {
                extensions.push(ash::khr::portability_enumeration::NAME.as_ptr());
                flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
            }
            let application = vk::ApplicationInfo::default().engine_name(c"Shadewick").api_version(vk::API_VERSION_1_3);
            let layers = [VALIDATION_LAYER.as_ptr()];
            let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
            let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
            let mut info = vk::InstanceCreateInfo::default().application_info(&application).flags(flags);
            if validate {
                extensions.extend([debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()]);
                info = info.enabled_layer_names(&layers).push_next(&mut checks);
            }
            let raw =
                entry.create_instance(&info.enabled_extension_names(&extensions), None).map_err(|code| match code {
                    vk::Result::ERROR_LAYER_NOT_PRESENT => Error::Environment(
                        "the Vulkan validation layer is missing. Install `vulkan-validationlayers`, or the Vulkan SDK"
                            .into(),
                    ),
                    _ => no_driver(format!("{code:?}")),
                })?;
            let mut instance =
                Self { entry: entry.clone(), raw, is_owned: true, messenger: None, messages: Box::default() };
            if validate {
                use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
                let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                    .message_severity(Severity::WARNING | Severity::ERROR)
                    .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
                    .pfn_user_callback(Some(collect_message))
                    .user_data(std::ptr::from_ref(&*instance.messages).cast_mut().cast());
                let utils = debug_utils::Instance::new(&entry, &instance.raw);
                let messenger = utils.create_debug_utils_messenger(&info, None).during("starting validation")?;
                instance.messenger = Some((utils, messenger));
            }
            Ok(instance)
        }
    }

    pub fn borrowed(entry: ash::Entry, raw: ash::Instance) -> Self {
        Self { entry, raw, is_owned: false, messenger: None, messages: Box::default() }
    }

    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.messages))
    }

    fn candidates(&self) -> Result<Vec<Candidate>> {
        // SAFETY: the instance is alive.
        let physicals = unsafe { self.raw.enumerate_physical_devices() }.unwrap_or_default();
        if physicals.is_empty() {
            return Err(Error::Environment(format!("Vulkan has no device. {INSTALL_A_DRIVER}")));
        }
        let mut candidates: Vec<_> = physicals.into_iter().map(|physical| self.describe(physical)).collect();
        let rank =
            |kind| ["discrete", "integrated", "virtual", "other", "software"].iter().position(|&known| known == kind);
        candidates.sort_by_key(|candidate| (candidate.info.lacks.is_some(), rank(candidate.info.kind)));
        Ok(candidates)
    }

    /// The best device whose name contains `name`, and whose queue family `suits`.
    pub fn choose(&self, name: Option<&str>, suits: impl Fn(&Candidate) -> bool) -> Result<Candidate> {
        let candidates = self.candidates()?;
        let names: Vec<_> = candidates.iter().map(|candidate| candidate.info.name.clone()).collect();
        let wanted = name.unwrap_or_default().to_lowercase();
        let mut named = candidates.into_iter().filter(|candidate| candidate.info.name.to_lowercase().contains(&wanted));
        let cause = match named.find(|candidate| candidate.info.lacks.is_some() || suits(candidate)) {
            Some(Candidate { info: DeviceInfo { name, lacks: Some(lack), .. }, .. }) => {
                format!("{name} lacks {lack}. {INSTALL_A_DRIVER}")
            }
            Some(candidate) => return Ok(candidate),
            None if name.is_some() => format!("no usable device is named `{wanted}`; there are: {}", names.join(", ")),
            None => "no Vulkan device can draw to this window".into(),
        };
        Err(Error::Environment(cause))
    }

    pub fn describe(&self, physical: vk::PhysicalDevice) -> Candidate {
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut newer = vk::PhysicalDeviceVulkan12Features::default();
        // SAFETY: `physical` is this instance's, and the newer structures are asked only of devices that know them.
        let (properties, core, families) = unsafe {
            let properties = self.raw.get_physical_device_properties(physical);
            if properties.api_version >= vk::API_VERSION_1_2 {
                let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
                self.raw.get_physical_device_properties2(physical, &mut chain);
                let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut newer);
                self.raw.get_physical_device_features2(physical, &mut chain);
            }
            let families = self.raw.get_physical_device_queue_family_properties(physical);
            (properties, self.raw.get_physical_device_features(physical), families)
        };
        let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let queue_family = families.iter().position(|family| family.queue_flags.contains(both));
        let needs = [
            (properties.api_version >= vk::API_VERSION_1_3, "Vulkan 1.3"),
            (queue_family.is_some(), "a graphics queue"),
            (core.multi_draw_indirect & core.draw_indirect_first_instance != 0, "indirect multi-draws"),
            (core.depth_clamp != 0, "depth clamping"),
            (core.image_cube_array != 0, "cube arrays"),
            (core.fragment_stores_and_atomics & core.vertex_pipeline_stores_and_atomics != 0, "stores from shaders"),
        ];
        let text = |text: std::result::Result<&CStr, _>| text.unwrap_or_default().to_string_lossy().into_owned();
        let version = properties.api_version;
        let info = DeviceInfo {
            name: text(properties.device_name_as_c_str()),
            kind: match properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => "discrete",
                vk::PhysicalDeviceType::INTEGRATED_GPU => "integrated",
                vk::PhysicalDeviceType::VIRTUAL_GPU => "virtual",
                vk::PhysicalDeviceType::CPU => "software",
                _ => "other",
            },
            driver: format!("{} {}", text(driver.driver_name_as_c_str()), text(driver.driver_info_as_c_str())),
            vulkan_version: [
                vk::api_version_major(version),
                vk::api_version_minor(version),
                vk::api_version_patch(version),
            ],
            bindless: super::features::has_bindless(&newer),
            lacks: needs.iter().find(|(has, _)| !has).map(|&(_, lack)| lack),
        };
        Candidate { physical, info, queue_family: queue_family.unwrap_or(0) as u32 }
    }
}

pub(super) fn has_extension(available: &[vk::ExtensionProperties], name: &CStr) -> bool {
    available.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device, which owns the instance, has destroyed everything made from it.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            if self.is_owned {
                self.raw.destroy_instance(None);
            }
        }
        // Nobody is left to ask for these, and leaks are reported only now.
        self.take_messages().iter().for_each(|message| eprintln!("Vulkan validation: {message}"));
    }
}
