//! The public API as another crate sees it. It needs no feature.

use dealodds::preference::{BidQuestion, Call, DeclareQuestion, Place, Seat, SolveQuestion, Strain};
use dealodds::{
    Ask, BigInt, BigRational, Cancel, Cell, Equity, EquitySplit, Error, ErrorKind, Estimate, Hint, Method, Options,
    QuestionError, Scenario, Table,
};

const ACES: &str = r#"
deck = "poker"
deal = { hand = 2 }

[[table]]
name = "aces"
by = { held = "len(hand & aces)" }
"#;

const BOOK: &str = r#"
[[claim]]
name = "book"
table = "aces"
file = "no such folder/book.csv"
errata = "no such folder/errata.csv"
"#;
const BOOK_PATH: &str = "no such folder/book.csv";
const ERRATA_PATH: &str = "no such folder/errata.csv";

fn table(text: &str, options: &Options) -> Table {
    let scenario = Scenario::parse("test", text).unwrap();
    dealodds::run(&scenario, options).unwrap().remove(0)
}

/// A table of the values, written as in TOML, over two cards.
fn values(values: &str, options: &Options) -> Vec<Cell> {
    let text = format!("deck = 'poker'\ndeal.hand = 2\n[[table]]\nname = 'values'\n[table.values]\n{values}");
    column(&table(&text, options), "value")
}

fn column(table: &Table, name: &str) -> Vec<Cell> {
    table.typed_column(name).unwrap().collect()
}

fn sampling() -> Options {
    Options::new().method(Method::Sample).samples(20_000).seed(1)
}

fn integer(value: i64) -> Cell {
    Cell::Integer(value.into())
}

fn fraction(numerator: i64, denominator: i64) -> Cell {
    Cell::Fraction(BigRational::new(numerator.into(), denominator.into()))
}

fn label(text: &str) -> Cell {
    Cell::Label(text.to_owned())
}

fn estimate(cell: &Cell) -> &Estimate {
    let Cell::Estimate(estimate) = cell else { panic!("{cell:?} is not an estimate") };
    estimate
}

#[test]
fn an_exact_frequency_row_is_integers_and_fractions() {
    let table = table(ACES, &Options::new());
    let pair = table.typed_rows().last().unwrap();
    assert_eq!(pair.len(), table.columns().len());
    assert_eq!(pair[..5], [integer(2), integer(6), integer(1326), fraction(1, 221), integer(221)]);
    assert_eq!(pair[5..], [Cell::Empty, Cell::Empty, Cell::Empty, label("exact")]);

    let sum: BigRational = column(&table, "probability").iter().map(|cell| cell.to_fraction().unwrap()).sum();
    assert_eq!(sum, BigRational::from_integer(1.into()));
    assert!(table.typed_column("value").is_none());
}

#[test]
fn a_count_keeps_every_digit() {
    let text = r#"
        deck = "poker"
        deal = { north = 13, east = 13, south = 13, west = 13 }
        table = [{ name = "deals", values = { all = "deals()" } }]
    "#;
    let deals: BigInt = "53644737765488792839237440000".parse().unwrap();
    assert_eq!(column(&table(text, &Options::new()), "value"), [Cell::Integer(deals)]);
}

