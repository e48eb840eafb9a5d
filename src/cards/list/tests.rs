use itertools::Itertools;

use super::{DeckList, GroupDoubt, bare_names};

/// The main deck and the rest, or the message.
fn read(text: &str) -> String {
    let listed = |cards: &[(String, usize)]| cards.iter().map(|(name, copies)| format!("{copies} {name}")).join("; ");
    match DeckList::parse(text) {
        Ok(list) => format!("{} / {}", listed(&list.main), listed(&list.others)),
        Err(error) => error.message(),
    }
}

#[test]
fn every_exporter_gives_the_same_deck() {
    let lists = [
        "4 Ash, the Elder\n36 Fen // Fern\n\n2 Moth",
        "4x Ash, the Elder\n36x Fen // Fern\nSideboard:\n2x Moth\n",
        "About\nName 4 Elders\n\nDeck\n3 Ash, the Elder (AB1) 12\n36 Fen // Fern (AB1) 7a\n1 Ash, the Elder (CD) 9★\n\nSideboard\n2 Moth (CD) 1",
        "Deck\n4 Ash, the Elder (AB1) 12 *F*\n36 Fen // Fern (PLST) AB1-7 #ramp\n\n2 Moth (CD) 1",
        "4x Ash, the Elder (ab1) 12 [Tokens] ^Have,#37d67a^\n2x Moth (cd) 1 [Maybeboard{noDeck}{noPrice}]\n36x Fen // Fern (ab1) 7 *F* [Land]",
        "NAME:Elders\n4 [AB1:12] Ash, the Elder\n36 [AB1:7] Fen // Fern\nSB: 2 [CD:1] Moth\nLAYOUT MAIN:(1,1)(NONE,false,50)|([AB1:12])",
        "[metadata]\nName=Elders\n[Main]\n4 Ash, the Elder|AB1|1\n36 Fen // Fern|AB1\n[Sideboard]\n2 Moth|CD",
        "// Creatures (4)\n4 Ash, the Elder\n\n// Lands\n36 Fen // Fern\n\n// Sideboard (2 cards)\n// Creatures\n2 Moth",
        "Creatures (4)\n4 Ash, the Elder <borderless> [AB1] (F)\n\nMy lands:\n36 Fen // Fern\n\n2 Moth",
        "4 CREATURES\n2 Ash, the Elder\n2 ash, the elder\n36 LANDS\n36 Fen // Fern\nSIDEBOARD\n2 Moth",
        "4\u{a0}Ash,\u{a0}the  Elder\n36 Fen // Fern\n\u{a0}\n2 Moth",
        "Commander\n2 Moth\n\n4 Ash, the Elder\n36 Fen // Fern",
        "//Commander\n2 Moth\n//Ramp\n4xAsh, the Elder\n36 - Fen // Fern\n7 cards",
        "Count,Name\nAsh, the Elder (x4)\nFen // Fern (x36)\n2 Moth *CMDR*\n[Conspiracy]",
        "Ash, the Elder x4\nFen // Fern x 36\n\nMoth x2",
        "4\tAsh, the Elder\t\n36\tFen // Fern\n\t\n2\tMoth",
        "4,\"Ash, the Elder\"\n\"36 Fen // Fern\"\n,\n2;Moth",
        "```\n- 4 × Ash, the Elder # the best card\n# 4 Moth\n- x36 Fen // Fern\n\n\n2 Moth\nTotal Cards: 9\n```",
        "2 Ash, the Elder\n\n2 Ash, the Elder\n\n36 Fen // Fern\n\n\n\n2 Moth",
        "\"Qty\",\"Card name\"\n\"4\",\"Ash, the Elder\"\n\"Fen // Fern\";\"36\"\n\n2,Moth",
        "Name\t Count\nAsh, the Elder\t4\nFen // Fern\t36\n\nMoth\t2",
        "Mazo\n4 Ash, the Elder (AB1) 12\n36 Fen // Fern (AB1) 7\n\nBanquillo\n2 Moth (CD) 1",
        "相棒\n2 Moth\n\nデッキ\n4 Ash, the Elder\n36 Fen // Fern",
        "3 Ash, the Elder (AB1) 12 #2drop #!Ramp\n1 Ash, the Elder (AB1) 13 #2\n36 Fen // Fern #1st\n2 Moth #!Commander",
        "https://example.org/decks/1\n4 Ash, the Elder\n36 Fen // Fern\n-------MARKET-------\n2 Moth",
        "### Lands\n# Class: Elder\n#\n# 4x (1) Ash, the Elder\n#   2x (0) Moth\n# 36x (10) Fen // Fern\n#\nAAECAQ==\n# Paste it",
    ];
    for list in lists {
        assert_eq!(read(list), "4 Ash, the Elder; 36 Fen // Fern / 2 Moth", "{list}");
    }
    let copy_by_copy = "# mainboard\nAsh, the Elder\nAsh, the Elder\nAsh, the Elder\nAsh, the Elder\n\nFen // Fern\nFen/Fern\nFen / Fern\n# maybeboard\nMoth\nMoth";
    assert_eq!(read(copy_by_copy), "4 Ash, the Elder; 3 Fen // Fern / 2 Moth");
}

