//! The words for groups of rows, in English, Russian and German. `#` stands for a key.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::rows::Rows;
use crate::claims::table::cells::split_brackets;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Exactly,
    Zero,
    AtLeast,
    Above,
    AtMost,
    Below,
    FromTo,
    Each,
}

const GROUPS: [(Group, &str); 8] = [
    (Group::Exactly, "# | exactly # | only # | ровно # | genau #"),
    (Group::Zero, "no | none | nil | нет | без | ни одного | ни одной | kein | keine | keiner | ohne"),
    (
        Group::AtLeast,
        "# + | ≥ # | # or more | # or greater | # or higher | # or better | # or above | # or over | # or longer | \
         # and up | # and over | # and above | # and more | # plus | at least # | min # | не менее # | не меньше # | \
         хотя бы # | от # | # и более | # и больше | # и выше | # и старше | # или более | # или больше | \
         # или лучше | mindestens # | mind # | ab # | # oder mehr | # und mehr | # oder besser",
    ),
    (
        Group::Above,
        "> # | more than # | better than # | over # | above # | более # | больше # | свыше # | mehr als # | über #",
    ),
    (
        Group::AtMost,
        "≤ # | # or fewer | # or less | # or lower | # or worse | # or under | # or below | # or shorter | \
         # and under | # and below | at most # | up to # | max # | no more than # | не более # | не больше # | до # | \
         # и менее | # и меньше | # и ниже | # или менее | # или меньше | höchstens # | bis # | bis zu # | \
         # oder weniger | # und weniger",
    ),
    (
        Group::Below,
        "< # | less than # | fewer than # | worse than # | under # | below # | менее # | меньше # | weniger als # | unter #",
    ),
    (Group::FromTo, "# - # | # to # | # through # | from # to # | between # and # | от # до # | # bis # | von # bis #"),
    (Group::Each, "# or # | # and # | # , # | # , # , # | # , # or # | # или # | # и # | # oder # | # und #"),
];

const TOTALS: &str = "total | totals | grand total | subtotal | sum | all | all hands | total hands | any | overall | σ | ∑ | \
                      итого | итог | всего | сумма | все | summe | gesamt | insgesamt | zusammen | alle";
const RESTS: &str = "other | others | all other | all others | rest | the rest | everything else | none of the above | \
                     all other hands | other hands | loser | losers | loss | losing hands | no win | \
                     остальные | остальное | прочие | прочее | другие | sonstige | andere | übrige";
const EXCLUSIONS: [&str; 14] = [
    "not",
    "no",
    "non",
    "excl",
    "excluding",
    "except",
    "without",
    "but",
    "без",
    "кроме",
    "не",
    "исключая",
    "ohne",
    "kein",
];
const INCLUSIONS: [&str; 8] = ["incl", "including", "includes", "with", "включая", "inkl", "mit", "einschließlich"];

/// Words that may follow that for a total, as in `Total number of hands`.
const AFTER_TOTAL: &str = "number of all possible hands deals combinations cases ways рук раздач комбинаций \
                           вариантов blätter hände kombinationen";
/// The weakest label goes by these words, but in a pay table so does all that wins nothing.
const NOTHINGS: [&str; 6] = ["nothing", "bust", "nohand", "ничего", "неткомбинации", "nichts"];

/// A label with no regard to letter case or to what stands between its words. Numbers stay apart.
pub fn spelling(text: &str) -> String {
    let mut spelt = String::new();
    let mut is_after_gap = false;
    for c in text.trim().chars().flat_map(char::to_lowercase) {
        let is_gap = c.is_whitespace() || "_-‐‑–—−.,:'’\"«»„“”\u{ad}\u{fe0e}\u{fe0f}".contains(c);
        if is_gap {
            is_after_gap = true;
            continue;
        }
        let parts_numbers = spelt.is_empty() || spelt.ends_with(|last: char| last.is_ascii_digit());
        if is_after_gap && c.is_ascii_digit() && parts_numbers {
            spelt.push('-');
        }
        spelt.push(if matches!(c, 'ё' | 'э') { 'е' } else { c });
        is_after_gap = false;
    }
    spelt
}

