//! The start of the commands that are printed to be pasted.

/// What to type in a shell to start the program that has a probe.
#[derive(Clone, Debug, Default)]
pub(crate) struct Launcher {
    /// With its own options.
    pub program: String,
    /// Those that follow the subcommand, each after a space.
    pub options: String,
}

impl Launcher {
    pub fn of(&self, subcommand: &str) -> String {
        format!("{} {subcommand}{}", self.program, self.options)
    }
}
