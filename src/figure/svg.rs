//! A figure on a white page, drawn by plotters.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Axis, Chart, Figure, Ink, Mark, Scale, Series};
use crate::words::one_line;

type Page<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Whatever its size in pixels, a figure is laid out on this area, so that its text keeps in proportion.
const AREA: f64 = 960.0 * 540.0;
/// plotters draws on whole numbers, so there are several to each unit of that area.
const FINE: f64 = 4.0;

fn fine(length: f64) -> i32 {
    (length * FINE).round() as i32
}

fn colour(ink: Ink) -> RGBColor {
    let [red, green, blue] = match ink {
        Ink::Gold => [0xd9, 0x8a, 0x00],
        Ink::Blue => [0x00, 0x72, 0xb2],
        Ink::Green => [0x00, 0x9e, 0x73],
        Ink::Pink => [0xc2, 0x55, 0x96],
        Ink::Red => [0xd5, 0x4e, 0x00],
        Ink::Muted => [0x4b, 0x56, 0x66],
        Ink::Heat(value) => Ink::heat(value),
        Ink::OnHeat(..0.55) => [0xff; 3],
        Ink::Text | Ink::OnHeat(_) => [0x11, 0x16, 0x20],
        Ink::Exact(parts) => parts,
        Ink::Blank => [0xe6, 0xe9, 0xee],
    };
    RGBColor(red, green, blue)
}

fn font(size: f64, ink: Ink) -> TextStyle<'static> {
    // plotters takes the height of a line.
    ("sans-serif", 1.24 * size * FINE).into_font().color(&colour(ink))
}

/// Only a guess is possible, as the font is the reader's.
fn width_of(text: &str, size: f64) -> i32 {
    fine(0.54 * size * unicode_width::UnicodeWidthStr::width(text) as f64)
}

pub fn write(
    figure: &Figure,
    size: [u32; 2],
) -> Result<String, DrawingAreaErrorKind<std::io::Error>> {
    let scale = (AREA / f64::from(size[0] * size[1])).sqrt();
    let [width, height] = size.map(|side| fine(f64::from(side) * scale) as u32);
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut rest = paragraph(
        &page.margin(fine(14.0), fine(10.0), fine(18.0), fine(18.0)),
        &figure.title,
        20.0,
        Ink::Text,
    )?;
    for note in &figure.notes {
        rest = paragraph(&rest, note, 11.5, Ink::Muted)?;
    }
    let columns = if 10 * size[0] >= 13 * size[1] || figure.charts.len() > 3 && size[0] >= size[1] {
        2
    } else {
        1
    };
    // Of an odd number, the first has a row to itself.
    let groups = figure.charts.rchunks(columns).rev();
    let rows = rest.split_evenly((groups.len().max(1), 1));
    for (row, charts) in rows.iter().zip(groups) {
        for (place, chart) in row.split_evenly((1, charts.len())).iter().zip(charts) {
            draw(&place.margin(fine(11.0), 0, 0, fine(14.0)), chart, chart.title != figure.title)?;
        }
    }
    page.present()?;
    drop((page, rest, rows));
    let sized = |[width, height]: [u32; 2]| format!(r#"width="{width}" height="{height}""#);
    Ok(svg.replacen(
        &sized([width, height]),
        &format!(r#"{} preserveAspectRatio="none""#, sized(size)),
        1,
    ))
}

/// Writes up to three lines at the top of the page, and returns what is left of that.
fn paragraph<'a>(
    page: &Page<'a>,
    text: &str,
    size: f64,
    ink: Ink,
) -> Result<Page<'a>, DrawingAreaErrorKind<std::io::Error>> {
    let mut lines: Vec<String> = Vec::new();
    for word in one_line(text).split_inclusive(' ') {
        match lines.last_mut().filter(|line| {
            width_of(line, size) + width_of(word, size) < page.dim_in_pixel().0 as i32
        }) {
            Some(line) => line.push_str(word),
            None => lines.push(word.to_owned()),
        }
    }
    if lines.len() > 3 {
        lines.truncate(3);
        lines[2].push('…');
    }
    for (index, line) in lines.iter().enumerate() {
        page.draw_text(line, &font(size, ink), (0, fine(1.35 * size * index as f64)))?;
    }
    Ok(page.margin(fine(1.35 * size * lines.len() as f64), 0, 0, 0))
}

/// Draws it at the top of the page, and returns what is left of that.
fn legend<'a>(
    page: &Page<'a>,
    chart: &Chart,
) -> Result<Page<'a>, DrawingAreaErrorKind<std::io::Error>> {
    let (mut x, mut lines) = (0, 0);
    for (ink, name) in chart.legend() {
        let (name, room) = (one_line(name), fine(26.0) + width_of(name, 11.0));
        if lines == 0 || x + room > page.dim_in_pixel().0 as i32 {
            (x, lines) = (0, lines + 1);
        }
        let y = fine(15.0) * (lines - 1);
        page.draw(&Rectangle::new(
            [(x, y + fine(1.0)), (x + fine(8.0), y + fine(9.0))],
            colour(ink).filled(),
        ))?;
        page.draw_text(&name, &font(11.0, Ink::Text), (x + fine(12.0), y))?;
        x += room;
    }
    Ok(page.margin(fine(15.0) * lines.max(1), 0, 0, 0))
}

/// An axis as plotters takes it.
struct Ruler<'a> {
    axis: &'a Axis,
    ends: [f64; 2],
    ticks: Vec<f64>,
}

impl Ranged for Ruler<'_> {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let along = ((value - self.ends[0]) / (self.ends[1] - self.ends[0])).clamp(0.0, 1.0);
        from + (along * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _hint: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.ends[0]..self.ends[1]
    }
}

