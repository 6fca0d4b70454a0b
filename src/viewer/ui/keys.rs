//! Keyboard shortcuts, and the window that lists them.

use egui::{Align2, Context, Grid, Key, Modifiers, RichText, Window};

use super::{bars::VIEWS, dialogs::Errand, gizmo::Tool};
use crate::viewer::app::{App, Intent};

const HELP: [(&str, &str); 17] = [
    ("Drag", "Orbit"),
    ("Middle or Shift drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Right drag, W A S D Q E", "Look and fly; Shift is faster"),
    ("L and drag", "Turn the sun"),
    ("Click, Esc", "Select, and let go"),
    ("W, E, R", "Move, turn or scale the selection"),
    ("F, Home", "Frame the selection, reset the camera"),
    ("1 to 9", "Shaded, UV, normal and the other views"),
    ("B", "Batching on and off"),
    ("Space", "Pause and play"),
    ("P, C", "Pixel probe, generated code"),
    ("I, N, H", "Hide statistics, labels, panels"),
    ("F5, F12", "Reload, screenshot"),
    ("Ctrl+O, Ctrl+S, Ctrl+Q", "Open, save, quit"),
    ("Ctrl+Plus, Ctrl+Minus", "Larger and smaller text"),
    ("Right-click a property", "Reset it"),
];

impl App {
    pub(super) fn keys(&mut self, context: &Context) {
        if self.intent.is_some() || self.interface.dialogs.is_open() {
            return;
        }
        let command = |key| context.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
        if command(Key::O) {
            self.ask(Errand::Open);
        } else if command(Key::S) {
            self.save();
        } else if command(Key::Q) {
            self.intend(Intent::Close);
        }
        // While the right button is down, letters fly the camera.
        if context.egui_wants_keyboard_input() || context.input(|input| input.pointer.secondary_down()) {
            return;
        }
        let plain = |event: &egui::Event| match *event {
            egui::Event::Key { key, pressed: true, repeat: false, modifiers: Modifiers::NONE, .. } => Some(key),
            _ => None,
        };
        for key in context.input(|input| input.events.iter().filter_map(plain).collect::<Vec<_>>()) {
            self.press(key);
        }
    }

    fn press(&mut self, key: Key) {
        let state = &mut self.interface;
        match key {
            Key::W => state.tool = Tool::Move,
            Key::E => state.tool = Tool::Turn,
            Key::R => state.tool = Tool::Scale,
            Key::P => state.is_probing ^= true,
            Key::I => state.hides_stats ^= true,
            Key::N => state.hides_labels ^= true,
            Key::H => state.hides_panels ^= true,
            Key::F1 => state.shows_keys ^= true,
            Key::B => self.frame.batching ^= true,
            Key::Space => self.is_playing ^= true,
            Key::Escape => self.selection = None,
            Key::C => self.toggle_code(),
            Key::F => self.frame_selection(),
            Key::Home => self.go_home(),
            Key::F5 => self.document.reopen(),
            Key::F12 => self.screenshot(),
            _ => {
                let view = key.name().parse().ok().and_then(|digit: usize| VIEWS.get(digit.checked_sub(1)?));
                self.frame.view = view.map_or(self.frame.view, |(view, _)| *view);
            }
        }
    }

    pub(super) fn keys_window(&mut self, context: &Context) {
        let window =
            Window::new("Keys and mouse").open(&mut self.interface.shows_keys).collapsible(false).resizable(false);
        window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
            Grid::new("keys").spacing([24.0, 2.0]).show(ui, |ui| {
                for (keys, effect) in HELP {
                    ui.label(RichText::new(keys).weak());
                    ui.label(effect);
                    ui.end_row();
                }
            });
        });
    }
}
