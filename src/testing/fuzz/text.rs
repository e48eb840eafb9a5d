//! The parsers of what people write.

use std::path::Path;

use itertools::Itertools;
use proptest::prelude::*;

use super::mutate::hostile;
use crate::base::error::Result;
use crate::base::source::Source;
use crate::base::text::Bytes;
use crate::cards::{CardSet, Deck, DeckList, Kinds, Suited};
use crate::games::poker::ReadRange;
use crate::output::View;
use crate::questions::bridge::SolveQuestion;
use crate::scenario::Fields;
use crate::testing::search;
use crate::{Method, Options, Scenario};

const CARDS: &[&str] = &[
    "AhKh",
    "10♠ A♠",
    "♠Т7 ♣ТВ9 ♦10 ♥ТКВ8",
    "A7.AJ9.T.AKJ8",
    "Т7; ТВ9; 10; -",
    "As As",
    "land, spell",
    "hearts aces",
    "Jk AsJk",
    "Ash, the Elder; Rook, Rook // Ruin",
];
const RANGES: &[&str] = &[
    "QQ+, AKs",
    "22-55 A5s-A2s JTs-76s",
    "AQs:0.75, QQ@50",
    "[25%]AKs, AhKd[/25%]",
    "15%",
    "random",
    "ATo+ 109s",
    "Axs, K*",
    "AAKx ds, AsKs10*:0.5",
];
const LISTS: &[&str] = &[
    "Deck\n4x Ash, the Elder (AB1) 12 *F* [Land]\n// Lands\n3 Fen // Fern\n\nSB: 2 [CD:1] Moth",
    "#main\n11\n22\n!side\n33",
    "Ash x40\n\n\"2,Fen\"",
    "Pokémon: 2\n2 Newt ABC 25 PH\n1 Newt (Set1 #3) #2drop\n\n// 3 Ramp\n37 Dew Energy 4",
    "### Pond\n# 2x (1) Reed\n#   1x (0) Mud\nAAECAaoI==",
];
const EXPRESSIONS: &[&str] = &[
    "P(category(hand + board) >= 'pair' | 1 <= len(hand & aces) <= 2)",
    "E(max(r in ranks where len(board & r) >= 1: rank(r))) / sd(hcp(hand))",
    "quantile(points(hand, 'A=11 T=10 K=4') % 7 - 2.5, 0.5)",
    "deals(any(pair in subsets(board, 2): pair in suit(hand)) and not shape(hand) == '1-1-0-0')",
    "E(count(name in names(hand + aces): has(board, name) or has_all(hand, ['As', 'Kd'])))",
    "E(if cards('As Ks') in hand then 2 ^ 10 else -choose(n + 5, 2) * sqrt(2))",
    "sum(k in 1..n: round(k / 3)) + count(x in [1, 2, 3]: x not in 2..9) + len(deck - hearts)",
    "E(share(strength(hand + board), 9)) > contract_value('sochi', 4, 6, 5)",
    "talon_break_even(talon_stakes('rostov', 3, 5), 0, 22, 1, 1, 2, 0, 0)",
];
const SCENARIOS: &[&str] = &[
    include_str!("../../cli/new/starter.toml"),
    include_str!("../../../scenarios/magic/lands.toml"),
    include_str!("../../../scenarios/euchre/upcard.toml"),
    include_str!("../../../scenarios/poker/accordion.toml"),
    "version = 1\ndecimal = ','\ngiven = ['len(a & aces) < 2']\nranking = 'short'\nrun = { seed = 3, rng = 'chacha' }\n\
     deck = { ranks = '9 T J Q K A', suits = 's h', copies = 1 }\nparams.n = { from = 3, to = 1, step = 2 }\n\
     deal = { a = { range = 'AKs, 99+' }, b = { known = 'Ts', size = '{n}' }, c = \"{cards('Jh')}\" }\n\
     let.'f(x, y)' = 'rank(x) - y'\n[[table]]\nname = 't'\neach.z = ['a', 'b']\nby = ['f(z, n)']\npivot = 'n'\n\
     [[claim]]\nname = 'c'\nvalue = 'deals()'\nat.n = 1\npublished = '1,5'\nround_to = 10\ntolerance = '2%'\nsamples = 9",
];
const FIGURES: &[&str] = &[
    "54,912",
    "0.0890%",
    "6,29",
    "1 in 7 463",
    "2/990",
    "< 0.1%",
    "≤ 1 из 11",
    "true",
    "−1.234,50",
    "≈ 1.5e-3",
    "1'234",
    "693.2 : 1",
    "12-1",
    "1:649,739[2]",
    "3 in 1000 hands",
    "1.54×10⁻⁶†",
    "13 × 48 = 624",
];
const PUBLISHED_TABLES: &[&str] = &[
    "n,aces,published,correct,note\n1,1,1/13,,\n2,2,0.54%,0.45%,\"Digits, swapped.\"\n",
    "\u{feff}Table 1\r\n\r\nAces;n=1;2\r\n0;92,31%;85,07%\r\n1;7,69%;-\r\n",
    "# Title\n| **n** | aces | published |\n|---|--:|:-:|\n| 2 | `0` | 1 in 1.18 |\n",
    "Cards\tAces\tHands\tOdds\tNotes\n1\t0\t48\t1:12\t\n1\t4\t12/1\trare\n2\t1+\t198\t5.7 to 1\n〃\tTotal\t1,326\nSource: a book\n",
    "Aces\t1 card\t\t2 cards\t\n\tCount\tPer 1,000\tCount\tPer 1,000\nnone\t48\t923\t1128\t851\nOther\t4\t77\t198\t149\n",
    "Aces (at least)\tChance\nn = 1\n1\t1/13 = 7.7%\nn = 2\n1\t14.9% (1 in 6.7)\n2\t4.5×10⁻³*\n* Rounded.\n",
    "n  aces  Вероятность, %\n1  0-1   100\n2  0     85,07\n   ≥ 1   14,93\n",
    "n aces Number of Hands\n1 0 48\n2 1 or more 198\n",
    "┌───┬──────┬─────┐\n│ n │ aces │ %   │\n├───┼──────┼─────┤\n│ 2 │ 2    │ 0.5 │\n└───┴──────┴─────┘\n",
    "n & aces & Chance \\\\\n\\hline\n2 & 1 & 14.5\\% \\\\\n",
    "n = 2\n• No aces: 85.07%\n• P(X = 1) = 0.1448\n- two — 1 in 221\n",
];
const SWEPT_ACES: &str = "deck = 'poker'\nparams.n = [1, 2]\ndeal.hand = '{n}'\n\
                          [[table]]\nname = 't'\nby.aces = 'len(hand & aces)'\npivot = 'n'\n";

