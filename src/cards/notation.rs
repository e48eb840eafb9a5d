//! Cards as people write them, in Latin or Russian ranks.
//!
//! Three forms are read: ranks before their suit (`AhKh`, `10♠ A♠`), suit signs before their ranks (`♠Т7 ♣ТВ9`), and
//! bare groups in the deck's suit order (`A7.AJ9.T.AKJ8`). Other cards are known by the spelling of their names.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::card::{Card, Rank, Suit};
use crate::base::error::{BadInput, Result};
use crate::base::number::is_digits;

pub const JOKER: &str = "Jk";
const FORMS: &str = "write cards as `Ah Kh`, as `♠A7 ♣AJ9`, or as one group a suit, like `A7.AJ9.T.AKJ8`";

#[derive(Debug, thiserror::Error)]
pub enum NotationError {
    #[error("`{character}` in `{text}` is not a rank or a suit")]
    Stray { character: char, text: String },
    #[error("ambiguous ten in `{text}`: {reason}")]
    AmbiguousTen { text: String, reason: &'static str },
    #[error("a rank in `{0}` has no suit")]
    NoSuit(String),
    #[error("a suit in `{0}` has no rank")]
    NoRank(String),
    #[error("`{text}` names no suits, so it needs {suits} groups, one for each suit, but it has {groups}")]
    Groups { text: String, groups: usize, suits: usize },
    #[error("`{0}` is not a list of {1}")]
    NotAList(String, &'static str),
}

impl BadInput for NotationError {}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    Rank(Rank),
    /// An `x`.
    Small,
    Suit(Suit),
    Void,
    Space,
    Stop,
}

fn tokens(text: &str) -> Result<Vec<Token>> {
    tokens_with(text, &[])
}

/// `small` are the letters that stand for a small card.
fn tokens_with(text: &str, small: &[char]) -> Result<Vec<Token>> {
    let upper = text.to_uppercase();
    check_ten(text, &upper)?;
    let mut characters = text.chars().filter(|c| !matches!(c, '\u{fe0e}' | '\u{fe0f}')).peekable();
    let mut tokens = Vec::new();
    while let Some(character) = characters.next() {
        let stray = || NotationError::Stray { character, text: text.to_owned() }.error().help(FORMS);
        tokens.push(match character {
            _ if small.contains(&character) => Token::Small,
            '1' if characters.next_if_eq(&'0').is_some() => Token::Rank(Rank::TEN),
            _ => token_of(character).ok_or_else(stray)?,
        });
    }
    Ok(tokens)
}

/// Latin T is the ten and Cyrillic Т the ace. They look the same, so either among the other alphabet is a slip.
fn check_ten(text: &str, upper: &str) -> Result<()> {
    let (latin, cyrillic) = (upper.contains('T'), upper.contains('Т'));
    let reason = if latin && cyrillic {
        "it has both Latin T (a ten) and Cyrillic Т (an ace)"
    } else if latin && upper.contains(['Д', 'В']) {
        "Latin T is a ten, but beside Д or В it looks like the Russian ace"
    } else if latin && text.contains('х') {
        "Latin T is a ten, but beside a Russian х it looks like the Russian ace"
    } else if cyrillic && upper.contains(['Q', 'J']) {
        "Cyrillic Т is an ace, but beside Q or J it looks like a ten"
    } else if latin && upper.contains("10") && !upper.contains(['Q', 'J', 'A', 'S', 'H', 'D', 'C']) {
        "Latin T is a ten, but beside 10 it looks like the Russian ace"
    } else {
        return Ok(());
    };
    let error = NotationError::AmbiguousTen { text: text.to_owned(), reason }.error();
    Err(error.help("write the ten as `10` and the ace as `A`"))
}

/// Whether it may stand between two cards of a list.
pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ',' || character == ';'
}

/// What the spellings of one name have in common: not letter case, the style of quotes, dashes and slashes, spacing, or
/// the zeros before a number.
pub fn plain_spelling(name: &str) -> String {
    let plain = |character: char| match character {
        '‘' | '’' | '`' | '´' => '\'',
        '“' | '”' | '„' => '"',
        '‐' | '‑' | '–' | '—' | '−' => '-',
        other => other,
    };
    let name = name.chars().map(plain).nfkc().collect::<String>().to_lowercase();
    let halves = name.split('/').map(|half| half.split_whitespace().join(" "));
    let name = halves.filter(|half| !half.is_empty()).join("/");
    if is_digits(&name) { format!("0{}", name.trim_start_matches('0')) } else { name }
}

/// Text with its jokers taken out.
pub struct WithoutJokers {
    pub text: String,
    pub jokers: usize,
}

