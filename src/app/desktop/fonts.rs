//! The system's fonts.

use egui::FontData;
use resvg::usvg::fontdb::{Database, FaceInfo, Style};
use skrifa::{FontRef, MetadataProvider};

/// Words in the names of fonts that look like the app's own.
const PLAIN: [&str; 7] = ["Sans", "UI", "Gothic", "Hei", "PingFang", "Arial", "Helvetica"];

/// As few as will draw these letters.
pub fn find(mut letters: Vec<char>) -> Vec<FontData> {
    let (mut system, mut found) = (Database::new(), Vec::new());
    system.load_system_fonts();
    // One of macOS's has a box for every letter.
    let faces = system.faces().filter(|face| {
        face.style == Style::Normal && !face.post_script_name.contains("LastResort")
    });
    let drawn_by = |face: &FaceInfo| {
        system.with_face_data(face.id, |bytes, index| drawn(bytes, index, &letters)).flatten()
    };
    let faces: Vec<_> = faces.filter_map(|face| Some((face, drawn_by(face)?))).collect();
    while let Some(letter) = letters.pop() {
        let best = faces.iter().filter(|(_, drawn)| drawn.contains(&letter)).min_by_key(
            |(face, drawn)| {
                let is_plain = !face.monospaced
                    && PLAIN.iter().any(|word| face.post_script_name.contains(word));
                (
                    !is_plain,
                    face.weight.0.abs_diff(400),
                    usize::MAX - drawn.len(),
                    &face.post_script_name,
                )
            },
        );
        let Some((face, drawn)) = best else { continue };
        letters.retain(|letter| !drawn.contains(letter));
        found.extend(system.with_face_data(face.id, |bytes, index| FontData {
            index,
            ..FontData::from_owned(bytes.to_vec())
        }));
    }
    found
}

/// Those of `letters` for which a font has outlines.
fn drawn(bytes: &[u8], index: u32, letters: &[char]) -> Option<Vec<char>> {
    let font = FontRef::from_index(bytes, index).ok()?;
    let (map, outlines) = (font.charmap(), font.outline_glyphs());
    Some(
        letters
            .iter()
            .copied()
            .filter(|&letter| map.map(letter).and_then(|glyph| outlines.get(glyph)).is_some())
            .collect(),
    )
}
