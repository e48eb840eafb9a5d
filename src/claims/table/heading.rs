//! What the words of a header say of its column, in English, Russian and German.

use crate::base::number::{Number, is_digits};

/// In order of precedence: `Probability (1 in)` is `OneIn`, and `Cumulative %` is `Cumulative`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Cumulative,
    Notes,
    Formulas,
    /// How many hands of different worth a row has.
    Distinct,
    /// A result that a frequency table does not have, such as a variance.
    Unrelated,
    Return,
    Pays,
    OneIn,
    /// So many in a hundred, or in another round number.
    Percent,
    Odds,
    Probability,
    /// Counts or probabilities, as the cells show.
    Frequency,
    Count,
}

/// A phrase that ends in `*` stands for every word that starts so.
const PHRASES: [(Kind, &str); 13] = [
    (
        Kind::Cumulative,
        "cumul*, cum, cdf, accumul*, running, at least, at most, or more, or better, or higher, or greater, or less, \
         or fewer, or lower, or worse, more than, less than, fewer than, ≥, ≤, <, >, накопл*, нарастающ*, кумулятивн*, \
         суммарн*, интегральн*, не менее, не более, и более, и выше, kumul*, kum, aufsummiert*, summenh*, mindestens, \
         höchstens, oder mehr, oder besser, oder weniger, mehr als, weniger als, более, менее, больше, меньше",
    ),
    (
        Kind::Notes,
        "note, notes, comment*, remark*, example*, description*, definition*, source*, method, примечан*, \
         комментар*, пример, примеры, описан*, источник*, anmerkung*, bemerkung*, beispiel*, hinweis*, notiz*, \
         beschreibung*, kommentar*, quelle*",
    ),
    (
        Kind::Formulas,
        "formula*, expression*, calculation*, derivation*, формул*, расчет*, расчёт*, выражени*, formel*, \
         berechnung*, rechenweg*",
    ),
    (Kind::Distinct, "distinct, unique, classes, различн*, уникальн*, unterschiedlich*"),
    (Kind::Unrelated, "variance, error, deviation, difference, ci, погрешност*, abweichung*, edge, win rate, x 2 p"),
    (
        Kind::Return,
        "return*, ev, expected value, expectation, contribution*, x p x, k p k, k p x, возврат*, вклад, erwartungswert",
    ),
    (Kind::Pays, "pay, pays, payout*, payoff*, paytable*, prize*, выплат*, auszahlung*, gewinn"),
    (Kind::OneIn, "1 in, one in, 1 out of, once in, once every, 1 из, один из, раз из, 1 von, 1 aus, eins von"),
    (
        Kind::Percent,
        "%, ‰, percent*, per cent, pct, per mille, per 1*, процент*, проц, промилле, на 1*, prozent*, promille, pro 1*",
    ),
    (Kind::Odds, "odds, against, to 1, to one, шансы, против, к 1, 1 к, quote, chancen, zu 1, 1 zu"),
    (
        Kind::Probability,
        "probab*, prob, p, pr, chance*, likelihood, share, proportion, fraction, decimal, вероятност*, шанс, доля, \
         wahrscheinlichk*, anteil",
    ),
    (Kind::Frequency, "frequenc*, freq, occurrence*, частот*, häufigk*"),
    (
        Kind::Count,
        "combinations, combos, count, counts, number, num, nbr, no of, # of, ways, hands, deals, cases, possibilities, \
         количество, кол во, число, комбинаци*, вариант*, способов, сочетани*, anzahl, kombinationen, \
         möglichkeiten, fälle",
    ),
];

/// Words that do not make a column another quantity.
const FILLERS: &str = "#, 000, approx*, exact*, absolute, relative, total, possible, of, the, a, an, in, as, x, n, k, hand, \
                       being, dealt, occurring, точн*, примерн*, приблизит*, всего, рук, раздач, раскладов, \
                       выпадения, в, der, des, ca, genau*, exakt*, blätter, hände";
/// Headers of a column that only numbers the rows.
const ORDINALS: [&str; 8] = ["#", "no", "№", "nr", "№ п/п", "rank", "rang", "место"];

#[derive(Clone, Copy, Debug)]
pub struct Heading {
    pub kind: Option<Kind>,
    /// The kind of its figures, also where `kind` says more: `Percent` for `At least one (%)`.
    pub unit: Option<Kind>,
    /// Whether it names its kind and nothing else, as `Number of hands` does and `Number of aces` does not.
    pub is_plain: bool,
}

impl Kind {
    /// What a column of this kind holds, if that is nothing that we compute.
    pub fn other_content(self) -> Option<&'static str> {
        match self {
            Kind::Notes => Some("notes"),
            Kind::Formulas => Some("formulas"),
            Kind::Distinct => Some("distinct hands"),
            _ => None,
        }
    }

    /// Whether it says how a row's own figure is written.
    fn is_unit(self) -> bool {
        self >= Kind::OneIn
    }
}

impl Heading {
    pub fn read(header: &str) -> Heading {
        // A wide grid has a great many headers that are only numbers.
        if is_digits(header) {
            return Heading { kind: None, unit: None, is_plain: false };
        }
        let words = words(header);
        let mut is_known = vec![false; words.len()];
        let mut kinds = Vec::new();
        for (candidate, phrases) in PHRASES {
            if mark_phrases(phrases, &words, &mut is_known) {
                kinds.push(candidate);
            }
        }
        mark_phrases(FILLERS, &words, &mut is_known);
        let kind = kinds.first().copied();
        let unit = kinds.into_iter().find(|kind| kind.is_unit());
        Heading { kind, unit, is_plain: kind.is_some() && !is_known.contains(&false) }
    }

