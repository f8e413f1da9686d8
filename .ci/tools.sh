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

need_web_tools() {
    local tools=$cache/finchlab-bindgen version
    version=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
    PATH=$tools/bin:$PATH
    [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
        env -u CARGO_TARGET_DIR CARGO_PROFILE_RELEASE_OPT_LEVEL=1 \
            cargo install --locked --root "$tools" wasm-bindgen-cli --version "$version" --bin wasm-bindgen
    rustup target add wasm32-unknown-unknown
}
