//! On Windows the program is a console program, so that its commands print and are waited for.

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};
use windows_sys::w;

use crate::error::Error;

/// Closes the console if it was opened for this process alone, as by a double-click.
pub fn close_own() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the list is as long as it is said to be, and nothing holds the console's handles.
    unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 && FreeConsole() != 0 }
}

/// For when there is no console to print it in.
pub fn show_error(error: &Error) {
    let text: Vec<u16> = format!("Finch Lab: {error}\0").encode_utf16().collect();
    // SAFETY: both texts end in a zero, and outlive the call.
    unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), w!("Finch Lab"), MB_ICONERROR) };
}
