//! What a view asks Bevy's 2D renderer to draw, from back to front.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Mutex, OnceLock};

use bevy::asset::Handle;
use bevy::image::Image;
use bevy_ecs::prelude::*;
use egui::{Color32, Id, LayerId, Order, Painter, Pos2, Rect, Ui, Vec2};

/// An SVG with sprites side by side. It is rasterised at the size at which it is shown.
#[derive(Debug)]
pub struct Art {
    /// The file's content.
    pub svg: &'static str,
    /// How many sprites it has.
    pub cells: u32,
}

/// Where and how a sprite stands, in the window's points.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// Its centre.
    pub place: Pos2,
    /// A negative side mirrors it.
    pub size: Vec2,
    /// Clockwise about its centre.
    pub angle: f32,
    /// What its colours are multiplied by.
    pub colour: Color32,
}

impl Pose {
    /// Filling `rect`, in its own colours.
    pub fn filling(rect: Rect) -> Self {
        Self { place: rect.center(), size: rect.size(), angle: 0.0, colour: Color32::WHITE }
    }
}

/// Pixels that stay sharp when enlarged. Clones share them.
#[derive(Clone)]
pub struct Picture(pub(crate) Arc<Pixels>);

pub(crate) struct Pixels {
    pub size: [usize; 2],
    /// Until the renderer takes them.
    pub rgba: Mutex<Vec<u8>>,
    pub image: OnceLock<Handle<Image>>,
}

impl Picture {
    /// Red, green, blue and opacity for each pixel, row by row, not premultiplied.
    pub fn new(size: [usize; 2], pixels: Vec<[u8; 4]>) -> Self {
        Self(Arc::new(Pixels {
            size,
            rgba: Mutex::new(pixels.into_flattened()),
            image: OnceLock::new(),
        }))
    }
}

pub(crate) enum Source {
    Art(&'static Art, u32),
    Picture(Picture),
}

pub(crate) enum Item {
    Sprite {
        owner: Option<Entity>,
        source: Source,
        pose: Pose,
    },
    /// The shapes that are painted on this layer.
    Shapes(LayerId),
}

/// One frame of a scene. Whatever is added later lies in front.
#[derive(Default)]
pub struct Canvas {
    pub(crate) items: RefCell<Vec<Item>>,
    pub(crate) camera: Cell<Option<(Pos2, f32)>>,
}

impl Canvas {
    /// Fits the camera: the scene's origin appears at `origin`, and each of its units is `scale` points.
    pub fn fit_camera(&self, origin: Pos2, scale: f32) {
        self.camera.set(Some((origin, scale)));
    }

    /// Gives an entity a `Transform` and a sprite for this frame. Further sprites for it, straight
    /// afterwards, are its children. One with no `owner` is scenery, and so are all
    /// if agents [interact](super::Rounds::agents_interact), since new components reorder queries.
    pub fn sprite(&self, owner: Option<Entity>, art: &'static Art, cell: u32, pose: Pose) {
        self.items.borrow_mut().push(Item::Sprite { owner, source: Source::Art(art, cell), pose });
    }

    /// Stretches a picture over `rect`.
    pub fn picture(&self, picture: &Picture, rect: Rect) {
        self.items.borrow_mut().push(Item::Sprite {
            owner: None,
            source: Source::Picture(picture.clone()),
            pose: Pose::filling(rect),
        });
    }

    /// A new layer of scenery. Its shapes become one mesh, and can have no text or texture.
    pub fn layer(&self, ui: &Ui) -> Painter {
        let mut items = self.items.borrow_mut();
        let layer = LayerId::new(Order::Background, Id::new(("scenery", items.len())));
        items.push(Item::Shapes(layer));
        Painter::new(ui.ctx().clone(), layer, ui.clip_rect())
    }
}