impl ValueFormatter<f64> for Ruler<'_> {
    fn format_ext(&self, value: &f64) -> String {
        one_line(&self.axis.label(*value))
    }
}

fn draw(page: &Page<'_>, chart: &Chart, has_title: bool) -> Drawn {
    let page = legend(
        &paragraph(page, if has_title { &chart.title } else { "" }, 13.0, Ink::Text)?,
        chart,
    )?;
    let (ends, (width, height)) = (chart.bounds(), page.dim_in_pixel());
    let rooms = [f64::from(width) / FINE / 90.0, f64::from(height) / FINE / 36.0];
    let [x, y] = [0, 1].map(|side| Ruler {
        axis: &chart.axes[side],
        ends: ends[side],
        ticks: chart.axes[side].ticks(ends[side], rooms[side]),
    });
    let widest = y
        .ticks
        .iter()
        .map(|tick| width_of(&y.format_ext(tick), 11.0))
        .max()
        .unwrap_or(0)
        .min(width as i32 / 3);
    let mut plot = ChartBuilder::on(&page)
        .x_label_area_size(fine(36.0))
        .y_label_area_size(widest + fine(if y.axis.title.is_empty() { 12.0 } else { 30.0 }))
        .build_cartesian_2d(x, y)?;
    let mut mesh = plot.configure_mesh();
    mesh.light_line_style(TRANSPARENT)
        .bold_line_style(colour(Ink::Blank).stroke_width(fine(0.75) as u32))
        .axis_style(colour(Ink::Muted).stroke_width(fine(0.75) as u32))
        .set_all_tick_mark_size(fine(3.0))
        .label_style(font(11.0, Ink::Text))
        .axis_desc_style(font(12.0, Ink::Text))
        .x_desc(one_line(&chart.axes[0].title))
        .y_desc(one_line(&chart.axes[1].title));
    if matches!(chart.axes[0].scale, Scale::Names(_)) {
        mesh.disable_x_mesh();
    }
    if matches!(chart.axes[1].scale, Scale::Names(_)) {
        mesh.disable_y_mesh();
    }
    mesh.draw()?;
    let area = plot.plotting_area();
    let base = page.get_base_pixel();
    let place = |[x, y]: [f64; 2]| {
        let (x, y) = area.map_coordinate(&(x, y));
        (x - base.0, y - base.1)
    };
    chart.series.iter().try_for_each(|series| mark(&page, series, ends, &place))
}

fn mark(
    page: &Page<'_>,
    Series { ink, mark, .. }: &Series,
    [across, up]: [[f64; 2]; 2],
    place: &dyn Fn([f64; 2]) -> (i32, i32),
) -> Drawn {
    let colour = colour(*ink);
    let stroke = |width: f64| colour.stroke_width(fine(width) as u32);
    let line = |points: &[[f64; 2]], width| {
        page.draw(&PathElement::new(
            points.iter().map(|&point| place(point)).collect::<Vec<_>>(),
            stroke(width),
        ))
    };
    // Neighbours stand a little apart, unless they are tiny.
    let inner = |corners: &[[f64; 2]; 2], margin: i32| {
        let [(left, bottom), (right, top)] = corners.map(place);
        let [x, y] =
            [right - left, bottom - top].map(|side| if side > 4 * margin { margin } else { 0 });
        [(left + x, top + y), (right - x, bottom - y)]
    };
    match mark {
        Mark::Line(points) => line(points, 2.0),
        Mark::Band(spans) | Mark::Area(spans) => {
            let opacity = if matches!(mark, Mark::Area(_)) { 0.85 } else { 0.18 };
            let outline = spans
                .iter()
                .map(|&[x, _, high]| [x, high])
                .chain(spans.iter().rev().map(|&[x, low, _]| [x, low]));
            page.draw(&Polygon::new(outline.map(place).collect::<Vec<_>>(), colour.mix(opacity)))
        }
        Mark::Intervals(spans) => {
            spans.iter().try_for_each(|&[x, low, high]| line(&[[x, low], [x, high]], 1.5))
        }
        Mark::Dots(points, radius) => points.iter().try_for_each(|&point| {
            page.draw(&Circle::new(place(point), fine((*radius).into()), colour.mix(0.85).filled()))
        }),
        Mark::Crosses(points) => points
            .iter()
            .try_for_each(|&point| page.draw(&Cross::new(place(point), fine(2.5), stroke(1.0)))),
        Mark::Moments(moments) => moments.iter().try_for_each(|&x| {
            page.draw(&DashedPathElement::new(
                up.map(|y| place([x, y])),
                fine(4.0),
                fine(3.0),
                stroke(1.0),
            ))
        }),
        Mark::Level(y) => line(&across.map(|x| [x, *y]), 1.0),
        Mark::Boxes(boxes) => boxes.iter().try_for_each(|corners| {
            page.draw(&Rectangle::new(inner(corners, fine(0.5)), colour.filled()))
        }),
        Mark::Outlines(boxes, width) => boxes.iter().try_for_each(|corners| {
            // plotters gives a rectangle's own outline no width.
            let [(left, top), (right, bottom)] =
                inner(corners, fine(f64::from(*width) / 2.0 + 0.5));
            let around = [
                (left, top),
                (right, top),
                (right, bottom),
                (left, bottom),
                (left, top),
                (right, top),
            ];
            page.draw(&PathElement::new(around, stroke((*width).into())))
        }),
        Mark::Text(point, text) => {
            let column =
                f64::from(place([across[0] + 1.0, up[0]]).0 - place([across[0], up[0]]).0) / FINE;
            let style =
                font((column / 4.6).min(11.0), *ink).pos(Pos::new(HPos::Center, VPos::Center));
            page.draw_text(&one_line(text), &style, place(*point))
        }
    }
}
