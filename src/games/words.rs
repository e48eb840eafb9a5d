//! The words that players use for strains, seats, systems of scoring and a defender's calls.

/// Each name of ours, with the other words for it.
const WORDS: [(&str, &[&str]); 23] = [
    ("spades", &["♠", "♤", "пики", "пика", "пик", "spade", "pik"]),
    ("clubs", &["♣", "♧", "трефы", "трефа", "треф", "тр", "крести", "club", "kreuz"]),
    ("diamonds", &["♦", "♢", "бубны", "бубна", "бубен", "буби", "бубей", "буб", "diamond", "karo"]),
    ("hearts", &["♥", "♡", "червы", "черви", "черва", "червей", "черв", "heart", "herz"]),
    ("no_trump", &["nt", "бк", "б/к", "без_козыря", "без_козырей", "бескозырка", "no_trumps", "notrump"]),
    ("misere", &["misère", "мизер"]),
    ("declarer", &["разыгрывающий", "играющий", "игрок"]),
    ("left", &["левый", "слева"]),
    ("right", &["правый", "справа"]),
    ("first", &["1", "первая", "первый", "первая_рука"]),
    ("second", &["2", "вторая", "второй", "вторая_рука"]),
    ("third", &["3", "третья", "третий", "третья_рука"]),
    ("north", &["север"]),
    ("east", &["восток"]),
    ("south", &["юг"]),
    ("west", &["запад"]),
    ("sochi", &["сочи", "сочинка"]),
    ("leningrad", &["ленинград", "ленинградка", "питер"]),
    ("rostov", &["ростов"]),
    ("sochi_undivided", &["неделимая_гора"]),
    ("whist", &["вист"]),
    ("pass", &["пас"]),
    ("half", &["полвиста", "пол_виста"]),
];

/// The other words for one of our names.
pub fn words_for(name: &str) -> Vec<String> {
    let words = WORDS.iter().filter(|(own, _)| *own == name).flat_map(|(_, words)| *words);
    words.map(|&word| word.to_owned()).collect()
}

/// Our name for a word, in any letter case. A word that is not known comes back as it is.
pub fn name_for(word: &str) -> &str {
    let folded = word.trim().to_lowercase().replace([' ', '-', '\u{a0}'], "_").replace('\u{fe0f}', "");
    let means = |(name, words): &&(&str, &[&str])| *name == folded || words.contains(&folded.as_str());
    WORDS.iter().find(means).map_or(word, |(name, _)| name)
}
