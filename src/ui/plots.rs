//! A [`Chart`] on the screen.

use egui::{Align2, Color32, FontId, Rect, Response, RichText, Shape, StrokeKind, Ui};
use egui_plot::{
    FilledArea, GridInput, GridMark, Line, MarkerShape, Plot, PlotBounds, PlotPoint, PlotTransform,
    PlotUi, Points,
};

use super::palette::{
    self, BACKDROP, BLUE, Fade, GOLD, GREEN, INK, MUTED, PANEL, PINK, RAISED, RED,
};
use super::widgets::key;
use crate::figure::{Chart, Ink, Mark, Point, Scale, Series};

/// A chart that has been drawn.
pub struct Shown {
    pub response: Response,
    transform: PlotTransform,
}

pub fn colour(ink: Ink) -> Color32 {
    match ink {
        Ink::Gold => GOLD,
        Ink::Blue => BLUE,
        Ink::Green => GREEN,
        Ink::Pink => PINK,
        Ink::Red => RED,
        Ink::Muted => MUTED,
        Ink::Heat(value) => palette::heat(value),
        Ink::Text | Ink::OnHeat(..0.55) => INK,
        Ink::OnHeat(_) => BACKDROP,
        Ink::Blank => PANEL,
        Ink::Exact([red, green, blue]) => Color32::from_rgb(red, green, blue),
    }
}

impl Shown {
    pub fn frame(&self) -> Rect {
        *self.transform.frame()
    }

    pub fn on_screen(&self, point: Point) -> egui::Pos2 {
        let [low, high] = [self.transform.bounds().min(), self.transform.bounds().max()];
        self.transform.position_from_point(&PlotPoint::from(
            [0, 1].map(|side| point[side].clamp(low[side], high[side])),
        ))
    }

    /// Where the pointer is, or where a finger has just tapped.
    pub fn pointer(&self) -> Option<Point> {
        let place = self.transform.value_from_position(
            self.response.interact_pointer_pos().or(self.response.hover_pos())?,
        );
        Some([place.x, place.y])
    }
}

/// For a row that is laid out in either direction.
pub fn legend(ui: &mut Ui, chart: &Chart) {
    let mut entries: Vec<_> = chart.legend().collect();
    if ui.layout().prefer_right_to_left() {
        entries.reverse();
    }
    for (ink, name) in entries {
        key(ui, colour(ink), name);
    }
}

/// In `area`, with its title, its legend and the titles of its axes.
pub fn show_whole(ui: &mut Ui, area: Rect, chart: &Chart, boldness: f32) -> Shown {
    let ui =
        &mut ui.new_child(egui::UiBuilder::new().id_salt(&chart.title).max_rect(area.shrink(4.0)));
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal_wrapped(|ui| {
        ui.add(egui::Label::new(RichText::new(&chart.title).size(12.5)).truncate());
        legend(ui, chart);
    });
    show(ui, chart, [true, matches!(chart.axes[1].scale, Scale::Names(_))], boldness)
}

/// Fills what is left of `ui`. `titled` says for each axis whether to name it.
pub fn show(ui: &mut Ui, chart: &Chart, titled: [bool; 2], boldness: f32) -> Shown {
    let (ends, [across, up]) = (chart.bounds(), &chart.axes);
    let marks = |side: usize, spacing: f64| {
        move |GridInput { base_step_size, .. }: GridInput| {
            // The base step is what eight points on the screen are worth.
            let length = 8.0 * (ends[side][1] - ends[side][0]) / base_step_size.abs();
            let ticks = chart.axes[side].ticks(ends[side], length / spacing).into_iter();
            ticks.map(|value| GridMark { value, step_size: 30.0 * base_step_size.abs() }).collect()
        }
    };
    let title = |side: usize| {
        RichText::new(if titled[side] { &chart.axes[side].title } else { "" })
            .size(12.0)
            .color(MUTED)
    };
    let plot = Plot::new(&chart.title)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .show_x(false)
        .show_y(false)
        .show_crosshair(false)
        .show_grid(
            chart.axes.each_ref().map(|axis| !matches!(axis.scale, Scale::Names(_) | Scale::Whole)),
        )
        .grid_color(RAISED)
        .grid_fade(0.0)
        .x_grid_spacer(marks(0, 80.0))
        .y_grid_spacer(marks(1, 26.0))
        .x_axis_formatter(|mark, _| across.label(mark.value))
        .y_axis_formatter(|mark, _| up.label(mark.value))
        .x_axis_label(title(0))
        .y_axis_label(title(1))
        .y_axis_min_width(40.0);
    let drawn = plot.show(ui, |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(
            ends.map(|ends| ends[0]),
            ends.map(|ends| ends[1]),
        ));
        chart.series.iter().for_each(|series| add(plot, series, ends[1], boldness));
    });
    let shown = Shown { response: drawn.response, transform: drawn.transform };
    shown.response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("Chart: {}", chart.title))
    });
    chart.series.iter().for_each(|series| paint(ui, &shown, series));
    shown
}

