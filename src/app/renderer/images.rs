//! Art and pictures as the renderer's images.

use std::collections::HashMap;
use std::sync::PoisonError;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::sim::{Art, Picture, Source};

/// By the art's address and a cell's width in pixels: the image and its height.
type Rasters = HashMap<(usize, u32), (Handle<Image>, u32)>;

#[derive(SystemParam)]
pub struct Images<'w, 's> {
    assets: ResMut<'w, Assets<Image>>,
    rasters: Local<'s, Rasters>,
}

impl Images<'_, '_> {
    /// The image for a sprite that is about `width` pixels wide, and the part of it to show.
    pub fn of(&mut self, source: &Source, width: f32) -> (Handle<Image>, URect) {
        match *source {
            Source::Art(art, cell) => {
                // Sizes go in steps of about the root of two, so that none is reduced enough to alias.
                let whole = (width.clamp(8.0, 1024.0) as u32).next_power_of_two();
                let width = if width <= 0.7 * whole as f32 { 3 * whole / 4 } else { whole };
                let (image, height) = self
                    .rasters
                    .entry((std::ptr::from_ref(art).addr(), width))
                    .or_insert_with(|| {
                        let image = rasterise(art, width);
                        let height = image.height();
                        (self.assets.add(image), height)
                    });
                (image.clone(), URect::new(cell * width, 0, (cell + 1) * width, *height))
            }
            Source::Picture(Picture(ref pixels)) => {
                let upload = || {
                    let mut image = image(
                        pixels.size,
                        std::mem::take(
                            &mut *pixels.rgba.lock().unwrap_or_else(PoisonError::into_inner),
                        ),
                    );
                    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
                        mag_filter: ImageFilterMode::Nearest,
                        ..ImageSamplerDescriptor::linear()
                    });
                    self.assets.add(image)
                };
                let whole = URect::new(0, 0, pixels.size[0] as u32, pixels.size[1] as u32);
                (pixels.image.get_or_init(upload).clone(), whole)
            }
        }
    }
}

fn image([width, height]: [usize; 2], rgba: Vec<u8>) -> Image {
    let size = Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        rgba,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    )
}

fn rasterise(art: &Art, cell_width: u32) -> Image {
    let drawn = art.rasterise(cell_width);
    let mut pixels: Vec<[u8; 4]> =
        drawn.pixels.iter().map(egui::Color32::to_srgba_unmultiplied).collect();
    // Filtering blends in the colour of clear pixels, so they take that of the art's edge.
    let edge = pixels.iter().copied().find(|pixel| pixel[3] > 128).unwrap_or_default();
    for pixel in pixels.iter_mut().filter(|pixel| pixel[3] == 0) {
        pixel[..3].copy_from_slice(&edge[..3]);
    }
    image(drawn.size, pixels.into_flattened())
}
