//! "Did you mean" for names, keys and labels.

use itertools::Itertools;

/// How many choices a message lists before it stops.
const LISTED: usize = 16;

/// The choice most like `word`, if any is close enough to have been meant.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = length.div_ceil(3).clamp(1, 4);
    choices
        .into_iter()
        .filter(|choice| choice.chars().count().abs_diff(length) <= allowed && length <= 200)
        .map(|choice| (strsim::osa_distance(&word, &choice.to_lowercase()), choice))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, choice)| choice)
}

/// A line of help: the nearest choice, or else the choices themselves.
pub fn suggestion<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    if let Some(choice) = nearest(word, choices.iter().copied()) {
        return format!("did you mean `{choice}`?");
    }
    let listed = choices.iter().take(LISTED).map(|choice| format!("`{choice}`")).join(", ");
    match choices.len() {
        0 => "none is defined".to_owned(),
        1..=LISTED => format!("the choices are {listed}"),
        _ => format!("the choices include {listed}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_a_close_word_and_lists_the_choices_otherwise() {
        assert_eq!(suggestion("flsuh", ["pair", "flush"]), "did you mean `flush`?");
        assert_eq!(suggestion("Hand", ["hand", "band"]), "did you mean `hand`?");
        assert_eq!(suggestion("x", ["a", "b"]), "the choices are `a`, `b`");
    }
}
