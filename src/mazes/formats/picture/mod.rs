//! Pictures of mazes: finding the grid in one, or tracing one that has none.

mod frame;
mod inks;
mod lattice;
mod sampling;

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use self::frame::Frame;
use self::inks::{DARK, Inks, LIGHT};
use self::lattice::Profile;
use super::super::grid::Style;
use super::sheet::Sheet;
use crate::error::{Result, ensure, invalid};
use crate::limits;
use crate::words::count;

const THUMBNAIL_SIDE: u32 = 400;

pub struct Picture {
    inks: Inks,
    /// As it is read unless a resolution is chosen.
    own: Arc<Sheet>,
    /// A small copy, for people to look at.
    pub thumbnail: RgbaImage,
}

impl Picture {
    /// `None` if the bytes are no picture.
    pub(super) fn decode(bytes: &[u8]) -> Option<Result<Self>> {
        // Text may begin with the letters that some formats do.
        let format = image::guess_format(bytes).ok().filter(|_| bytes.contains(&0))?;
        Some(pixels(bytes, format).and_then(Self::of))
    }

    fn of(pixels: RgbaImage) -> Result<Self> {
        let inks = Inks::of(&pixels)?;
        let own = match find_grid(&inks) {
            Some(sheet) => sheet,
            None => trace_unasked(&inks)?,
        };
        let scale =
            (f64::from(THUMBNAIL_SIDE) / f64::from(pixels.width().max(pixels.height()))).min(1.0);
        let [width, height] =
            [pixels.width(), pixels.height()].map(|side| ((f64::from(side) * scale) as u32).max(1));
        Ok(Self {
            inks,
            own: own.into(),
            thumbnail: image::imageops::thumbnail(&pixels, width, height),
        })
    }

    /// With a number of cells across, it is traced whatever grid it has.
    pub(super) fn sheet(&self, trace: Option<usize>) -> Result<Arc<Sheet>> {
        match trace {
            Some(cells) => {
                sampling::trace(&self.inks, Frame::of_drawing(&self.inks), cells).map(Arc::new)
            }
            None => Ok(self.own.clone()),
        }
    }
}

fn pixels(bytes: &[u8], format: ImageFormat) -> Result<RgbaImage> {
    let name = format!("{format:?}").to_uppercase();
    let is_known = matches!(
        format,
        ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::Bmp
    );
    ensure!(is_known, "a {name} picture cannot be opened; save it as a PNG, JPEG, GIF or BMP");
    let damaged = |error: ImageError| invalid!("the {name} is damaged: {error}");
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    ensure!(
        u64::from(width) * u64::from(height) <= limits::PICTURE_PIXELS
            && width.max(height) <= limits::PICTURE_SIDE,
        "the picture is {width} x {height} pixels, past the limit of {} in all and {} a side",
        count(limits::PICTURE_PIXELS),
        count(limits::PICTURE_SIDE.into())
    );
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

/// Walls thinner than the paths are tried first, in either colour, then blocks, and then thicker walls.
fn find_grid(inks: &Inks) -> Option<Sheet> {
    let framed = [DARK, LIGHT].map(|wall| {
        Frame::of_border(inks, wall).map(|frame| (wall, Profile::both(inks, frame, wall)))
    });
    let walls = |is_wanted: fn(f64) -> bool| {
        framed.iter().flatten().find_map(|(wall, profiles)| {
            let axes = lattice::thin_walls(profiles)
                .filter(|axes| axes.iter().all(|axis| is_wanted(axis.wall / axis.pitch)))?;
            sampling::sample(inks, *wall, axes, Style::Walls)
        })
    };
    let blocks = || {
        let (wall, frame) = Frame::of_blocks(inks);
        let axes = lattice::blocks(&Profile::both(inks, frame, wall))?;
        sampling::sample(inks, wall, axes, Style::Blocks)
    };
    walls(|share| share < 0.43).or_else(blocks).or_else(|| walls(|_| true))
}

/// At a resolution that keeps the paths open. Only plain black and white, at a pixel for each cell,
/// loses nothing and so needs no one's consent.
fn trace_unasked(inks: &Inks) -> Result<Sheet> {
    if inks.is_plain && inks.width.max(inks.height) <= limits::MAZE_SIDE {
        return sampling::trace(inks, Frame::whole(inks), inks.width);
    }
    let frame = Frame::of_drawing(inks);
    let [width, height] = frame.0.map(|[from, to]| (to - from) as f64);
    let path = Profile::both(inks, frame, DARK).map(|profile| profile.usual_run(false));
    let finest = width.max(height) / limits::MAZE_SIDE as f64;
    let cells = ((width / (path[0].min(path[1]) / 5.0).max(finest).max(1.0)) as usize).max(2);
    let mut sheet = sampling::trace(inks, frame, cells)?;
    sheet.doubt = Some((
        "this picture has no grid, so it can only be traced".to_owned(),
        format!("--trace {cells}"),
    ));
    Ok(sheet)
}