/// A joker is `Jk` or the word. Beside other cards with no space between, it is `Jk` in just that letter case.
pub fn take_out_jokers(text: &str) -> WithoutJokers {
    let mut rest = WithoutJokers { text: String::new(), jokers: 0 };
    for word in text.split_inclusive(is_separator) {
        if ["jk", "joker", "джокер", "🃏"].contains(&word.trim_end_matches(is_separator).to_lowercase().as_str())
        {
            rest.jokers += 1;
            continue;
        }
        for (at, piece) in word.split(JOKER).enumerate() {
            // `Jks` is the jack and the king of spades.
            let has_suit = piece.chars().next().is_some_and(|next| written_suits(&next.to_string()) == 1);
            match at {
                0 => {}
                _ if has_suit => rest.text += JOKER,
                _ => rest.jokers += 1,
            }
            rest.text += piece;
        }
    }
    rest
}

#[derive(Default)]
pub struct WrittenHand {
    /// In the order written.
    pub named: Vec<Card>,
    /// The suit of each `x`.
    pub small: Vec<Suit>,
}

impl WrittenHand {
    /// Adds the cards among `tokens`, which are all of one suit.
    fn add(&mut self, tokens: &[Token], suit: Suit) {
        for token in tokens {
            match *token {
                Token::Rank(rank) => self.named.push(Card { rank, suit }),
                Token::Small => self.small.push(suit),
                _ => {}
            }
        }
    }
}

/// The cards in `text`, in the order written. `suit_order` gives bare groups their suits.
pub fn parse_cards(text: &str, suit_order: &[Suit]) -> Result<Vec<Card>> {
    Ok(hand_of(text, &tokens(text.trim())?, suit_order)?.named)
}

/// The same with `x`, Latin or Russian, for a small card. A capital X is left out, as many write it for the ten.
pub fn parse_hand(text: &str, suit_order: &[Suit]) -> Result<WrittenHand> {
    hand_of(text, &tokens_with(text.trim(), &['x', 'х'])?, suit_order)
}

fn hand_of(text: &str, tokens: &[Token], suit_order: &[Suit]) -> Result<WrittenHand> {
    let first = tokens.iter().find(|token| matches!(token, Token::Rank(_) | Token::Small | Token::Suit(_)));
    let has_suits = tokens.iter().any(|token| matches!(token, Token::Suit(_)));
    let hand = match first {
        None => Ok(WrittenHand::default()),
        Some(Token::Suit(_)) => after_suits(text, tokens, suit_order.len()),
        Some(_) if has_suits => before_suits(text, tokens),
        Some(_) => bare_groups(text, tokens, suit_order),
    };
    hand.map_err(|cause| cause.error().help(FORMS))
}

/// A void needs its `-` unless a whole hand is written out, or else `h Qs` would pass for the queen of hearts.
fn after_suits(text: &str, tokens: &[Token], suits: usize) -> Result<WrittenHand, NotationError> {
    let (mut hand, mut groups) = (WrittenHand::default(), Vec::<(Suit, bool)>::new());
    for token in tokens {
        match (*token, groups.last_mut()) {
            (Token::Suit(suit), _) => groups.push((suit, false)),
            (Token::Rank(_) | Token::Small, Some((suit, is_filled))) => {
                hand.add(&[*token], *suit);
                *is_filled = true;
            }
            (Token::Void, Some((_, is_filled))) => *is_filled = true,
            _ => {}
        }
    }
    let has_cards = !hand.named.is_empty() || !hand.small.is_empty();
    let is_whole_hand = has_cards && groups.len() == suits && groups.iter().map(|group| group.0).all_unique();
    let is_clear = is_whole_hand || groups.iter().all(|&(_, is_filled)| is_filled);
    if is_clear { Ok(hand) } else { Err(NotationError::NoRank(text.to_owned())) }
}

/// How many suits `text` writes, each as a letter or a sign. It tells the two cards `AhKh` from the range `AKs`.
pub fn written_suits(text: &str) -> usize {
    tokens(text).map_or(0, |tokens| tokens.iter().filter(|token| matches!(token, Token::Suit(_))).count())
}

/// Whether `text` is several lone ranks, as `A K Q J`, which may be one card of each suit or may mean whole ranks.
pub fn is_lone_ranks(text: &str) -> bool {
    let are_lone =
        |tokens: Vec<Token>| words(&tokens).count() > 1 && words(&tokens).all(|word| matches!(word, [Token::Rank(_)]));
    !text.contains(['.', ';']) && tokens(text).is_ok_and(are_lone)
}

fn before_suits(text: &str, tokens: &[Token]) -> Result<WrittenHand, NotationError> {
    let mut hand = WrittenHand::default();
    for word in words(tokens) {
        for group in word.split_inclusive(|token| matches!(token, Token::Suit(_))) {
            match group {
                [Token::Suit(_)] => return Err(NotationError::NoRank(text.to_owned())),
                [held @ .., Token::Suit(suit)] => hand.add(held, *suit),
                _ => return Err(NotationError::NoSuit(text.to_owned())),
            }
        }
    }
    Ok(hand)
}

