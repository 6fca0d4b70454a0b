//! The event loop. It sleeps unless the user, a file or a shader that reads the time calls for a frame.

use std::{sync::Arc, time::Instant};

use egui::ViewportId;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::{Window, WindowId},
};

use super::{
    Document, Ending, Notice, Start,
    app::{App, Intent},
    ui,
};
use crate::{Error, Result, render::Renderer};

/// Opens the window, and returns when it has closed.
pub(crate) fn run(start: Start, notify: &mut dyn FnMut(Notice)) -> Result<Ending> {
    let events = EventLoop::new().map_err(|error| {
        let cause = error.to_string();
        // winit puts a path in its own source before the cause.
        let cause = cause.rsplit(": ").next().unwrap_or_default();
        Error::Environment(format!("cannot open a window: {cause}\n`shadewick render` needs no display"))
    })?;
    let mut handler = Handler { start: Some(start), waker: events.create_proxy(), open: None, failure: None, notify };
    let ran = events.run_app(&mut handler).map_err(|error| Error::Environment(format!("the window failed: {error}")));
    handler.failure.map_or(ran, Err)?;
    let mut open = handler.open.ok_or_else(|| Error::Environment("the window never opened".into()))?;
    open.app.finish(handler.notify)
}

struct Handler<'a> {
    start: Option<Start>,
    waker: EventLoopProxy<()>,
    open: Option<Open>,
    failure: Option<Error>,
    notify: &'a mut dyn FnMut(Notice),
}

struct Open {
    app: App,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    is_occluded: bool,
}

impl Open {
    fn new(events: &ActiveEventLoop, start: Start, waker: EventLoopProxy<()>) -> Result<Self> {
        let Start { inputs, options, loaded, .. } = start;
        let mut size = loaded.size.as_vec2() + ui::CHROME;
        if let Some(screen) = events.primary_monitor().or_else(|| events.available_monitors().next()) {
            let room = screen.size().to_logical::<f32>(screen.scale_factor());
            size = size.min((glam::vec2(room.width, room.height) * 0.92).max(ui::CHROME * 2.0));
        }
        let mut document = Document::new(inputs, options, loaded, move || waker.send_event(()).unwrap_or_default());
        document.is_showcase = start.is_showcase;
        let attributes =
            Window::default_attributes().with_title("Shadewick").with_inner_size(LogicalSize::new(size.x, size.y));
        let window = events
            .create_window(attributes)
            .map_err(|error| Error::Environment(format!("cannot open a window: {error}")));
        let window = Arc::new(window?);
        let renderer = Renderer::for_window(window.clone(), &start.renderer)?;
        let mut app = App::new(document, renderer, start.frames);
        (app.frame.batching, app.present_mode) = (start.batching, start.present_mode);
        let context = egui::Context::default();
        ui::theme::apply(&context);
        let input =
            egui_winit::State::new(context, ViewportId::ROOT, &window, Some(window.scale_factor() as f32), None, None);
        window.request_redraw();
        Ok(Self { app, input, window, title: String::new(), is_occluded: false })
    }

    /// Returns when to draw again.
    fn draw(&mut self, notify: &mut dyn FnMut(Notice)) -> Result<Option<Instant>> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 || self.is_occluded && !self.app.is_counting_frames() {
            return Ok(None);
        }
        let (app, context) = (&mut self.app, self.input.egui_ctx().clone());
        app.take_news(notify);
        let mut output = context.run_ui(self.input.take_egui_input(&self.window), |root| app.interface(root));
        self.input.handle_platform_output(&self.window, output.platform_output);
        let shown = app.draw(notify).and_then(|wants_more| {
            let (scale, textures) = (output.pixels_per_point, &output.textures_delta);
            let is_shown = app.renderer.present_interface(
                app.corner,
                textures,
                context.tessellate(output.shapes, scale),
                scale,
            )?;
            Ok(wants_more || !is_shown)
        });
        output.textures_delta.clear();
        app.report(notify);
        if self.title != app.title() {
            self.title = app.title();
            self.window.set_title(&self.title);
        }
        let delay = output.viewport_output.get(&ViewportId::ROOT).map(|root| root.repaint_delay);
        Ok(if shown? { Some(Instant::now()) } else { delay.and_then(|delay| Instant::now().checked_add(delay)) })
    }
}

impl Handler<'_> {
    fn fail(&mut self, events: &ActiveEventLoop, error: Error) {
        self.failure = Some(error);
        events.exit();
    }
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.start.take().map(|start| Open::new(events, start, self.waker.clone())).transpose() {
            Ok(open) => self.open = self.open.take().or(open),
            Err(error) => self.fail(events, error),
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause {
            events.set_control_flow(ControlFlow::Wait);
            self.open.iter().for_each(|open| open.window.request_redraw());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        if let Some(open) = &mut self.open
            && open.app.take_news(self.notify)
        {
            open.window.request_redraw();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::RedrawRequested => match open.draw(self.notify) {
                Ok(Some(next)) if next <= Instant::now() => open.window.request_redraw(),
                Ok(next) => events.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil)),
                Err(error) => return self.fail(events, error),
            },
            WindowEvent::CloseRequested => {
                open.app.intend(Intent::Close);
                open.window.set_minimized(false);
                open.window.request_redraw();
            }
            WindowEvent::Occluded(is_occluded) => {
                open.is_occluded = is_occluded;
                open.window.request_redraw();
            }
            _ if open.input.on_window_event(&open.window, &event).repaint => open.window.request_redraw(),
            _ => {}
        }
        if open.app.is_closed {
            events.exit();
        }
    }
}
