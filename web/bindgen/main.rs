//! `spacec-bindgen MODULE.wasm FOLDER` does what `wasm-bindgen --target web` does.
//!
//! That tool must have exactly the version of the `wasm-bindgen` crate, and here one lock file holds both.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (module, folder) = arguments.next().zip(arguments.next()).ok_or("give a module and a folder")?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("spacec").web(true)?.typescript(true).remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
