//! Charts as plain data, which the window draws and a file holds.

mod axis;
mod heat_map;
#[cfg(not(target_arch = "wasm32"))]
mod png;
mod svg;

use std::path::Path;

pub use self::axis::{Axis, Scale, round_step};
pub use self::heat_map::{Cell, HeatMap, relative};
use crate::error::{Result, ensure, invalid};
use crate::limits;

pub type Point = [f64; 2];

/// A colour by its meaning. The screen and the page each have their own shade of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Gold,
    Blue,
    Green,
    Pink,
    Red,
    Muted,
    Text,
    /// From 0 to 1.
    Heat(f32),
    /// What can be read on that heat.
    OnHeat(f32),
    Blank,
    /// The same everywhere, to match something on the stage.
    Exact([u8; 3]),
}

#[derive(Clone, Debug)]
pub enum Mark {
    Line(Vec<Point>),
    /// Each item is an x, and the lowest and highest y there.
    Band(Vec<[f64; 3]>),
    /// A band that is not see-through.
    Area(Vec<[f64; 3]>),
    Intervals(Vec<[f64; 3]>),
    /// With their radius.
    Dots(Vec<Point>, f32),
    Crosses(Vec<Point>),
    /// Upright dashed lines.
    Moments(Vec<f64>),
    Level(f64),
    /// By opposite corners.
    Boxes(Vec<[Point; 2]>),
    /// With the width of their lines.
    Outlines(Vec<[Point; 2]>, f32),
    Text(Point, String),
}

#[derive(Clone, Debug)]
pub struct Series {
    /// For the legend, unless it is empty.
    pub name: String,
    pub ink: Ink,
    pub mark: Mark,
}

#[derive(Clone, Debug)]
pub struct Chart {
    pub title: String,
    pub axes: [Axis; 2],
    /// Back to front.
    pub series: Vec<Series>,
}

/// Charts as they are exported.
#[derive(Clone, Debug)]
pub struct Figure {
    pub title: String,
    /// What was found, and what was run.
    pub notes: Vec<String>,
    pub charts: Vec<Chart>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Png,
    Svg,
}

impl Ink {
    /// One for each of several things that are compared.
    pub fn nth(index: usize) -> Self {
        [Self::Blue, Self::Gold, Self::Muted, Self::Green, Self::Pink, Self::Red][index % 6]
    }

    /// From dark violet at 0 to pale gold at 1, lighter all the way.
    pub fn heat(value: f32) -> [u8; 3] {
        let stops: [[u8; 3]; 4] =
            [[0x2c, 0x24, 0x5c], [0x2a, 0x6c, 0xa0], [0x2f, 0xb0, 0x94], [0xf8, 0xdc, 0x6a]];
        let position = value.clamp(0.0, 0.9999) * 3.0;
        let (from, to) = (stops[position as usize], stops[position as usize + 1]);
        [0, 1, 2].map(|part| {
            (f32::from(from[part])
                + (f32::from(to[part]) - f32::from(from[part])) * position.fract())
            .round() as u8
        })
    }
}

impl Mark {
    /// What has to be in sight. A coordinate that does not matter is not a number.
    fn reach(&self) -> Vec<Point> {
        match self {
            Self::Line(points) | Self::Dots(points, _) | Self::Crosses(points) => points.clone(),
            Self::Band(spans) | Self::Area(spans) | Self::Intervals(spans) => {
                spans.iter().flat_map(|&[x, low, high]| [[x, low], [x, high]]).collect()
            }
            Self::Moments(moments) => moments.iter().map(|&x| [x, f64::NAN]).collect(),
            Self::Level(y) => vec![[f64::NAN, *y]],
            Self::Boxes(boxes) | Self::Outlines(boxes, _) => boxes.concat(),
            Self::Text(point, _) => vec![*point],
        }
    }
}

impl Chart {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), axes: [x, y], series: Vec::new() }
    }

    pub fn add(&mut self, name: &str, ink: Ink, mark: Mark) {
        self.series.push(Series { name: name.to_owned(), ink, mark });
    }

    /// The ends of each axis.
    pub fn bounds(&self) -> [[f64; 2]; 2] {
        let points: Vec<Point> =
            self.series.iter().flat_map(|series| series.mark.reach()).collect();
        [0, 1].map(|side| {
            self.axes[side].ends(points.iter().map(|point| point[side]), [0.015, 0.07][side])
        })
    }

    /// The series that have a name and something to show.
    pub fn legend(&self) -> impl DoubleEndedIterator<Item = (Ink, &str)> {
        let named = self
            .series
            .iter()
            .filter(|series| !series.name.is_empty() && !series.mark.reach().is_empty());
        named.map(|series| (series.ink, &*series.name))
    }
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let known = [Self::Png, Self::Svg]
            .into_iter()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()));
        known.ok_or_else(|| invalid!("a figure's name must end in .png or .svg"))
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
        }
    }
}

impl Figure {
    pub const SLIDE: [u32; 2] = [1920, 1080];

    pub fn check_size(size: [u32; 2]) -> Result<()> {
        let sides = limits::FIGURE_SIDES;
        ensure!(
            size.iter().all(|side| sides.contains(side))
                && size[0].max(size[1]) <= 3 * size[0].min(size[1]),
            "a figure's sides must be from {} to {} pixels, and neither more than three times the other",
            sides.start(),
            sides.end()
        );
        Ok(())
    }

    /// A browser makes a PNG of the SVG itself.
    pub fn to_bytes(&self, format: Format, size: [u32; 2]) -> Result<Vec<u8>> {
        Self::check_size(size)?;
        let svg = svg::write(self, size)
            .map_err(|error| invalid!("the figure cannot be drawn: {error}"))?;
        match format {
            #[cfg(not(target_arch = "wasm32"))]
            Format::Png => png::of(&svg),
            _ => Ok(svg.into_bytes()),
        }
    }
}
