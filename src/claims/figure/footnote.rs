//! The marks that refer to a footnote: `[1]`, `*`, `†`, `²`, `¹⁾`.

const SIGNS: &str = "*†‡§¶⁽⁾ᵃᵇᶜᵈᵉ";
pub(super) const RAISED_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// The signs of a product. After one, raised digits are a power of ten and no mark.
pub(super) const TIMES: [char; 7] = ['×', 'x', 'х', '*', '·', '⋅', '∙'];
/// `[note 12]` and `[citation needed]` fit.
const LONGEST_BRACKET: usize = 24;

fn is_raised(c: char) -> bool {
    !c.is_ascii() && RAISED_DIGITS.contains(c)
}

/// The text without the marks at its end. A power, as in `10⁻⁶`, stays.
pub fn without_footnote_marks(text: &str) -> &str {
    let mut text = text.trim();
    while let Some(shorter) = without_last_mark(text).map(str::trim_end).filter(|shorter| !shorter.is_empty()) {
        text = shorter;
    }
    text
}

fn without_last_mark(text: &str) -> Option<&str> {
    if text.ends_with(']') {
        let (before, mark) = text.rsplit_once('[')?;
        // `[4.75%]`, `[1 in 21]` and `[5108]` are figures.
        let numbers = mark.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect::<Vec<_>>();
        let is_figure = numbers.len() > 1 || numbers.iter().any(|digits| digits.len() > 2 || mark.contains('%'));
        return (mark.chars().count() <= LONGEST_BRACKET && !is_figure).then_some(before);
    }
    if text.ends_with(is_raised) {
        let before = text.trim_end_matches(is_raised);
        let times_ten = before.strip_suffix("10").is_some_and(|rest| rest.trim_end().ends_with(TIMES));
        let is_power = times_ten || before.ends_with(['⁻', '⁺', '-', '−']);
        return (!is_power).then_some(before);
    }
    text.strip_suffix(|c| SIGNS.contains(c))
}

/// Whether a line is the text of a footnote.
pub fn starts_with_footnote_mark(line: &str) -> bool {
    let is_bracket = line.starts_with('[') && line.split_once(']').is_some_and(|(_, rest)| rest.starts_with(' '));
    is_bracket || line.starts_with(|c| SIGNS.contains(c) || is_raised(c) || c == '^')
}