#[test]
fn a_ydk_file_has_a_number_for_each_copy() {
    assert_eq!(read("#created by 4 of us\n#main\n11\n22\n\n011\n#extra\n33\n!side\n11\n"), "2 11; 1 22 / 1 33; 1 11");
}

#[test]
fn cards_that_look_like_something_else_stay_cards() {
    assert_eq!(
        read("3 Sideboard Mimic\n1 Suit (Used)\n2 Xorn\n1 Unit #9"),
        "3 Sideboard Mimic; 1 Suit (Used); 2 Xorn; 1 Unit #9 / "
    );
    assert_eq!(read("20 Lands\n20 Spark\n20 Creatures"), "20 Lands; 20 Spark; 20 Creatures / ");
    assert_eq!(read("Pokémon: 2\n2 Newt ABC 25\n\nEnergy: 1\n1 Dew ABC 2"), "2 Newt ABC 25; 1 Dew ABC 2 / ");
}

#[test]
fn a_line_that_cannot_be_read_is_refused_with_its_number() {
    for line in [
        "Moth",
        "four Moth",
        "4",
        "4x",
        "-4 Moth",
        "2.5 Moth",
        "2,5 Moth",
        "4,0,Moth,CD,1",
        "4,Moth,owned",
        "#N/A,Moth",
        "<Cards Name='Moth'/>",
        "?",
    ] {
        assert!(read(&format!("4 Ash\n{line}\n3 Fen")).starts_with("line 2 of the deck list"), "{line}");
    }
    assert!(read("#main\n11\n2x2\n33").starts_with("line 3 of the deck list"));
}

#[test]
fn a_blank_line_that_may_only_part_the_types_is_refused() {
    let lists = [
        "36 Spark\n\n24 Fen",
        "40 Spark\n\n20 Fen",
        "9 Ash\n1 Elm\n\n4 Spark\n\n2 Fen",
        "8 Spark\n\n22 Fen",
        "48 Spark\n\n32 Fen",
        "33 Spark\n\n9 Fen",
        "70 Spark\n\n10 Fen",
        "60 Spark\n\n20 Fen",
        "20 Spark\n\n10 Fen",
        "60 Spark\n\n// Against control\n20 Fen",
        "60 Spark\n\nAgainst control:\n15 Fen",
        "60 Spark\n// Sideboard (Bo3)\n15 Fen",
        "60 Spark\n-----\n15 Fen",
    ];
    for list in lists {
        assert!(read(list).contains("could be a sideboard"), "{list}");
    }
    assert_eq!(read("40 Spark\n\n31 Fen"), "40 Spark / 31 Fen");
    assert_eq!(read("80 Spark\n\n15 Fen"), "80 Spark / 15 Fen");
    assert_eq!(read("// Burn\n36 Spark\n\n// Mana\n24 Fen"), "36 Spark; 24 Fen / ");
    assert_eq!(read("99 Spark\n\n1 Ash"), "99 Spark / 1 Ash");
    assert_eq!(read("36 Spark\n\n24 Fen\nSideboard\n1 Moth"), "36 Spark; 24 Fen / 1 Moth");
}

#[test]
fn only_a_sideboard_that_is_named_makes_blank_lines_idle() {
    assert_eq!(read("60 Spark\n\n15 Fen\n\nMaybeboard\n1 Moth"), "60 Spark / 15 Fen; 1 Moth");
    assert_eq!(read("1 Ash [Commander{top}]\n99 Spark\n\n15 Fen"), "99 Spark / 1 Ash; 15 Fen");
    assert_eq!(read("60 Spark\n\nTokens\n1 Moth"), "60 Spark / 1 Moth");
}