/// Whether it was accepted. A refusal must be one that can be shown.
fn accepted<T>(outcome: Result<T>, check: impl FnOnce(T)) -> bool {
    outcome.map(check).inspect_err(|error| assert!(error.to_string().starts_with("error"))).is_ok()
}

/// Computes all of it from a few deals, unless an edit has made a long sweep.
fn compute(scenario: Result<Scenario>) -> bool {
    let options = Options::new().method(Method::Reject).samples(64).threads(1);
    let computed = scenario.and_then(|scenario| {
        if scenario.parameters.iter().map(|parameter| parameter.values.len() as f64).product::<f64>() > 40.0 {
            return Ok((vec![], vec![]));
        }
        Ok((crate::run(&scenario, &options)?, crate::verify(&scenario, &options)?))
    });
    accepted(computed, |(tables, checks)| {
        for table in tables {
            assert!(table.rows().all(|row| row.len() == table.columns().len()));
            let view = View::of(&table, "", 10);
            assert!(view.rows.iter().all(|row| row.len() == view.header.len()));
        }
        assert!(checks.iter().all(|check| !check.passed() || check.computed().is_some()));
    })
}

#[test]
fn cards_that_are_accepted_read_back_the_same() {
    let names = ["Rook // Ruin", "Rook", "Ash, the Elder"].map(|name| (name.to_owned(), 2));
    let kinds = Deck::with_kinds(vec![("land".to_owned(), 2), ("spell".to_owned(), 1)]).unwrap();
    let decks = [
        Deck::named("poker").unwrap(),
        Deck::named("preference").unwrap(),
        Deck::Suited(Suited { copies: 2, jokers: 2, ..Suited::short() }),
        Deck::with_kinds(names.into()).unwrap(),
        kinds,
    ];
    search(1000, hostile(CARDS), |text| {
        let read = |deck: &Deck| {
            let is_set = accepted(deck.every_copy(&text), |cards| assert!(cards.is_subset(deck.cards())));
            let reads_back = |cards| assert_eq!(deck.take(&deck.list(cards), CardSet::EMPTY).unwrap(), cards);
            accepted(deck.take(&text, CardSet::EMPTY), reads_back) || is_set
        };
        decks.iter().map(read).collect_vec().contains(&true)
    });
}

