//! Which graphics driver the renderer gets.

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::tasks::block_on;
use bevy::winit::DisplayHandleWrapper;
use wgpu::{Adapter, Backends, DeviceDescriptor, DeviceType, Instance, InstanceDescriptor};

/// Bevy's [`RenderPlugin`], on OpenGL where there is nothing better.
pub struct GraphicsPlugin;

impl Plugin for GraphicsPlugin {
    fn build(&self, app: &mut App) {
        let allowed = Backends::from_env().unwrap_or(Backends::all());
        let usual = WgpuSettings { backends: Some(allowed - Backends::GL), ..default() };
        let display = app.world().resource::<DisplayHandleWrapper>().0.clone();
        let find = |backends| {
            // Bevy does not say which display it is on, and OpenGL then cannot draw in a window.
            let instance = Instance::new(InstanceDescriptor {
                backends,
                ..InstanceDescriptor::new_with_display_handle(Box::new(display.clone()))
            });
            block_on(instance.request_adapter(&default())).ok().map(|adapter| (instance, adapter))
        };
        let rank = |found: &Option<(Instance, Adapter)>| {
            found.as_ref().map(|(_, adapter)| adapter.get_info().device_type != DeviceType::Cpu)
        };
        let usual_rank = rank(&find(allowed - Backends::GL));
        let open_gl = (usual_rank != Some(true))
            .then(|| find(allowed & Backends::GL))
            .filter(|found| rank(found) > usual_rank);
        app.add_plugins(RenderPlugin {
            render_creation: open_gl.flatten().and_then(connect).unwrap_or(usual.into()),
            ..default()
        });
    }
}

fn connect((instance, adapter): (Instance, Adapter)) -> Option<RenderCreation> {
    // What WebGL 2 has is all that 2D needs, and all that old drivers get right.
    let required_limits =
        wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
    let (device, queue) =
        block_on(adapter.request_device(&DeviceDescriptor { required_limits, ..default() }))
            .ok()?;
    Some(RenderCreation::manual(
        device.into(),
        RenderQueue::new(queue),
        RenderAdapterInfo::new(adapter.get_info()),
        RenderAdapter::new(adapter),
        RenderInstance::new(instance),
    ))
}