#[test]
fn a_list_with_two_readings_is_refused_with_the_cause() {
    let lists = [
        ("20 Ash\n// Tokens\n16 Moth\n// Lands\n24 Fen", "could be tokens"),
        ("Commander\n1 Ash\n99 Fen", "more commanders"),
        ("5 Lands\n2 Fen\n3 Elm\n2 Spells\n2 Spark\n1 Removal\n1 Moth", "not so many"),
        ("Spark 4\nFen - 20\nMoth 2x", "could be the copies"),
        ("Count,Name,Owned\n4,Spark,yes", "more than two columns"),
        ("Count,Name\n4,\n20,", "no number of copies"),
        ("# 2x (1) Spark\nAAECAQ==\n# 2x (1) Moth\nAAECAg==", "a second deck"),
        ("# 2x (1) Spark\n# 2x Moth\nAAECAQ==", "no card, heading or comment"),
    ];
    for (list, cause) in lists {
        assert!(read(list).contains(cause), "{list}");
    }
    assert_eq!(read("3 Sink (red)\n2 Sink (blue)"), "3 Sink (red); 2 Sink (blue) / ");
}

#[test]
fn a_card_that_is_named_as_a_heading_is_never_lost() {
    let doubtful = [
        "Fen\nMoth\nConspiracy\nSpark",
        "Fen\n\nGeneral\n\nSpark",
        "Fen\nTrap\nSpark",
        "4 Spark\n// 2 Conspiracy\n56 Fen",
    ];
    for list in doubtful {
        assert!(read(list).contains("could be a heading, or a card"), "{list}");
    }
    assert_eq!(read("1 Fen\n1 Conspiracy\n1 Spark"), "1 Fen; 1 Conspiracy; 1 Spark / ");
    assert_eq!(read("Fen\nMoth\nConspiracy:\nSpark"), "1 Fen; 1 Moth / 1 Spark");
    assert_eq!(read("Land\nFen\nElm\n\nCreature\nMoth\nSideboard\nSpark"), "1 Fen; 1 Elm; 1 Moth / 1 Spark");
}

#[test]
fn a_list_past_a_limit_is_refused() {
    assert_eq!(read("4096 Fen\nSideboard\n9 Moth"), "4096 Fen / 9 Moth");
    assert!(read("4096 Fen\n1 Moth").starts_with("by line 2"));
    assert!(read("99999999999999999999 Fen").starts_with("by line 1"));
    assert!(read(&"\n".repeat(30_000)).contains("more lines than"));
    assert!(read("Sideboard\n2 Moth").contains("no card in its main deck"));
}

#[test]
fn a_link_or_a_deck_code_is_no_deck_of_one_card() {
    let lists = [
        "ydke://o6lXBZyFNAI=!viOnAg==!7ydRAA==!",
        "https://example.org/decks/1\nwww.example.org/decks/2",
        "example.org/decks/1",
        "### Pond\nAAEBAQcBBAMBAgMAAA==\n# Paste it",
    ];
    for list in lists {
        assert!(read(list).contains("a link or a deck code"), "{list}");
    }
    assert_eq!(read("Fen"), "1 Fen / ");
}

#[test]
fn a_printing_is_told_from_a_name() {
    let bare = |text: &str| bare_names(&DeckList::parse(text).unwrap().main).join("; ");
    let printed = [
        ("2 Newt V PR-SV 27", "Newt V"),
        ("2 Newt ex CCC TG05 PH", "Newt ex"),
        ("* 2 Newt-EX A1a 77a", "Newt-EX"),
        ("2 Basic {L} Energy Energy 4", "Basic {L} Energy"),
        ("2 Dew Energy 4", "Dew Energy"),
        ("2 Newt (Set1 #508) *Premium*", "Newt"),
        ("2 Newt (SVI 81)", "Newt"),
    ];
    for (line, name) in printed {
        assert_eq!(bare(line), name);
    }
    for name in ["Agent 47", "HAL 9000", "Newt V 2", "Area of 51", "Newt (Level 2)", "Newt (OP01-016)", "Newt BT1-010"]
    {
        assert_eq!(bare(&format!("2 {name}")), name);
    }
    assert_eq!(bare("1 Unit RX 78\n1 A\n1 B\n1 C\n1 D"), "Unit RX 78; A; B; C; D");
}

/// Each group with its cards, or with the line that is in doubt.
fn groups(text: &str) -> String {
    let list = DeckList::parse(text).unwrap();
    let shown = list.groups.iter().map(|group| match group.doubt {
        Some(GroupDoubt::OpenEnd { line }) => format!("{}: line {line}?", group.name),
        Some(GroupDoubt::Miscounted { line }) => format!("{}: number in line {line}?", group.name),
        None => format!("{}: {}", group.name, group.cards.iter().map(|&card| &list.main[card].0).join(" ")),
    });
    shown.format("; ").to_string()
}

