//! The comment that opens a scenario file, which says what the scenario is about.

use super::model::Scenario;

impl Scenario {
    /// The paragraphs of the opening comment. A line that is indented or is an item of a list keeps its line break.
    pub(crate) fn description(&self) -> Vec<String> {
        let lines = self.source.text.lines().map(str::trim).skip_while(|line| line.is_empty());
        let comments = lines.map_while(|line| if line.is_empty() { Some("") } else { line.strip_prefix('#') });

        let mut paragraphs = vec![String::new()];
        let mut follows_own_line = false;
        for comment in comments.filter(|comment| !is_about_the_file(comment)) {
            let words = comment.trim_start_matches('#').trim();
            let has_own_line = comment.starts_with("  ") || words.starts_with("- ");
            match paragraphs.last_mut() {
                Some(last) if !last.is_empty() && !words.is_empty() => {
                    last.push(if has_own_line || follows_own_line { '\n' } else { ' ' });
                    last.push_str(words);
                }
                _ => paragraphs.push(words.to_owned()),
            }
            follows_own_line = has_own_line;
        }
        paragraphs.retain(|paragraph| paragraph.contains(char::is_alphanumeric));
        paragraphs
    }
}

/// Whether a comment is only the file's name, or tells an editor of its schema.
fn is_about_the_file(comment: &str) -> bool {
    let is_file_name = comment.ends_with(".toml") && !comment.trim().contains(' ');
    is_file_name || comment.starts_with(":schema")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opening_comment_is_read_as_paragraphs() {
        let text = "\n#:schema ./s.json\n# war.toml\n# Aces are\n# high.\n#\n# Pays:\n#   a tie 10\n# - else 1\n\n\
                    title = 'War'\n# A remark on the table.\ntable = [{ name = 't', values = '1' }]";
        let description = Scenario::parse("war", text).unwrap().description();
        assert_eq!(description, ["Aces are high.", "Pays:\na tie 10\n- else 1"]);
    }
}
