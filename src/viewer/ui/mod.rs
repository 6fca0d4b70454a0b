//! The layout: a bar above and below, a panel at the right, and the picture in all the rest.

mod bars;
mod code;
mod dialogs;
mod drawers;
mod fonts;
mod frame;
mod gizmo;
mod keys;
mod material;
mod object;
mod overlay;
mod picture;
mod scene;
mod standard;
pub(super) mod theme;
mod widgets;

use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::app::App;

const TOP_BAR: f32 = 40.0;
const BOTTOM_BAR: f32 = 32.0;
const SIDE_PANEL: f32 = 320.0;
/// How much larger than the picture the window is, in points.
pub(super) const CHROME: glam::Vec2 = glam::vec2(SIDE_PANEL, TOP_BAR + BOTTOM_BAR);

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Material,
    Object,
    Scene,
    Frame,
}

/// What is open and chosen in the interface.
#[derive(Default)]
pub(super) struct State {
    /// The last thing that happened.
    pub status: String,
    tab: Tab,
    tool: gizmo::Tool,
    hides_panels: bool,
    hides_stats: bool,
    hides_labels: bool,
    shows_warnings: bool,
    shows_keys: bool,
    is_probing: bool,
    code: Option<code::Code>,
    dialogs: dialogs::Dialogs,
    fonts: fonts::Fallback,
    thumbnails: drawers::Thumbnails,
    /// The batches of the whole frame, while only some are drawn.
    whole_frame: Vec<crate::render::BatchStats>,
}

impl State {
    /// Someone who opens a shader alone is writing it, and wants its warnings in view.
    pub fn new(shows_warnings: bool) -> Self {
        Self { shows_warnings, ..Self::default() }
    }

    pub fn forget_scene(&mut self) {
        self.thumbnails.clear();
        self.fonts.is_checked = false;
    }
}

impl App {
    pub fn interface(&mut self, root: &mut Ui) {
        let context = &root.ctx().clone();
        let (frame, orbit) = (self.frame.clone(), self.orbit);
        self.interface.fonts.cover(context, &self.document);
        self.keys(context);
        if !self.interface.hides_panels {
            let bar = Frame::NONE.fill(theme::PANEL).inner_margin(Margin::symmetric(10, 0));
            Panel::top("top")
                .exact_size(TOP_BAR)
                .frame(bar)
                .show(root, |ui| ui.horizontal_centered(|ui| self.top_bar(ui)));
            let bottom = Panel::bottom("bottom").exact_size(BOTTOM_BAR).frame(bar);
            bottom.show(root, |ui| ui.horizontal_centered(|ui| self.bottom_bar(ui)));
            let side = Panel::right("side").default_size(SIDE_PANEL).size_range(SIDE_PANEL..=640.0);
            side.frame(Frame::NONE.fill(theme::PANEL)).show(root, |ui| self.side_panel(ui));
        }
        CentralPanel::no_frame().show(root, |ui| self.picture(ui));
        self.code_window(context);
        self.keys_window(context);
        self.dialogs(context);
        if self.interface.tab != Tab::Frame {
            self.frame.last_batch = None;
        }
        self.is_stale |= self.orbit != orbit || self.frame != frame;
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        let tabs = [(Tab::Material, "Material"), (Tab::Object, "Object"), (Tab::Scene, "Scene"), (Tab::Frame, "Frame")];
        widgets::tabs(ui, &mut self.interface.tab, &tabs);
        // Scrolling both ways keeps a wide row from widening the panel.
        let width = ui.available_width();
        ScrollArea::both().id_salt(self.interface.tab as u8).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(width);
            Frame::NONE.inner_margin(Margin::symmetric(14, 8)).show(ui, |ui| match self.interface.tab {
                Tab::Material => self.material_tab(ui),
                Tab::Object => self.object_tab(ui),
                Tab::Scene => self.scene_tab(ui),
                Tab::Frame => self.frame_tab(ui),
            });
        });
    }
}
