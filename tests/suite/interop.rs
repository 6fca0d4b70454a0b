//! The host example, on an instance with the validation layer.

use std::{ffi::c_void, sync::Mutex};

use shadewick::{
    glam::vec3,
    interop::ash::{self, vk},
};

use crate::support::assert_color;

#[path = "../../examples/host_frame.rs"]
mod host_frame;

static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    MESSAGES.lock().unwrap().push(format!("{:?}", unsafe { (*data).message_as_c_str() }));
    vk::FALSE
}

#[test]
fn the_hosts_image_gets_the_picture_upright_and_nothing_leaks() {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let extensions = [ash::ext::debug_utils::NAME.as_ptr(), ash::ext::validation_features::NAME.as_ptr()];
    let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    let info = vk::InstanceCreateInfo::default().application_info(&application).enabled_layer_names(&layers);
    let listener = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(collect));
    // SAFETY: the instance asks for Vulkan 1.3, and is destroyed last.
    let pixels = unsafe {
        let entry = ash::Entry::load().unwrap();
        let instance =
            entry.create_instance(&info.enabled_extension_names(&extensions).push_next(&mut checks), None).unwrap();
        let utils = ash::ext::debug_utils::Instance::new(&entry, &instance);
        let messenger = utils.create_debug_utils_messenger(&listener, None).unwrap();
        let pixels = host_frame::draw(&entry, &instance).unwrap();
        utils.destroy_debug_utils_messenger(messenger, None);
        instance.destroy_instance(None);
        pixels
    };
    assert_eq!(*MESSAGES.lock().unwrap(), [""; 0]);
    assert_color(pixels[16 * 64 + 32], vec3(1.0, 0.5, 0.5), 1.0);
    assert_color(pixels[48 * 64 + 32], vec3(49.0, 77.0, 121.0) / 255.0, 1.0);
}
