//! A picture's pixels sorted into two main colours and a few marks.

use image::RgbaImage;

use crate::error::{Result, invalid};

pub const DARK: u8 = 0;
pub const LIGHT: u8 = 1;
const MOST_MARKS: usize = 6;
/// How far a mark's colour is from every blend of the main ones.
const MARK_DISTANCE: f32 = 70.0;
/// Two main colours differ by at least this.
const LEAST_CONTRAST: f32 = 40.0;
/// A pixel that is this much of the rarer main colour counts as that, so that fine lines survive.
const THRESHOLD: f32 = 0.42;

type Colour = [f32; 3];

pub struct Inks {
    pub width: usize,
    pub height: usize,
    /// [`DARK`], [`LIGHT`], and then the marks.
    pub colours: Vec<[u8; 3]>,
    /// For each pixel in reading order, its place among the colours.
    pixels: Vec<u8>,
    /// Whether the picture has two colours and nothing between them.
    pub is_plain: bool,
}

/// Colours that agree in the top five bits of each channel.
#[derive(Clone, Copy, Default)]
struct Bin {
    count: u64,
    sum: [u64; 3],
}

impl Bin {
    fn colour(&self) -> Colour {
        self.sum.map(|sum| sum as f32 / self.count.max(1) as f32)
    }
}

fn minus(a: Colour, b: Colour) -> Colour {
    [0, 1, 2].map(|part| a[part] - b[part])
}

fn dot(a: Colour, b: Colour) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn length(colour: Colour) -> f32 {
    dot(colour, colour).sqrt()
}

fn brightness(colour: Colour) -> f32 {
    dot(colour, [0.3, 0.59, 0.11])
}

impl Inks {
    pub fn of(picture: &RgbaImage) -> Result<Self> {
        let (backdrop, mut bins) = (backdrop(picture), vec![Bin::default(); 1 << 15]);
        let mut note = |pixel: &image::Rgba<u8>| {
            let [red, green, blue, alpha] = pixel.0.map(u32::from);
            let colour =
                [red, green, blue].map(|part| (part * alpha + backdrop * (255 - alpha)) / 255);
            let place = colour.iter().fold(0, |place, part| place << 5 | part >> 3) as u16;
            let bin = &mut bins[usize::from(place)];
            bin.count += 1;
            bin.sum = [0, 1, 2].map(|part| bin.sum[part] + u64::from(colour[part]));
            place
        };
        let places: Vec<u16> = picture.pixels().map(&mut note).collect();
        let (colours, ink_of_bin) = sort(&bins)?;
        Ok(Self {
            width: picture.width() as usize,
            height: picture.height() as usize,
            colours: colours
                .into_iter()
                .map(|colour| colour.map(|part| part.round() as u8))
                .collect(),
            pixels: places.into_iter().map(|place| ink_of_bin[usize::from(place)]).collect(),
            is_plain: bins.iter().filter(|bin| bin.count > 0).count() == 2,
        })
    }

    pub fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    pub fn at(&self, x: usize, y: usize) -> u8 {
        self.pixels[y * self.width + x]
    }
}

/// What shows through: white, unless only light lines are drawn on it.
fn backdrop(picture: &RgbaImage) -> u32 {
    let (mut solid, mut dark) = (0_u64, 0_u64);
    for &image::Rgba([red, green, blue, _]) in picture.pixels().filter(|pixel| pixel[3] > 127) {
        solid += 1;
        dark += u64::from(brightness([red, green, blue].map(f32::from)) < 170.0);
    }
    if 10 * dark < solid { 0 } else { 255 }
}

/// The colours, and for each bin its place among them.
fn sort(bins: &[Bin]) -> Result<(Vec<Colour>, Vec<u8>)> {
    let mut used: Vec<&Bin> = bins.iter().filter(|bin| bin.count > 0).collect();
    used.sort_by_key(|bin| std::cmp::Reverse(bin.count));
    let one_colour = || invalid!("the picture is all of one colour, so it is not a maze");
    let common = used.first().ok_or_else(one_colour)?.colour();
    let contrast = |bin: &Bin| length(minus(bin.colour(), common));
    // Soft edges spread a colour over many bins, so its neighbours count with it.
    let weight = |bin: &&Bin| {
        let near = used
            .iter()
            .take(2000)
            .filter(|other| length(minus(other.colour(), bin.colour())) < 24.0);
        near.map(|other| other.count).sum::<u64>() as f32 * contrast(bin) * contrast(bin)
    };
    let candidates = used.iter().copied().filter(|bin| contrast(bin) >= LEAST_CONTRAST).take(300);
    let rare = candidates
        .map(|bin| (weight(&bin), bin))
        .reduce(|best, next| if next.0 > best.0 { next } else { best });
    let rare = rare.ok_or_else(one_colour)?.1.colour();

    // A colour is so much of the way from the one to the other, and then so far aside.
    let axis = minus(rare, common);
    let split = |bin: &Bin| {
        let offset = minus(bin.colour(), common);
        let along = dot(offset, axis) / dot(axis, axis);
        (along, minus(offset, axis.map(|part| part * along)))
    };
    let is_alike = |a: Colour, b: Colour| dot(a, b) > 0.8 * length(a) * length(b);
    let mut marks: Vec<&Bin> = Vec::new();
    for &bin in used.iter().filter(|bin| length(split(bin).1) > MARK_DISTANCE) {
        if marks.len() < MOST_MARKS
            && !marks.iter().any(|mark| is_alike(split(mark).1, split(bin).1))
        {
            marks.push(bin);
        }
    }
    let is_on_light = brightness(common) > brightness(rare);
    let ink = |bin: &Bin| {
        let (along, aside) = split(bin);
        let mark = marks
            .iter()
            .position(|mark| length(aside) > MARK_DISTANCE && is_alike(split(mark).1, aside));
        mark.map_or(if (along > THRESHOLD) == is_on_light { DARK } else { LIGHT }, |mark| {
            2 + mark as u8
        })
    };
    let main = if is_on_light { [rare, common] } else { [common, rare] };
    Ok((
        main.into_iter().chain(marks.iter().map(|mark| mark.colour())).collect(),
        bins.iter().map(ink).collect(),
    ))
}
