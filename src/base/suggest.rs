//! "Did you mean" for names, keys and labels.
//!
//! A wrong hint is worse than none, since people follow it. So a hint is given only for what a typo explains,
//! and only if one choice fits best.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How many choices a message lists before it stops.
const LISTED: usize = 16;
/// Comparing two texts takes the product of their lengths.
const MOST_LETTERS: usize = 200;
/// The fewest letters of a word in which one may be missing, extra or out of place.
const LETTERS_FOR_A_TYPO: usize = 3;
/// The same for a wrong letter. Short words differ by one on purpose, as `min` and `man` do.
const LETTERS_FOR_A_WRONG_ONE: usize = 4;
/// The same for any wrong letter, or two typos.
const LETTERS_FOR_TWO_TYPOS: usize = 8;
/// They leave a word's sense as it is: `exactly`.
const ENDINGS: [&str; 2] = ["es", "ly"];
const KEYBOARD_ROWS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const ALIKE_SOUNDS: [&str; 6] = ["aeiouy", "ck", "cs", "sz", "аеёиоуыэюя", "зс"];

/// The choice that `word` is a misspelling of, if just one fits best.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_meaning(word, choices.into_iter().map(|choice| (choice, choice)))
}

/// As [`nearest`], where several spellings may mean one thing. Each comes with its meaning.
pub fn nearest_meaning<T: PartialEq>(
    word: &str,
    spellings: impl IntoIterator<Item = (impl AsRef<str>, T)>,
) -> Option<T> {
    let word = Spelling::of(word);
    let fits = spellings.into_iter().filter_map(|(spelling, meaning)| {
        let typos = word.typos_from(&Spelling::of(spelling.as_ref()))?;
        Some((typos, meaning))
    });
    let best = fits.min_set_by_key(|&(typos, _)| typos);
    best.into_iter().map(|(_, meaning)| meaning).all_equal_value().ok()
}

/// A line of help: the nearest choice, or else the choices themselves.
pub fn suggestion<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    nearest(word, choices.iter().copied()).map_or_else(|| listing(&choices), did_you_mean)
}

pub fn did_you_mean(choice: &str) -> String {
    format!("did you mean `{choice}`?")
}

/// A line of help that names the choices, or the first of many.
pub fn listing(choices: &[&str]) -> String {
    let listed = choices.iter().take(LISTED).map(|choice| format!("`{choice}`")).join(", ");
    match choices.len() {
        0 => "none is defined".to_owned(),
        1..=LISTED => format!("the choices are {listed}"),
        _ => format!("the choices include {listed}"),
    }
}

