import bevy_sprite_render::mesh2d::vertex_output::VertexOutput;

// Colours come as egui's do: premultiplied, and blended between vertices before they are made linear.
@fragment
fn fragment(mesh: VertexOutput) -> @location(0) vec4<f32> {
    let gamma: vec3<f32> = mesh.color.rgb;
    let bright: vec3<f32> = pow((gamma + 0.055) / 1.055, vec3(2.4));
    return vec4(select(bright, gamma / 12.92, gamma < vec3(0.04045)), mesh.color.a);
}