/// The marks that egui_plot draws.
fn add(
    plot: &mut PlotUi<'_>,
    Series { ink, mark, .. }: &Series,
    [bottom, top]: [f64; 2],
    boldness: f32,
) {
    let colour = colour(*ink);
    let line = |points: Vec<Point>, width: f32| {
        Line::new("", points).color(colour).width(width * boldness)
    };
    match mark {
        Mark::Line(points) => plot.line(line(points.clone(), 2.0)),
        Mark::Band(spans) | Mark::Area(spans) if spans.len() > 1 => {
            let opacity = if matches!(mark, Mark::Area(_)) { 0.85 } else { 0.17 };
            let [xs, low, high] =
                [0, 1, 2].map(|part| spans.iter().map(|span| span[part]).collect::<Vec<_>>());
            plot.add(FilledArea::new("", &xs, &low, &high).fill_color(colour.faded(opacity)));
        }
        Mark::Intervals(spans) => spans.iter().for_each(|&[x, low, high]| {
            plot.line(line(vec![[x, low.max(bottom)], [x, high.min(top)]], 1.5))
        }),
        Mark::Dots(points, radius) => plot.points(
            Points::new("", points.clone())
                .color(colour.faded(0.9))
                .radius(radius * boldness.sqrt()),
        ),
        Mark::Crosses(points) => plot.points(
            Points::new("", points.clone()).color(colour).shape(MarkerShape::Cross).radius(3.6),
        ),
        _ => {}
    }
}

/// The others, which go on top.
fn paint(ui: &Ui, shown: &Shown, Series { ink, mark, .. }: &Series) {
    let painter = ui.painter();
    let colour = colour(*ink);
    let frame = shown.frame();
    let inner = |corners: &[Point; 2]| {
        let outer = Rect::from_two_pos(shown.on_screen(corners[0]), shown.on_screen(corners[1]));
        outer.shrink2(
            egui::vec2(f32::from(outer.width() > 5.0), f32::from(outer.height() > 5.0)) * 0.75,
        )
    };
    match mark {
        Mark::Moments(moments) => moments.iter().for_each(|&x| {
            let ends = [f64::MIN, f64::MAX].map(|y| shown.on_screen([x, y]));
            painter.extend(Shape::dashed_line(&ends, (1.0, colour), 5.0, 3.0));
        }),
        Mark::Level(y) => {
            _ = painter.hline(frame.x_range(), shown.on_screen([0.0, *y]).y, (1.0, colour))
        }
        Mark::Boxes(boxes) => {
            boxes.iter().for_each(|corners| _ = painter.rect_filled(inner(corners), 2.0, colour))
        }
        Mark::Outlines(boxes, width) => boxes.iter().map(inner).for_each(|rect| {
            let width = width.min(rect.height() / 8.0);
            painter.rect_stroke(rect, 2.0, (width + 1.0, BACKDROP), StrokeKind::Inside);
            painter.rect_stroke(rect, 2.0, (width, colour), StrokeKind::Inside);
        }),
        Mark::Text(point, text) => {
            let size = (shown.transform.dpos_dvalue_x().abs() as f32 / 4.5).clamp(6.0, 12.5);
            painter.text(
                shown.on_screen(*point),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(size),
                colour,
            );
        }
        _ => {}
    }
}
