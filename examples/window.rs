//! A turning cube in a window of your own. The argument, if any, is the number of frames.

use std::{error::Error, sync::Arc};

use shadewick::{
    glam::{Vec3, vec3},
    math::{Transform, euler},
    render::{FrameOptions, Renderer, RendererOptions, stock},
    scene::{Light, Material, Object, Primitive, Scene},
};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

struct App {
    scene: Scene,
    frames: std::ops::Range<u64>,
    open: Option<(Arc<Window>, Renderer)>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let window = Arc::new(event_loop.create_window(Window::default_attributes()).expect("a window"));
        let renderer = Renderer::for_window(window.clone(), &RendererOptions::default()).expect("a Vulkan device");
        self.open = Some((window, renderer));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((window, renderer)) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let Some(frame) = self.frames.next() else { return event_loop.exit() };
                self.scene.objects.update_transforms(|_, cube| cube.rotation = euler(vec3(20.0, frame as f32, 0.0)));
                let size = window.inner_size();
                let options = FrameOptions::sized(size.width.max(1), size.height.max(1));
                renderer.render(&mut self.scene, &options).and_then(|()| renderer.present()).expect("a frame");
                window.request_redraw();
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the display is still open.
        self.open = None;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let frames = std::env::args().nth(1).map_or(Ok(u64::MAX), |frames| frames.parse())?;
    let mut scene = Scene::new();
    let material = Material::new(stock::shader("Shadewick/Phong").ok_or("no such shader")?);
    let cube = Object::new(scene.meshes.add(Primitive::Cube.mesh()), scene.materials.add(material));
    scene.objects.add(cube, Transform::default());
    scene.lights.add(Light::default());
    scene.camera.position = Vec3::NEG_Z * 3.0;
    Ok(EventLoop::new()?.run_app(&mut App { scene, frames: 0..frames, open: None })?)
}
