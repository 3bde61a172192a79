//! Shell completions and the man page, both made from the commands' own definitions.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::args::Cli;

const CLOSING_SECTIONS: &str = r".SH ENVIRONMENT
.TP
.B TRUST_ISSUES
The hook's mode: advisory, strict, feedback or off. It wins over the configuration.
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
.TP
.B .trust\-issues.toml
The configuration, at the repository's root. It is read as committed at the base of the change.
.SH EXIT STATUS
An audit exits 0 with no finding, 1 with findings and 2 on an error. The hook always exits 0.
";

pub(crate) fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// One page for all the commands.
pub(crate) fn man_page() -> std::io::Result<String> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let (top, mut page) = (Man::new(cli.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).into_owned() + ".SH COMMANDS\n";
    for command in cli.get_subcommands() {
        let (man, mut part) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut part)?;
        man.render_description_section(&mut part)?;
        man.render_options_section(&mut part)?;
        page += &format!(".SS {}\n", command.get_name());
        let part = String::from_utf8_lossy(&part);
        page.extend(part.lines().flat_map(|line| [if line.starts_with(".SH") { ".PP" } else { line }, "\n"]));
    }
    Ok(page + CLOSING_SECTIONS)
}