    /// Whether it names something else than a row's own figure, and so is unlikely to head a key.
    pub fn names_other_figures(self) -> bool {
        self.kind.is_some_and(|kind| !kind.is_unit())
    }
}

/// Whether a header says that its figures are rounded, as `Approx. odds` does.
pub fn is_approximate(header: &str) -> bool {
    has_phrase("approx*, about, rounded, примерн*, приблизит*, ca, etwa, ungefähr", &words(header))
}

/// How many make the whole in a column of `Kind::Percent`: 1,000 under `‰`, and 10,000 under `per 10,000 hands`.
pub fn whole_of_share(header: &str) -> Number {
    let words = words(header);
    if words.iter().any(|word| ["‰", "mille", "promille", "промилле"].contains(&word.as_str())) {
        return 1000.into();
    }
    let Some(per) = words.iter().position(|word| ["per", "pro", "на"].contains(&word.as_str())) else {
        return 100.into();
    };
    let mut number = String::new();
    for word in &words[per + 1..] {
        match word.as_str() {
            "thousand" | "тыс" => number.push_str("000"),
            "million" | "млн" | "mio" => number.push_str("000000"),
            digits if is_digits(digits) => number.push_str(digits),
            _ => break,
        }
    }
    Number::parse(&number).filter(|whole| !whole.is_zero()).unwrap_or_else(|| 100.into())
}

/// The sign that the header of a key column puts before each of its numbers, as `Aces (at least)` does.
pub fn bound_sign(header: &str) -> Option<char> {
    const BOUNDS: [(char, &str); 4] = [
        (
            '≥',
            "at least, or more, or better, or higher, no less than, no fewer than, ≥, не менее, не меньше, и более, mindestens, oder mehr",
        ),
        ('≤', "at most, or fewer, or less, no more than, ≤, не более, не больше, и менее, höchstens, oder weniger"),
        ('>', "more than, >, более, больше, mehr als"),
        ('<', "less than, fewer than, <, менее, меньше, weniger als"),
    ];
    let words = words(header);
    BOUNDS.into_iter().find(|(_, phrases)| has_phrase(phrases, &words)).map(|(sign, _)| sign)
}

pub fn is_ordinal(header: &str) -> bool {
    ORDINALS.contains(&header.to_lowercase().trim_end_matches('.'))
}

/// Whether a header has all the words of a key's name, as `Aces in hand` has for `aces` or `ace`.
pub fn mentions(header: &str, name: &str) -> bool {
    let (header, name) = (words(header), words(name));
    let is_there = |word: &String| header.iter().any(|own| own.trim_end_matches('s') == word.trim_end_matches('s'));
    name.iter().any(|word| word.chars().count() > 1) && name.iter().all(is_there)
}

/// In lower case. The signs that have a meaning are words too.
fn words(header: &str) -> Vec<String> {
    let mut spaced = String::new();
    let text = crate::claims::figure::without_footnote_marks(header).replace(">=", "≥").replace("<=", "≤");
    for c in text.chars().flat_map(char::to_lowercase) {
        match c {
            '%' | '‰' | '#' | '≥' | '≤' | '<' | '>' => spaced.extend([' ', c, ' ']),
            _ if c.is_alphanumeric() => spaced.push(c),
            // A soft hyphen, which pages put in long words.
            '\u{ad}' => {}
            _ => spaced.push(' '),
        }
    }
    // A unit in square brackets is no footnote.
    if header.ends_with("[%]") {
        spaced.push_str(" %");
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn has_phrase(phrases: &str, words: &[String]) -> bool {
    mark_phrases(phrases, words, &mut vec![false; words.len()])
}

/// Marks the words that belong to any of `phrases`, and says whether there were any.
fn mark_phrases(phrases: &str, words: &[String], is_known: &mut [bool]) -> bool {
    let matches = |pattern: &str, word: &str| match pattern.strip_suffix('*') {
        Some(stem) => word.starts_with(stem),
        None => word == pattern,
    };
    let mut found = false;
    for phrase in phrases.split(',').map(str::trim_ascii_start) {
        if !words.iter().any(|word| word.as_bytes()[0] == phrase.as_bytes()[0]) {
            continue;
        }
        let length = phrase.split(' ').count();
        for (start, window) in words.windows(length).enumerate() {
            if phrase.split(' ').zip(window).all(|(pattern, word)| matches(pattern, word)) {
                is_known[start..start + length].fill(true);
                found = true;
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_gives_the_kind_of_its_column() {
        let headers = [
            (Kind::Count, &["Combinations", "No. of hands", "# of ways", "Количество", "Anzahl der Blätter"][..]),
            (Kind::Percent, &["%", "Probability (%)", "Probability [%]", "Вероятность, %", "Prozent", "Per cent"]),
            (Kind::Probability, &["Approx. Probability[2]", "P(X = k)", "Wahrschein\u{ad}lichkeit", "Шанс"]),
            (Kind::OneIn, &["1 in", "Odds (1 in)", "one_in", "1 из"]),
            (Kind::Odds, &["Odds against", "Шансы", "Odds (to 1)"]),
            (Kind::Cumulative, &["Cumulative probability", "P(X ≥ k)", "Cum. %", "Накопленная вероятность"]),
            (Kind::Formulas, &["Mathematical expression of absolute frequency"]),
            (Kind::Return, &["Return", "Contribution to return", "x·P(x)"]),
            (Kind::Pays, &["Pays", "Payout (to 1)"]),
            (Kind::Unrelated, &["Variance", "House edge"]),
        ];
        for (kind, headers) in headers {
            for header in headers {
                assert_eq!(Heading::read(header).kind, Some(kind), "{header}");
            }
        }
        assert_eq!(Heading::read("Hand").kind, None);
        assert!(Heading::read("Number of hands").is_plain);
        assert!(!Heading::read("Number of aces").is_plain);
    }
}
