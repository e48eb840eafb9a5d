//! `dealodds completions`

use clap::{Args, Command};
use clap_complete::Shell;

use super::console::Console;
use crate::base::error::Result;

const EXAMPLES: &str = "\
Examples:
  dealodds completions bash > ~/.local/share/bash-completion/completions/dealodds
  dealodds completions zsh > ~/.zfunc/_dealodds
  dealodds completions fish > ~/.config/fish/completions/dealodds.fish";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub fn execute(self, console: &mut Console, mut program: Command) -> Result<()> {
        // The generator panics if it cannot write, so it writes to memory.
        let (name, mut script) = (program.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut program, name, &mut script);
        console.print(|out| out.write_all(&script));
        Ok(())
    }
}
