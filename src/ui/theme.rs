use egui::{Context, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};

use super::palette::{BACKDROP, BLUE, GOLD, INK, LINE, MUTED, PANEL, RAISED, RED};

pub fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (kind, size) in [
            (TextStyle::Small, 11.5),
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Heading, 18.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.tooltip_width = 320.0;
        style.spacing.indent = 16.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        visuals.extreme_bg_color = BACKDROP;
        visuals.faint_bg_color = RAISED;
        visuals.error_fg_color = RED;
        visuals.warn_fg_color = GOLD;
        visuals.hyperlink_color = BLUE;
        visuals.text_edit_bg_color = Some(RAISED);
        visuals.weak_text_color = Some(MUTED);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.selection.bg_fill = RAISED.lerp_to_gamma(BLUE, 0.45);
        visuals.selection.stroke = Stroke::new(1.0, egui::Color32::WHITE);
        visuals.slider_trailing_fill = true;
        visuals.indent_has_left_vline = false;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.6 };
        let widgets = &mut visuals.widgets;
        let lit = LINE.lerp_to_gamma(BLUE, 0.25);
        for (widget, fill, weak_fill) in [
            (&mut widgets.noninteractive, PANEL, PANEL),
            (&mut widgets.inactive, LINE, RAISED),
            (&mut widgets.hovered, lit, LINE),
            (&mut widgets.active, lit, lit),
            (&mut widgets.open, LINE, LINE),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = weak_fill;
            widget.fg_stroke.color = INK;
            widget.corner_radius = CornerRadius::same(5);
            widget.expansion = 0.0;
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
    });
}
