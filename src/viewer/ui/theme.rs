//! Colours and spacing. The greys are nearly neutral, so that they do not tint the picture beside them.

use egui::{Color32, Context, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, style::HandleShape, vec2};

pub(super) const PANEL: Color32 = Color32::from_rgb(30, 31, 35);
pub(super) const WELL: Color32 = Color32::from_rgb(20, 21, 24);
pub(super) const LINE: Color32 = Color32::from_rgb(50, 52, 58);
pub(super) const TEXT: Color32 = Color32::from_rgb(216, 218, 223);
pub(super) const FAINT: Color32 = Color32::from_rgb(146, 150, 160);
pub(super) const ACCENT: Color32 = Color32::from_rgb(232, 163, 76);
pub(super) const ERROR: Color32 = Color32::from_rgb(240, 106, 106);
pub(super) const WARNING: Color32 = Color32::from_rgb(226, 198, 96);
/// X, Y and Z, as Unity colours them.
pub(super) const AXES: [Color32; 3] =
    [Color32::from_rgb(235, 84, 74), Color32::from_rgb(134, 208, 72), Color32::from_rgb(72, 138, 245)];

/// For what floats over the picture.
pub(super) fn card() -> Frame {
    Frame::NONE.fill(WELL.gamma_multiply(0.9)).corner_radius(6).inner_margin(Margin::symmetric(12, 9))
}

pub(in crate::viewer) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        let sizes =
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 15.5)];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.interaction.selectable_labels = false;
        // Each step of an animation would be a frame.
        style.animation_time = 0.0;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 6.0), vec2(8.0, 3.0));
        (spacing.interact_size.y, spacing.slider_rail_height, spacing.window_margin) = (22.0, 4.0, Margin::same(12));
        (spacing.menu_margin, spacing.icon_width, spacing.icon_width_inner) = (Margin::same(8), 17.0, 10.0);
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, LINE), Some(FAINT));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (Color32::from_rgb(92, 68, 38), Color32::WHITE);
        (visuals.slider_trailing_fill, visuals.handle_shape) = (true, HandleShape::Rect { aspect_ratio: 0.45 });
        (visuals.text_cursor.blink, visuals.indent_has_left_vline) = (false, false);
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) = (TEXT, LINE);
        let states = [
            (&mut widgets.inactive, 49),
            (&mut widgets.hovered, 64),
            (&mut widgets.active, 74),
            (&mut widgets.open, 44),
        ];
        for (state, grey) in states {
            let fill = Color32::from_rgb(grey, grey + 2, grey + 8);
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) = (fill, fill, CornerRadius::same(4));
            (state.bg_stroke, state.expansion) = (Stroke::NONE, 0.0);
        }
        widgets.inactive.fg_stroke.color = TEXT;
    });
}
