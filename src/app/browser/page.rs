//! The page's own scripts, in `web/page`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./cover.js")]
extern "C" {
    #[wasm_bindgen(js_name = giveUp)]
    pub fn give_up(cause: &str);
}

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    #[wasm_bindgen(js_name = acceptFiles)]
    pub fn accept_files(most_bytes: f64, most_entry_bytes: f64, most_entries: usize);
    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file();
    #[wasm_bindgen(js_name = pickEntries)]
    pub fn pick_entries(is_folder: bool);
    pub fn download(name: &str, bytes: Vec<u8>);
}

#[wasm_bindgen(raw_module = "./font.js")]
extern "C" {
    #[wasm_bindgen(js_name = traceFont)]
    pub fn trace_font(letters: &str) -> Vec<u8>;
}

#[wasm_bindgen(raw_module = "./input.js")]
extern "C" {
    #[wasm_bindgen(js_name = followCursor)]
    pub fn follow_cursor(is_typing: bool, x: f32, y: f32);
}

#[wasm_bindgen(raw_module = "./messages.js")]
extern "C" {
    pub type Message;
    #[wasm_bindgen(method, getter)]
    pub fn kind(message: &Message) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn text(message: &Message) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn size(message: &Message) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(message: &Message) -> Option<Vec<u8>>;

    #[wasm_bindgen(js_name = nextMessage)]
    pub fn next_message() -> Option<Message>;
    #[wasm_bindgen(js_name = onMessage)]
    pub fn on_message(wake: JsValue);
}

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    pub fn read(path: &str) -> Option<Vec<u8>>;
    pub fn write(path: &str, bytes: Vec<u8>);
    pub fn remove(path: &str);
    pub fn paths() -> Vec<String>;
    #[wasm_bindgen(js_name = writtenAt)]
    pub fn written_at(path: &str) -> f64;
}

#[wasm_bindgen(raw_module = "./tab.js")]
extern "C" {
    pub fn address() -> String;
    pub fn announce(text: &str);
    #[wasm_bindgen(js_name = forgetLink)]
    pub fn forget_link();
    #[wasm_bindgen(js_name = beforeLeaving)]
    pub fn before_leaving(save: JsValue);
    #[wasm_bindgen(js_name = copyLink)]
    pub fn copy_link(link: &str);
    #[wasm_bindgen(js_name = setStatus)]
    pub fn set_status(json: &str);
    #[wasm_bindgen(js_name = showWindow)]
    pub fn show_window();
}

/// A function for the page to call for as long as it lives.
pub fn callback(function: impl Fn() + 'static) -> JsValue {
    Closure::<dyn Fn()>::new(function).into_js_value()
}
