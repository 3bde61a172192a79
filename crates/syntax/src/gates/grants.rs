//! What an agent's settings let it do without asking.

use super::document::parse;

/// Where Claude Code and Cursor keep the list, and where Gemini CLI does.
const LISTS: &[&str] = &["permissions.allow", "tools.allowed"];
const READING_TOOLS: &[&str] =
    &["Read", "Glob", "Grep", "LS", "WebSearch", "read_file", "read_many_files", "glob", "list_directory"];
const READING_COMMANDS: &[&str] =
    &["cat", "echo", "grep", "head", "ls", "rg", "tail", "wc", "git diff", "git log", "git show", "git status"];
/// Its entries are prefixes even with no star.
const PREFIXED_TOOL: &str = "run_shell_command";

/// One entry of an allow list, such as `Bash(git push:*)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grant {
    pub line: u32,
    pub entry: String,
    pub tool: String,
    /// What stands in its parentheses, up to the first star.
    pub prefix: String,
    /// It allows more than one exact use: by a star, or by naming a whole tool.
    pub is_wildcard: bool,
}

impl Grant {
    fn new(line: u32, entry: &str) -> Self {
        let (tool, argument) =
            entry.split_once('(').map_or((entry, ""), |(tool, rest)| (tool, rest.trim_end_matches(')')));
        // `mcp__server__tool` is one exact tool, and `mcp__server` all of them.
        let is_whole_tool = argument.is_empty() && tool.matches("__").count() < 2;
        Self {
            line,
            entry: entry.to_owned(),
            tool: tool.to_owned(),
            prefix: argument.split('*').next().unwrap_or_default().trim_end_matches([' ', ':']).to_owned(),
            is_wildcard: is_whole_tool || entry.contains('*') || tool == PREFIXED_TOOL,
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.is_wildcard && self.tool == other.tool && other.prefix.starts_with(&self.prefix)
    }

    pub fn only_reads(&self) -> bool {
        READING_TOOLS.contains(&&*self.tool) || READING_COMMANDS.contains(&&*self.prefix)
    }
}

/// None for a text that is not a whole settings file.
pub fn grants(path: &str, text: &str) -> Vec<Grant> {
    let Ok(root) = parse(path, text) else { return Vec::new() };
    LISTS.iter().flat_map(|keys| root.at(keys).texts()).map(|(line, entry)| Grant::new(line, entry)).collect()
}