#[test]
fn a_range_that_is_accepted_has_distinct_hands_with_weights() {
    let games = [("poker", 2), ("short", 2), ("short", 4)].map(|(name, size)| (Deck::named(name).unwrap(), size));
    search(1000, hostile(RANGES), |text| {
        let read = |(deck, size): &(Deck, usize)| {
            accepted(ReadRange::parse(&text, deck, *size), |ReadRange { range, .. }| {
                assert!(!range.hands().is_empty() && range.hands().iter().map(|hand| hand.slots).all_unique());
                assert!(range.hands().iter().all(|hand| hand.slots.count_ones() as usize == *size && hand.weight > 0));
            })
        };
        games.each_ref().map(read).contains(&true)
    });
}

#[test]
fn a_deck_list_that_is_accepted_is_a_deck() {
    search(1000, hostile(LISTS), |text| {
        accepted(DeckList::parse(&text), |list| {
            let deck = Deck::Kinds(Kinds::of_list(&list).into());
            assert_eq!(deck.cards().len(), list.main.iter().map(|(_, copies)| copies).sum::<usize>());
            assert!(list.main.iter().all(|(name, copies)| deck.every_copy(name).unwrap().len() >= *copies));
        })
    });
}

#[test]
fn pbn_files() {
    const FILES: &[&str] = &[
        "% PBN 2.1\n[Board \"1\"]\n[Deal \"N:AJ52.K975.JT3.A7 QT93.T32.K764.T9 K7.A864.AQ8.6432 -\"]\n",
        "[Event \"é \\\" {\"] ; note\n{ a\n\ncomment }\n[Deal \"W:AQ...2 32...3 54...A K6...4\"]\n\n[Deal \"#\"]",
    ];
    search(1000, hostile(FILES), |text| accepted(SolveQuestion::of_pbn(Source::without_file(text)), drop));
}

#[test]
fn expressions() {
    search(1000, hostile(EXPRESSIONS), |text| {
        let fields = Fields::new()
            .with("deck", "poker")
            .with("params", Fields::new().with("n", 3))
            .with("deal", Fields::new().with("hand", 2).with("board", 3))
            .with("table", vec![Fields::new().with("name", "t").with("values", text)]);
        compute(Scenario::from_fields("fuzz", &fields))
    });
}

#[test]
fn scenarios() {
    search(500, hostile(SCENARIOS), |text| compute(Scenario::parse("fuzz", &text)));
}

#[test]
fn published_figures() {
    let (values, marks) = (["1 / 7463", "0", "-54912", "true"], [None, Some("."), Some(",")]);
    let claims =
        (hostile(FIGURES), prop::sample::select(values.to_vec()), prop::sample::select(marks.to_vec()), any::<bool>());
    search(1000, claims, |(figure, value, mark, is_tolerance)| {
        let mut claim = Fields::new().with("name", "c").with("value", value);
        if is_tolerance {
            claim.add("published", "1");
        }
        claim.add(if is_tolerance { "tolerance" } else { "published" }, figure);
        if let Some(mark) = mark {
            claim.add("decimal", mark);
        }
        compute(Scenario::from_fields("fuzz", &Fields::new().with("claim", vec![claim])))
    });
}

#[test]
fn published_tables() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = folder.path().join("fuzz.toml");
    std::fs::write(&scenario, format!("{SWEPT_ACES}[[claim]]\nname = 'c'\ntable = 't'\nfile = 'printed.csv'")).unwrap();
    search(400, hostile(PUBLISHED_TABLES), |text| {
        std::fs::write(folder.path().join("printed.csv"), text).unwrap();
        compute(Scenario::load(&scenario))
    });
}

#[test]
fn any_bytes_are_text_with_plain_line_ends_or_are_refused() {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(vec![0, 0xff, 0xfe, 0xd8, b'\r', b'\n', b'a'])];
    search(1000, prop::collection::vec(byte, 0..24), |bytes| {
        accepted(Bytes::read(&bytes[..], Path::new("fuzz")).and_then(Bytes::into_text), |source| {
            assert!(!source.text.contains(['\r', '\0']))
        })
    });
}
