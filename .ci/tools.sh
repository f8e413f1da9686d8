# shellcheck shell=bash
# Installs what the other scripts here need. They source it from the project's root.

# Outside the checkout, so that later runs are warm.
cache=${XDG_CACHE_HOME:-$HOME/.cache}

need_packages() {
    if ! dpkg -s "$@" >/dev/null 2>&1; then
        local as_root=()
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
    fi
}

has_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1" >/dev/null 2>&1
}

# Where rustup cannot add targets, conda-forge has a compiler with most of them, and the source of the rest.
need_target() {
    has_target "$1" && return
    local toolchain=$cache/finchlab-rust version=1.96.0 packages=(rust rust-src)
    packages+=(rust-std-{wasm32-unknown-unknown,aarch64-apple-darwin,x86_64-pc-windows-msvc})
    [ -x "$toolchain/bin/cargo" ] ||
        micromamba create -y -q -p "$toolchain" -c conda-forge "${packages[@]/%/=$version}"
    PATH=$toolchain/bin:$PATH
    # Two compilers must not share one folder.
    export CARGO_TARGET_DIR=$cache/finchlab-cross
}

need_web_tools() {
    local tools=$cache/finchlab-bindgen version
    version=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
    PATH=$tools/bin:$PATH
    [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
        env -u CARGO_TARGET_DIR CARGO_PROFILE_RELEASE_OPT_LEVEL=1 \
            cargo install --locked --root "$tools" wasm-bindgen-cli --version "$version" --bin wasm-bindgen
    need_target wasm32-unknown-unknown
}