/// Each phrase, with what it means.
pub fn groups() -> impl Iterator<Item = (Group, &'static str)> {
    static PHRASES: LazyLock<Vec<(Group, &str)>> = LazyLock::new(|| {
        let mut all = Vec::new();
        for (group, phrases) in GROUPS {
            all.extend(phrases.split(" | ").map(|phrase| (group, phrase)));
        }
        all
    });
    PHRASES.iter().copied()
}

/// The groups that are open at one end, each with the words before its key and those after it.
pub fn open_groups() -> impl Iterator<Item = (Group, &'static str, &'static str)> {
    static PHRASES: LazyLock<Vec<(Group, &str, &str)>> = LazyLock::new(|| {
        let mut open = Vec::new();
        for (group, phrase) in groups() {
            let is_open = matches!(group, Group::AtLeast | Group::Above | Group::AtMost | Group::Below);
            if is_open && let Some((before, after)) = phrase.split_once('#') {
                open.push((group, before.trim(), after.trim()));
            }
        }
        open
    });
    PHRASES.iter().copied()
}

pub fn is_word_of_a_group(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| groups().flat_map(|(_, phrase)| phrase.split(' ')).collect());
    WORDS.contains(word)
}

pub fn total_or_rest(text: &str) -> Option<Rows> {
    static SPELT_TOTALS: LazyLock<FxHashSet<String>> = LazyLock::new(|| TOTALS.split(" | ").map(spelling).collect());
    static SPELT_RESTS: LazyLock<FxHashSet<String>> = LazyLock::new(|| RESTS.split(" | ").map(spelling).collect());
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let spelt = spelling(text);
    if SPELT_RESTS.contains(&spelt) {
        return Some(Rows::Rest);
    }
    let (first, others) = text.split_once(' ').unwrap_or((text, ""));
    let adds_nothing = |word: &str| AFTER_TOTAL.split(' ').any(|own| own == spelling(word));
    let starts_with_total = SPELT_TOTALS.contains(&spelling(first)) && others.split_whitespace().all(adds_nothing);
    (SPELT_TOTALS.contains(&spelt) || starts_with_total).then_some(Rows::All)
}

pub fn is_nothing(text: &str) -> bool {
    NOTHINGS.contains(&spelling(text).as_str())
}

/// The key in a textbook's `P(X = 2)` or `X ≥ 2`.
pub fn after_variable(text: &str) -> Option<&str> {
    let event = text.strip_prefix("P(").and_then(|rest| rest.strip_suffix(')'));
    let rest = event.unwrap_or(text).strip_prefix(['X', 'x', 'k']).map(str::trim_start);
    match rest.filter(|rest| rest.starts_with(['=', '<', '>', '≤', '≥'])) {
        Some(rest) => Some(rest.trim_start_matches(['=', ' '])),
        None => event,
    }
}

/// A key and the remark after it, as in `Flush (not royal)` or `Flush, excluding royals`.
pub fn split_remark(text: &str) -> Option<(&str, &str)> {
    if let Some(parts) = split_brackets(text) {
        return Some(parts);
    }
    let mut starts = text.match_indices(' ').map(|(at, _)| at + 1);
    let start = starts.find(|&at| is_exclusion(&text[at..]) || included(&text[at..]).is_some())?;
    Some((text[..start].trim_end_matches([' ', ',']), &text[start..]))
}

fn first_word(remark: &str) -> (String, &str) {
    let (word, rest) = remark.split_once([' ', '-']).unwrap_or((remark, ""));
    (word.trim_end_matches('.').to_lowercase(), rest)
}

/// Whether a remark leaves something out, as `not royal` does.
pub fn is_exclusion(remark: &str) -> bool {
    EXCLUSIONS.contains(&first_word(remark).0.as_str())
}

/// What a remark such as `including royal flush` adds.
pub fn included(remark: &str) -> Option<&str> {
    let (word, rest) = first_word(remark);
    INCLUSIONS.contains(&word.as_str()).then_some(rest)
}
