//! Gives the program its icon on Windows. Elsewhere this does nothing.

fn main() {
    println!("cargo::rerun-if-changed=assets/icon.ico");
    // Without a resource compiler the program only lacks its icon.
    let icon = embed_resource::compile_for("assets/icon.rc", ["finchlab"], embed_resource::NONE);
    icon.manifest_optional().expect("the icon is a valid resource");
}