fn bare_groups(text: &str, tokens: &[Token], suit_order: &[Suit]) -> Result<WrittenHand, NotationError> {
    let mut groups = words(tokens).collect_vec();
    // Between stops a void may be left blank, as in `AK..QJ.T`.
    let between_stops = tokens.split(|&token| token == Token::Stop).collect_vec();
    if groups.len() != suit_order.len() && between_stops.len() == suit_order.len() {
        groups = between_stops;
    }
    if groups.len() != suit_order.len() {
        return Err(NotationError::Groups { text: text.to_owned(), groups: groups.len(), suits: suit_order.len() });
    }
    let mut hand = WrittenHand::default();
    for (group, &suit) in groups.into_iter().zip(suit_order) {
        hand.add(group, suit);
    }
    Ok(hand)
}

fn words(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| matches!(token, Token::Space | Token::Stop)).filter(|word| !word.is_empty())
}

fn token_of(character: char) -> Option<Token> {
    Some(match character.to_uppercase().next().unwrap_or(character) {
        digit @ '2'..='9' => Token::Rank(Rank::new(digit as u8 - b'0').expect("2 to 9")),
        'T' => Token::Rank(Rank::TEN),
        'J' | 'В' => Token::Rank(Rank::JACK),
        'Q' | 'Д' => Token::Rank(Rank::QUEEN),
        'K' | 'К' => Token::Rank(Rank::KING),
        'A' | 'А' | 'Т' => Token::Rank(Rank::ACE),
        'S' | '♠' | '♤' => Token::Suit(Suit::Spades),
        'H' | '♥' | '♡' => Token::Suit(Suit::Hearts),
        'D' | '♦' | '♢' => Token::Suit(Suit::Diamonds),
        'C' | '♣' | '♧' => Token::Suit(Suit::Clubs),
        '-' | '—' | '–' | '−' => Token::Void,
        ',' | ';' | '.' => Token::Stop,
        space if space.is_whitespace() => Token::Space,
        _ => return None,
    })
}

pub fn rank_of_letter(letter: char) -> Option<Rank> {
    if let Token::Rank(rank) = token_of(letter)? { Some(rank) } else { None }
}

pub fn suit_of_letter(letter: char) -> Option<Suit> {
    if let Token::Suit(suit) = token_of(letter)? { Some(suit) } else { None }
}

fn parse_list<T>(text: &str, what: &'static str, item: fn(Token) -> Option<T>) -> Result<Vec<T>> {
    let items: Option<Vec<T>> = words(&tokens(text)?).flatten().map(|&token| item(token)).collect();
    Ok(items.ok_or_else(|| NotationError::NotAList(text.to_owned(), what))?)
}

pub fn parse_ranks(text: &str) -> Result<Vec<Rank>> {
    parse_list(
        text,
        "ranks, such as `9 T J Q K A`",
        |token| if let Token::Rank(rank) = token { Some(rank) } else { None },
    )
}

pub fn parse_suits(text: &str) -> Result<Vec<Suit>> {
    parse_list(text, "suits, such as `s h d c`", |token| if let Token::Suit(suit) = token { Some(suit) } else { None })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::Suited;

    fn read(text: &str) -> Result<String> {
        Ok(parse_cards(text, &Suited::preference().suits)?.iter().map(Card::to_string).sorted().join(" "))
    }

    #[test]
    fn every_form_gives_the_same_hand() {
        let forms = [
            "♠Т7 ♣ТВ9 ♦10 ♥ТКВ8",
            "♠\u{fe0f}Т7 ♣\u{fe0f}ТВ9 ♦\u{fe0f} 10, ♥\u{fe0f}ТKВ8",
            "Т7; ТВ9; 10; ТКВ8",
            "7т,9вт,10,8вкт",
            "A7.AJ9.T.AKJ8",
            "As7s AcJc9c 10d AHKHJH8H",
            "A7♠ AJ9♣ T♦ AKJ8♥",
        ];
        for form in forms {
            assert_eq!(read(form).unwrap(), "7s 8h 9c Ac Ah As Jc Jh Kh Td", "{form}");
        }
    }

    #[test]
    fn voids_are_dashes_or_blanks() {
        assert_eq!(read("78910ВД, 789, Д, -").unwrap(), "7c 7s 8c 8s 9c 9s Js Qd Qs Ts");
        assert_eq!(read("— ТДВ107 — —").unwrap(), "7c Ac Jc Qc Tc");
        assert_eq!(read("A..K.").unwrap(), "As Kd");
        assert_eq!(read("♠A ♣ ♦K ♥").unwrap(), "As Kd");
        assert_eq!(read("♠- ♣- ♦- ♥-").unwrap(), "");
        assert_eq!(read(" ").unwrap(), "");
    }

    #[test]
    fn a_doubtful_ten_is_refused() {
        for text in ["T7 TВ9 10 TКВ8", "Т7 ТJ9 - Q", "T7 Т9 - -", "T7 TK9 10 TK87", "Tххх.Tхх.хх.х"] {
            assert!(read(text).unwrap_err().message().contains("ambiguous ten"), "{text}");
        }
    }

    #[test]
    fn half_written_cards_are_refused() {
        for text in ["Ah K", "A Kh", "Ah h", "AK QJ", "1h", "Ax", "h", "♠ ♣ ♦ ♥", "h Qs", "♥ Q♠"] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
