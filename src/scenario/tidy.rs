//! Mends what pasting and local habits do to a scenario, where that has only one reading and is no valid TOML as it is.

use itertools::Itertools;
use toml_parser::lexer::TokenKind;

use crate::base::number::is_digits;

/// Outside strings and comments: Markdown fences become comments, no-break spaces plain ones and `−` a hyphen, and a
/// number after `=` loses the spaces between its thousands and its decimal comma. Lines keep their numbers.
pub fn tidied(text: &str) -> String {
    let text = without_fence(text);
    let (mut tidy, mut value, mut depth) = (String::new(), None::<String>, 0usize);
    for token in toml_parser::Source::new(&text).lex() {
        let (kind, written) = (token.kind(), &text[token.span().start()..token.span().end()]);
        let written = match kind {
            TokenKind::Atom => written.replace(char::is_whitespace, " ").replace('−', "-"),
            _ => written.to_owned(),
        };
        // Inside brackets a comma ends a value.
        let goes_on = matches!(kind, TokenKind::Atom | TokenKind::Dot | TokenKind::Whitespace)
            || (kind == TokenKind::Comma && depth == 0);
        match &mut value {
            Some(value) if goes_on => *value += &written,
            _ => {
                tidy.extend(value.take().map(plain_number).into_iter().chain([written]));
                value = (kind == TokenKind::Equals).then(String::new);
            }
        }
        match kind {
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => depth += 1,
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    tidy + &value.map(plain_number).unwrap_or_default()
}

/// Only a fence around the whole text, as one inside may be part of a string.
fn without_fence(text: &str) -> String {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("\n```"));
    fenced.map_or_else(
        || text.to_owned(),
        |inside| format!("{}# ```{inside}\n", &text[..text.len() - text.trim_start().len()]),
    )
}

/// `1 000 000` and `0,25` as TOML writes them. `1,000` could be either, so it stays and is refused.
fn plain_number(value: String) -> String {
    let number = value.trim();
    let (whole, decimals) = number.split_once([',', '.']).unwrap_or((number, "0"));
    let groups = whole.trim_start_matches('-').split(' ').collect_vec();
    let is_grouped = groups.len() == 1 || (groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3));
    let is_doubtful =
        number.contains(',') && decimals.len() == 3 && groups.len() == 1 && groups[0].len() <= 3 && groups[0] != "0";
    if is_grouped && !is_doubtful && groups.into_iter().chain([decimals]).all(is_digits) {
        value.replacen(number, &number.replace(' ', "_").replace(',', "."), 1)
    } else {
        value
    }
}

#[cfg(test)]
mod tests {
    use super::tidied;

    #[test]
    fn what_has_one_reading_is_mended() {
        let cases = [
            ("a\u{a0}= 1 000\u{202f}000 # 1 000\n", "a = 1_000_000 # 1 000\n"),
            ("a = −0,25\nb = 1 234,567\nc = 0,125", "a = -0.25\nb = 1_234.567\nc = 0.125"),
            ("a = { from = −1, to = 10 000 }\n\u{a0}\u{a0}b = [−1,2]", "a = { from = -1, to = 10_000 }\n  b = [-1,2]"),
            ("\n```toml\na = 1\n```\n", "\n# ```toml\na = 1\n"),
        ];
        for (pasted, plain) in cases {
            assert_eq!(tidied(pasted), plain);
        }
    }

    #[test]
    fn text_and_what_is_doubtful_stay_as_they_are() {
        let texts = [
            "a = '−1\u{a0}000' # −1\u{a0}\nb = '''\n```\nc = 1 000'''",
            "a = 1,000\nb = 1,2,3\nc = 12 34\nd = [100 200]\ne = { f = 0,5 }\ng = 1979-05-27 07:32:00",
        ];
        for text in texts {
            assert_eq!(tidied(text), text);
        }
    }
}