#[test]
fn an_irrational_value_does_not_pass_for_a_fraction() {
    let cells = values(r#"spread = "sd(len(hand & aces))""#, &Options::new());
    let variance: f64 = 2.0 * (1.0 / 13.0) * (12.0 / 13.0) * (50.0 / 51.0);
    let Cell::Rounded(spread) = cells[0] else { panic!("{cells:?}") };
    assert!((spread - variance.sqrt()).abs() < 1e-15);
    assert_eq!(cells[0].to_fraction(), None);
}

#[test]
fn labels_truths_and_gaps_have_their_own_kinds() {
    let written = r#"
        label = "if E(len(hand & aces)) < 1 then 'few' else 'many'"
        truth = "E(len(hand & aces)) < 1"
        gap = "P(len(hand & kings) == 0 | len(hand & aces) == 3)"
    "#;
    assert_eq!(values(written, &Options::new()), [label("few"), Cell::Truth(true), Cell::Empty]);
}

#[test]
fn a_sampled_row_has_estimates_that_match_its_other_columns() {
    let table = table(ACES, &sampling());
    let row = table.typed_rows().nth(1).unwrap();
    let [held, count, total, probability, one_in, std_error, low, high, method] = &row[..] else { panic!("{row:?}") };
    assert_eq!([held, total, method], [&integer(1), &integer(20_000), &label("sample")]);
    assert!(matches!(count, Cell::Integer(_)));

    let chance = estimate(probability);
    assert_eq!(chance.value(), count.to_f64().unwrap() / 20_000.0);
    assert_eq!(chance.std_error(), std_error.to_f64());
    assert_eq!(chance.interval(), Some(low.to_f64().unwrap()..=high.to_f64().unwrap()));
    assert!((chance.value() - 192.0 / 1326.0).abs() < 4.0 * chance.std_error().unwrap());
    assert_eq!(probability.to_fraction(), None);

    let one_in = estimate(one_in);
    assert!((one_in.value() * chance.value() - 1.0).abs() < 1e-12);
    assert!(one_in.interval().unwrap().contains(&one_in.value()));
}

#[test]
fn in_a_sample_only_what_rests_on_it_is_an_estimate() {
    let written = r#"
        never = "P(len(hand & aces) == 2 and len(hand & kings) == 1)"
        all = "deals()"
        third = "1 / 3"
    "#;
    let cells = values(written, &sampling());
    let never = estimate(&cells[0]);
    assert_eq!((never.value(), never.std_error()), (0.0, None));
    assert!(*never.interval().unwrap().end() > 0.0);
    assert_eq!(cells[1..], [integer(1326), fraction(1, 3)]);
}

#[test]
fn swept_keys_stay_beside_their_rows() {
    let text = r#"
        params = { n = [1, 2] }
        table = [{ name = "halves", values = { half = "n / 2" } }]
    "#;
    let rows: Vec<Vec<Cell>> = table(text, &Options::new()).typed_rows().collect();
    assert_eq!(rows[0][..3], [integer(1), label("half"), fraction(1, 2)]);
    assert_eq!(rows[1][..3], [integer(2), label("half"), integer(1)]);
}

#[test]
fn a_check_has_its_value_and_where_it_is_from() {
    let text = r#"
        deck = "poker"
        deal = { hand = 2 }
        claim = [
            { name = "ace", value = "P(len(hand & aces) == 1)", published = "14.5%", source = "A book" },
            { name = "gap", value = "P(len(hand & kings) == 0 | len(hand & aces) == 3)", published = "1" },
        ]
    "#;
    let scenario = Scenario::parse("pocket", text).unwrap();

    let exact = dealodds::verify(&scenario, &Options::new()).unwrap();
    assert_eq!(exact[0].value(), fraction(192, 1326));
    assert_eq!((exact[0].is_sampled(), exact[0].std_error()), (false, None));
    assert_eq!((exact[0].scenario(), exact[0].source()), ("pocket", Some("A book")));
    assert_eq!((exact[1].value(), exact[1].source()), (Cell::Empty, None));

    let sampled = dealodds::verify(&scenario, &sampling()).unwrap().remove(0);
    let error = sampled.std_error().unwrap();
    assert!(sampled.is_sampled());
    assert_eq!(estimate(&sampled.value()).std_error(), Some(error));
    assert!((sampled.value().to_f64().unwrap() - 192.0 / 1326.0).abs() < 4.0 * error);
}

fn with_book() -> Scenario {
    Scenario::parse("pocket", &format!("{ACES}{BOOK}")).unwrap()
}

#[test]
fn side_files_come_from_memory_in_every_saved_form() {
    let book = "held,published\n0,85.1%\n1,14.5%\n2,0.54%\n";
    let wide: Vec<u8> = format!("\u{feff}{book}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [book.into(), book.replace('\n', "\r\n").into_bytes(), book.replace('\n', "\r").into_bytes(), wide];
    for bytes in forms {
        let mut scenario = with_book();
        scenario.attach(BOOK_PATH, bytes).unwrap();
        scenario.attach(ERRATA_PATH, "held,correct,note\n2,0.45%,Опечатка.\n").unwrap();

        let checks = dealodds::verify(&scenario, &Options::new()).unwrap();
        assert_eq!(checks.iter().map(|check| check.passed()).collect::<Vec<_>>(), [true; 3]);
        assert_eq!(checks[2].note(), "Erratum, should be 0.45%. Опечатка.");
    }
}

#[test]
fn a_side_file_that_is_not_attached_is_looked_for_on_disk() {
    let mut scenario = with_book();
    assert_eq!(scenario.side_files(), [BOOK_PATH, ERRATA_PATH]);
    scenario.attach(BOOK_PATH, "held,published\n0,85.1%\n").unwrap();

    let error = dealodds::verify(&scenario, &Options::new()).unwrap_err();
    assert!(error.message().starts_with(&format!("cannot read {ERRATA_PATH}")), "{error}");
}

#[test]
fn a_deck_list_can_be_attached() {
    let text = "deck.list = 'no such folder/deck.txt'\ndeal.hand = 2\ntable = [{ name = 't', values = 'deals()' }]";
    let mut scenario = Scenario::parse("listed", text).unwrap();
    assert_eq!(scenario.side_files(), ["no such folder/deck.txt"]);
    assert!(dealodds::run(&scenario, &Options::new()).unwrap_err().message().starts_with("cannot read"));

    scenario.attach("no such folder/deck.txt", "4 Ash\r\n6 Fen\r\nSideboard\r\n2 Moth").unwrap();
    assert_eq!(dealodds::run(&scenario, &Options::new()).unwrap()[0].rows().next().unwrap()[1], "45");
}

#[test]
fn what_no_file_may_hold_cannot_be_attached() {
    let refusal = |path: &str, contents: &[u8]| {
        let error = with_book().attach(path, contents).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        error.to_string()
    };
    assert!(refusal(BOOK_PATH, &vec![b' '; (16 << 20) + 1]).contains("larger than the limit of 16 MiB"));
    assert!(refusal(BOOK_PATH, b"PK\x03\x04\0\0\0\0\x08\0").contains("is not text"));
    assert!(refusal("no such folder/bok.csv", b"").contains(&format!("did you mean `{BOOK_PATH}`?")));
}

#[test]
fn a_scenario_can_be_narrowed_to_one_table_with_its_claims() {
    let text = format!("{ACES}[[table]]\nname = 'kings'\nby = {{ held = 'len(hand & kings)' }}\n{BOOK}");
    let mut scenario = Scenario::parse("pocket", &text).unwrap();
    assert!(scenario.keep_table("king").unwrap_err().to_string().contains("did you mean `kings`?"));
    scenario.keep_table("kings").unwrap();
    assert!(!scenario.has_claims());
    assert_eq!(
        dealodds::run(&scenario, &Options::new()).unwrap().iter().map(Table::name).collect::<Vec<_>>(),
        ["kings"]
    );
}

#[test]
fn a_claim_that_is_added_has_the_decimal_mark_of_its_scenario_and_messages_that_point_at_its_keys() {
    let mut scenario = Scenario::parse("pocket", &format!("decimal = ','\n{ACES}")).unwrap();
    for (keys, at_fault) in [("unit = 'miles'", "'miles'"), ("file = 'other'", "file"), ("unit = '%'\n= 1", "")] {
        let error = scenario.claim_table("aces", "book", keys).unwrap_err();
        let location = error.location().unwrap();
        assert_eq!((location.file, &location.text[location.bytes]), ("pocket", at_fault), "{error}");
    }
    scenario.claim_table("aces", "book", "").unwrap();
    scenario.attach("book", "held;count\n0;1.128\n").unwrap();
    assert!(dealodds::verify(&scenario, &Options::new()).unwrap()[0].passed());
}

#[test]
fn equity_has_a_typed_row_for_each_group() {
    let mut equity = Equity::new(["AhKh", "QQ"]);
    equity.board = "2h 7h 9c 3s".to_owned();
    equity.by = Some(EquitySplit::Category);
    let answer = equity.answer(&Options::new()).unwrap();
    let flush = answer.rows().iter().find(|row| row.player() == 0 && row.group() == Some("flush")).unwrap();
    // Nine hearts are left beside three pairs of queens, and eight beside the three with the queen of hearts.
    assert_eq!([flush.wins(), flush.ties(), flush.total(), flush.equity()], [51, 0, 51, 1].map(integer));
}

#[test]
fn a_player_that_is_no_range_gets_no_advice_on_scenario_files() {
    let answer = |player: &str| {
        let mut equity = Equity::new(["AhKh", player]);
        equity.board = "2h 7h 9c 3s".to_owned();
        equity.answer(&Options::new())
    };
    for player in ["12", "{x}"] {
        let error = answer(player).unwrap_err();
        assert!(error.to_string().contains("help: a range lists hands such as"), "{error}");
    }
    assert_eq!(answer("2345").unwrap_err().question_error(), Some(&QuestionError::HoldemHand("2345".to_owned(), 4)));
    assert!(answer("22").is_ok());
}

#[test]
fn a_question_is_refused_with_a_typed_cause_and_in_no_program_s_words() {
    let options = Options::new();
    let bid = |change: fn(&mut BidQuestion)| {
        let mut question = BidQuestion::new("A7.AJ9.T.AKJ8");
        change(&mut question);
        question.answer(&options).unwrap_err()
    };
    let cases: [(Error, QuestionError); 8] = [
        (Ask::new().scenario().unwrap_err(), QuestionError::NoQuestion),
        (Equity::new(["AA"]).answer(&options).unwrap_err(), QuestionError::PokerPlayers(1)),
        (bid(|question| question.seen.push("As".to_owned())), QuestionError::HeldAndSeen("♠A".to_owned())),
        (bid(|question| question.play = true), QuestionError::PlayWithoutSeat),
        (bid(|question| question.rules.players = 5), QuestionError::PreferencePlayers(5)),
        (bid(|question| question.layouts = Some(0)), QuestionError::Layouts(0)),
        (DeclareQuestion::new("A7.AJ9.T.AKJ8").answer(&options).unwrap_err(), QuestionError::HandWithTalonSize(10)),
        (
            SolveQuestion::new(["As Ks", "Qs", "Js"], Strain::NoTrump, Seat::Left).answer().unwrap_err(),
            QuestionError::UnequalHands([2, 1, 1]),
        ),
    ];
    for (error, cause) in cases {
        assert_eq!(error.question_error(), Some(&cause));
        assert!(!error.to_string().contains("--"), "{error}");
    }
}

#[test]
fn advice_leaves_its_hints_to_the_caller() {
    let mut question = BidQuestion::new("KQ9.QJ9.KJ.QJ");
    (question.seat, question.weights) = (Some(Place::First), true);
    let answer = question.answer(&Options::new()).unwrap();
    assert_eq!((answer.call(), answer.all_pass_vists()), (Call::Pass, None));
    let advice = answer.advice(|hint| format!("{hint:?}"));
    assert!(advice.starts_with("Pass: bidding 6 loses 61.40 vists on average; GivePassTricks."), "{advice}");
    assert!(answer.advice(Hint::plain).contains("tricks in an all-pass"));
}

#[test]
fn open_play_can_be_cancelled() {
    let cancel = Cancel::new();
    cancel.cancel();
    let question = DeclareQuestion::new("A7.AJ9.T87.AKJ8");
    assert_eq!(question.answer(&Options::new().cancel_with(cancel)).unwrap_err().kind(), ErrorKind::Interrupted);
}
