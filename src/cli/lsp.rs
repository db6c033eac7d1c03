//! `spacec lsp`.

use super::language::language;
use super::output::Exit;
use crate::diagnostic::Diagnostic;
use crate::lsp::{self, Ending};
use crate::model::Refusal;

/// Serve an editor, by the Language Server Protocol on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Example, in Neovim:\n  vim.lsp.config('spacec', { cmd = { 'spacec', 'lsp' }, filetypes = { 'space' } })"
)]
pub struct Lsp {
    /// Many clients pass this; it is the only way there is
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

impl Lsp {
    pub fn execute(&self) -> Result<Exit, Refusal> {
        let ending = lsp::serve(language()).map_err(|failure| {
            Diagnostic::error("editor-protocol", format!("the talk with the editor broke off: {failure}"))
                .help("`spacec lsp` is for an editor to start; `spacec check` checks a file")
        })?;
        Ok(if let Ending::Orderly = ending { Exit::Answered } else { Exit::Refuted })
    }
}