#[test]
fn headings_of_every_style_make_groups() {
    let lists = [
        "Card draw:\n16 A\n20 B\n\nLands:\n24 C\n\nSideboard\nLands:\n2 D",
        "Deck\nCard Draw (36)\n16 A\n// the best\n20 B\nLANDS (24 cards)\n24 C\n\n15 D",
        "// My deck\n\n// Card draw\n16 A\n20 B\n\n// Lands\n24 C",
        "// 36 Card draw\n16 A\n// 4 E\n20 B\n// 24 Lands\n24 C",
        "***** A list *****\n\n##Card draw - 2\n\n* 16 A\n* 20 B\n\n##Lands - 1\n\n* 24 C\n\nTotal Cards - 60",
        "Card draw:\n\n16 A\n\n20 B\n\nLands\n\n24 C",
        "Card draw:\nA\nLands:\nC\nCard draw:\nB",
    ];
    for list in lists {
        assert_eq!(groups(list), "card_draw: A B; lands: C", "{list}");
    }
    assert_eq!(groups("Turn 1:\n4 A\nTurn 2:\n4 B\n2 drops:\n4 C"), "turn_1: A; turn_2: B; 2_drops: C");
    assert_eq!(groups("# My deck\n4 A\n4 B"), "");
}

#[test]
fn a_group_whose_end_is_not_plain_is_in_doubt() {
    assert_eq!(groups("Lands:\n24 A\n\n36 B\nSideboard\n1 C"), "lands: line 4?");
    assert_eq!(groups("// Lands\n24 A\n// and now all the cards that win\n36 B"), "lands: line 4?");
    assert_eq!(groups("Lands (24)\n24 A\n\n36 B\nSideboard\n1 C"), "lands: A");
    assert_eq!(groups("Lands (60)\n24 A\n\n36 B\nSideboard\n1 C"), "lands: A B");
}

#[test]
fn a_comment_under_any_heading_leaves_its_end_open() {
    assert_eq!(groups("Lands\n24 A\n// Beaters\n36 B"), "lands: line 4?");
    assert_eq!(groups("Lands\n24 A\n// Things that attack the opponent\n36 B"), "lands: line 4?");
    assert_eq!(groups("Lands (24)\n24 A\n// Beaters\n36 B"), "lands: A");
    assert_eq!(groups("Lands\n// cheap\n24 A\n// next\nSpells\n36 B"), "lands: A; spells: B");
}

#[test]
fn a_number_in_a_heading_settles_its_group_or_puts_it_in_doubt() {
    let lists = [
        ("Lands (20)\n20 A\n4 B\n36 C", "lands: A"),
        ("Lands (3)\n3 A\n4 B\n53 C", "lands: A"),
        ("Pokémon: 6\n4 A\n2 B\n54 C", "pokémon: A B"),
        ("Pokémon: 2\n4 A\n2 B\n54 C", "pokémon: A B"),
        ("Pokémon: 2\n2 A\n4 B\nEnergy: 2\n2 C\n52 D", "pokémon: A B; energy: C D"),
        ("Pokémon: 2\n2 A\n4 B\n54 C", "pokémon: number in line 1?"),
        ("Lands (22)\n20 A\n4 B\n36 C", "lands: number in line 1?"),
        ("Lands (24)\n20 A\nSpells (40)\n40 B", "lands: number in line 1?; spells: B"),
        ("Lands (20)\n20 A\n4 B\nSpells (36)\n36 C", "lands: number in line 1?; spells: C"),
    ];
    for (list, expected) in lists {
        assert_eq!(groups(list), expected, "{list}");
    }
}

#[test]
fn a_counted_heading_above_one_line_is_no_card() {
    let lists = [
        ("24 Lands\n24 A\n36 Creatures\n36 B", "24 A; 36 B / "),
        ("24 Lands\n\n24 A\n\n36 Creatures\n\n36 B", "24 A; 36 B / "),
        ("24 LANDS\n24 A\n36 INSTANTS and SORC.\n36 B\nSIDEBOARD\n4 C", "24 A; 36 B / 4 C"),
        ("12 Lands\n12 A\n21 Creatures\n21 B", "12 A; 21 B / "),
        ("36 B\n24 Lands\n24 A", "36 B; 24 A / "),
        ("30 Lands\n30 A", "30 Lands; 30 A / "),
    ];
    for (list, cards) in lists {
        assert_eq!(read(list), cards, "{list}");
    }
    for list in ["20 Lands\n20 A\n20 Creatures\n20 B", "24 Lands\n24 A\n36 Creatures\n35 B", "9 Lands\n9 A"] {
        assert!(read(list).contains("could be a heading, or a card"), "{list}");
    }
    assert_eq!(read("Lands:\n20 A\nCreatures:\n20 B"), "20 A; 20 B / ");
    assert_eq!(read("20 A\n20 B\n20 Lands\n20 Creatures"), "20 A; 20 B; 20 Lands; 20 Creatures / ");
}