/// The text as one argument of a command.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "_,=".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// The words of a text, in lower case and without accents.
pub fn plain_words(text: &str) -> Vec<String> {
    let plain = text.nfkd().filter(|&c| !is_combining_mark(c)).collect::<String>().to_lowercase();
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// A text without its letter case, accents, spaces and punctuation.
struct Spelling {
    letters: Vec<char>,
    /// Each run of digits.
    numbers: Vec<String>,
    /// The words of one letter, which tell names apart, as in `player_a` and `player_b`.
    initials: Vec<String>,
}

impl Spelling {
    fn of(text: &str) -> Spelling {
        let words = plain_words(text);
        let numbers = words.iter().flat_map(|word| word.split(|c: char| !c.is_numeric()));
        let is_initial = |word: &&String| word.chars().exactly_one().is_ok_and(char::is_alphabetic);
        Spelling {
            letters: words.concat().chars().filter(|c| !c.is_numeric()).collect(),
            numbers: numbers.filter(|number| !number.is_empty()).map(str::to_owned).collect(),
            initials: words.iter().filter(is_initial).cloned().collect(),
        }
    }

    /// How many typos make this of `meant`. `None` if it may as well be another word.
    fn typos_from(&self, meant: &Spelling) -> Option<usize> {
        if self.letters.is_empty() && meant.letters.is_empty() {
            // `4-4-1-4` for `4-4-4-1`.
            let has_same_numbers =
                !self.numbers.is_empty() && self.numbers.iter().counts() == meant.numbers.iter().counts();
            return has_same_numbers.then_some(usize::from(self.numbers != meant.numbers));
        }
        let both_have_initials = !self.initials.is_empty() && !meant.initials.is_empty();
        if self.numbers != meant.numbers || (both_have_initials && self.initials != meant.initials) {
            return None;
        }
        typos(&self.letters, &meant.letters)
    }
}

fn typos(written: &[char], meant: &[char]) -> Option<usize> {
    if written == meant {
        return Some(0);
    }
    let ending = written.strip_prefix(meant).filter(|_| meant.len() >= LETTERS_FOR_A_WRONG_ONE);
    if ending.is_some_and(|ending| ENDINGS.contains(&String::from_iter(ending).as_str())) {
        return Some(2);
    }
    let length = written.len();
    if !(LETTERS_FOR_A_TYPO..=MOST_LETTERS).contains(&length) || length.abs_diff(meant.len()) > 2 {
        return None;
    }
    // People seldom get a first letter wrong, and many words differ in nothing else: `land` and `hand`.
    let starts_alike = meant.first() == Some(&written[0]) || meant.starts_with(&[written[1], written[0]]);
    let typos = strsim::osa_distance(&String::from_iter(written), &String::from_iter(meant));
    let (extra, missing) = (surplus(written, meant), surplus(meant, written));
    let is_likely = match (typos, &extra[..], &missing[..]) {
        (1, &[wrong], &[right]) if length < LETTERS_FOR_TWO_TYPOS => {
            length >= LETTERS_FOR_A_WRONG_ONE && are_often_confused(wrong, right)
        }
        (1, ..) => true,
        // Two wrong letters make another word: `maximize` and `minimize`.
        (2, ..) => length >= LETTERS_FOR_TWO_TYPOS && extra.len() + missing.len() <= 2,
        _ => false,
    };
    (starts_alike && is_likely).then_some(typos)
}

/// The letters that `word` has more often than `other`.
fn surplus(word: &[char], other: &[char]) -> Vec<char> {
    let mut surplus = word.to_vec();
    for letter in other {
        if let Some(at) = surplus.iter().position(|own| own == letter) {
            surplus.swap_remove(at);
        }
    }
    surplus
}

fn are_often_confused(a: char, b: char) -> bool {
    let are_neighbours = |row: &&str| row.find(a).zip(row.find(b)).is_some_and(|(a, b)| a.abs_diff(b) == 1);
    let sound_alike = |letters: &&str| letters.contains(a) && letters.contains(b);
    KEYBOARD_ROWS.iter().any(are_neighbours) || ALIKE_SOUNDS.iter().any(sound_alike)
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

    #[test]
    fn a_typo_is_recognised() {
        let typos = [
            ("hnd", "hand"),
            ("ahnd", "hand"),
            ("pocker", "poker"),
            ("exakt", "exact"),
            ("exactly", "exact"),
            ("rabk", "rank"),
            ("Full House", "full_house"),
            ("three of kind", "three_of_a_kind"),
            ("stright_flsh", "straight_flush"),
            ("Deja Brew", "Déjà Brew"),
            ("стрет", "стрит"),
            ("4-4-1-4", "4-4-4-1"),
        ];
        for (written, meant) in typos {
            assert_eq!(nearest(written, typos.map(|(_, meant)| meant)), Some(meant), "{written}");
        }
    }

    #[test]
    fn another_word_gets_no_hint() {
        let others = [
            ("lenght", "weight"),
            ("height", "weight"),
            ("log", "low"),
            ("ln", "len"),
            ("sort", "sqrt"),
            ("land", "hand"),
            ("Carré", "pair"),
            ("maximize", "minimize"),
            ("unsuited", "suited"),
            ("five_of_a_kind", "four_of_a_kind"),
            ("4-4-1-4", "4-4-3-2"),
            ("5-3-3-3", "4-3-3-3"),
            ("player3", "player1"),
            ("Basic {R} Energy", "Basic {L} Energy"),
            ("?", "-"),
            ("abc", ""),
        ];
        for (written, other) in others {
            assert_eq!(nearest(written, [other]), None, "{written}");
        }
    }

    #[test]
    fn two_choices_that_fit_alike_give_no_hint_unless_they_mean_one_thing() {
        assert_eq!(nearest("shae", ["shape", "share"]), None);
        assert_eq!(nearest_meaning("shae", [("shape", 1), ("share", 1), ("size", 2)]), Some(1));
    }
}
