//! The app's colours. The accents are from Okabe and Ito's set for colour-blind readers.

use egui::Color32;
use egui::ecolor::{gamma_u8_from_linear_f32, linear_f32_from_gamma_u8};

/// Behind everything.
pub const BACKDROP: Color32 = Color32::from_rgb(0x11, 0x16, 0x20);
/// The side panels.
pub const PANEL: Color32 = Color32::from_rgb(0x1a, 0x21, 0x2e);
/// Cards and controls on a panel.
pub const RAISED: Color32 = Color32::from_rgb(0x27, 0x31, 0x43);
/// Borders and grid lines.
pub const LINE: Color32 = Color32::from_rgb(0x38, 0x45, 0x5c);
/// Text.
pub const INK: Color32 = Color32::from_rgb(0xe6, 0xeb, 0xf2);
/// Text that explains other text.
pub const MUTED: Color32 = Color32::from_rgb(0x9d, 0xab, 0xc0);
/// The best: leaders, champions and their routes.
pub const GOLD: Color32 = Color32::from_rgb(0xf5, 0xb0, 0x2e);
/// The population.
pub const BLUE: Color32 = Color32::from_rgb(0x56, 0xb4, 0xe9);
/// Goals and success.
pub const GREEN: Color32 = Color32::from_rgb(0x2f, 0xc4, 0x98);
/// Edits, mutations and the player.
pub const PINK: Color32 = Color32::from_rgb(0xe0, 0x8a, 0xbb);
/// Errors and danger.
pub const RED: Color32 = Color32::from_rgb(0xf0, 0x78, 0x3c);

/// Translucent colours.
pub trait Fade {
    /// This colour at an opacity from 0 to 1. Bevy blends in linear light, where egui's own
    /// translucent colours turn muddy.
    fn faded(self, opacity: f32) -> Color32;
}

impl Fade for Color32 {
    fn faded(self, opacity: f32) -> Color32 {
        let opacity = opacity.clamp(0.0, 1.0);
        // A little light goes a long way over a dark ground, so low opacities are lowered further.
        let alpha = opacity * opacity.sqrt();
        let dim = |channel: u8| gamma_u8_from_linear_f32(alpha * linear_f32_from_gamma_u8(channel));
        Color32::from_rgba_premultiplied(
            dim(self.r()),
            dim(self.g()),
            dim(self.b()),
            (alpha * f32::from(self.a())).round() as u8,
        )
    }
}

/// A colour that may be [faded](Fade), as red, green, blue and opacity that are not premultiplied.
pub fn unfaded(colour: Color32) -> [u8; 4] {
    let alpha = f32::from(colour.a().max(1)) / 255.0;
    let [red, green, blue] = [colour.r(), colour.g(), colour.b()]
        .map(|channel| gamma_u8_from_linear_f32(linear_f32_from_gamma_u8(channel) / alpha));
    [red, green, blue, colour.a()]
}

/// One of many colours that differ from their neighbours in hue and lightness. None is the player's pink.
pub fn nth(index: usize) -> Color32 {
    let hue = 0.8 * (0.12 + 0.618_034 * index as f32).fract();
    let (saturation, value) = [(0.95, 0.95), (0.7, 1.0), (0.85, 0.7)][index / 2 % 3];
    // Pure blue is too dark to read on a dark ground.
    let saturation = if hue > 0.58 { 0.88 * saturation } else { saturation };
    egui::ecolor::Hsva::new(hue, saturation, value, 1.0).into()
}

/// A species' colour, by its number. None is the leader's gold.
pub(crate) fn species(number: u32) -> Color32 {
    const SHADES: [[u8; 3]; 9] = [
        [0x56, 0xb4, 0xe9],
        [0xe0, 0x8a, 0xbb],
        [0x2f, 0xc4, 0x98],
        [0xe6, 0xeb, 0xf2],
        [0x8a, 0x74, 0xe8],
        [0xd9, 0x55, 0x45],
        [0xb4, 0xe0, 0x7a],
        [0x2b, 0x78, 0xc8],
        [0x8c, 0x98, 0xa8],
    ];
    let [red, green, blue] = SHADES[number as usize % SHADES.len()];
    Color32::from_rgb(red, green, blue)
}

/// From blue at -1 through dark at 0 to gold at 1.
pub fn signed(value: f32) -> Color32 {
    PANEL.lerp_to_gamma(if value < 0.0 { BLUE } else { GOLD }, value.abs().min(1.0).sqrt())
}

/// From dark violet at 0 to pale gold at 1, lighter all the way.
pub fn heat(value: f32) -> Color32 {
    let [red, green, blue] = crate::figure::Ink::heat(value);
    Color32::from_rgb(red, green, blue)
}
