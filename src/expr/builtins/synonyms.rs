//! The everyday words for each function. They are not names, but the message for an unknown function leads on from them.

use crate::base::suggest::did_you_mean;

/// Each function, with the words that can only mean it.
const FUNCTIONS: [(&str, &str); 34] = [
    ("P", "prob, probability, pr, chance"),
    ("E", "ev, expect, expected, expectation, expected_value"),
    ("sd", "std, stdev, stddev, standard_deviation, sigma"),
    ("var", "variance"),
    ("log", "ln, logarithm"),
    ("factorial", "fact"),
    ("after", "tail, skip, drop"),
    ("stack", "concat, append"),
    ("deals", "ways, number_of_deals"),
    ("ceil", "ceiling"),
    ("abs", "absolute"),
    ("sqrt", "root, square_root"),
    ("choose", "binomial, binom, comb, combin, ncr, nchoosek"),
    ("lookup", "switch"),
    ("min", "minimum, least, smallest"),
    ("max", "maximum, greatest, largest"),
    ("sum", "total"),
    ("any", "some, exists"),
    ("all", "every, forall"),
    ("count", "countif"),
    ("cards", "named"),
    ("names", "card_names"),
    ("len", "length, size, number_of, num, cardinality"),
    ("has", "has_any, contains_any"),
    ("has_all", "contains_all"),
    ("subsets", "powerset"),
    ("shape", "pattern"),
    ("lengths", "suit_lengths"),
    ("bridge_tricks", "double_dummy, dds, dd_tricks"),
    ("losers", "ltc, losing_tricks"),
    ("hcp", "high_card_points"),
    ("top", "head, take"),
    ("category", "hand_type, hand_category, poker_hand"),
    ("share", "pot_share"),
];

/// What has no function of its own, or may mean more than one thing, with how to write it.
const PHRASES: [(&str, &str); 15] = [
    (
        "write `has(hand, cards)` for at least one of them, or `has_all(hand, cards)` for all",
        "contains, includes, holds, have",
    ),
    ("tally a value with `by`; `shape(hand)` is a hand's suit lengths, longest first", "distribution"),
    (
        "write `names(cards)` for the different cards, or `count(r in ranks: has(hand, r))` for the number of ranks",
        "distinct, unique",
    ),
    ("write `quantile(x, 0.95)` for the 95th percentile", "percentile"),
    (
        "`strength(cards)` ranks a poker hand, higher for better; the equity of one against another is `E(share(a, b))` of their strengths",
        "hand_strength, evaluate",
    ),
    ("write `ceil(x)`, which takes -1.5 to -1", "round_up"),
    ("write `floor(x)`, which takes -1.5 to -2", "round_down"),
    ("write `E(x)` for the mean over all deals, or `mean(list)` for that of a list", "average, avg"),
    ("write `choose(n, k)` for their number, or `subsets(cards, k)` for the list", "combinations"),
    ("write `quantile(x, 0.5)`", "median"),
    ("write `x^y`", "pow, power"),
    ("write `x % y`", "mod, modulo, remainder"),
    ("write `a + b`", "union"),
    ("write `a & b`", "intersect, intersection"),
    ("write `if condition then a else b`", "iif, ifelse"),
];

/// A slip in a shorter synonym is often another word: `mode` is no `mod`, and `last` no `least`.
const LETTERS_FOR_A_SLIP: usize = 6;

/// The synonyms that `written` may be a spelling of, each with its line of help.
pub fn candidates<'a>(written: &str) -> impl Iterator<Item = (&'a str, String)> {
    hints().filter(|(word, _)| word.len() >= LETTERS_FOR_A_SLIP || word.eq_ignore_ascii_case(written))
}

fn hints<'a>() -> impl Iterator<Item = (&'a str, String)> {
    let functions = FUNCTIONS.into_iter().map(|(name, words)| (did_you_mean(name), words));
    let phrases = PHRASES.into_iter().map(|(help, words)| (help.to_owned(), words));
    functions.chain(phrases).flat_map(|(help, words)| words.split(", ").map(move |word| (word, help.clone())))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::super::find;
    use super::*;

    #[test]
    fn each_synonym_is_no_function_and_leads_to_one_that_exists() {
        assert!(FUNCTIONS.iter().all(|(name, _)| find(name).is_some()));
        assert_eq!(hints().map(|(word, _)| word).filter(|word| find(word).is_some()).collect_vec(), [""; 0]);
        assert!(hints().map(|(word, _)| word).all_unique());
    }
}
