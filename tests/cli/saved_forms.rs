//! Each kind of file gives the same result in every form in which people save it.

use itertools::Itertools;

use crate::support::{ACES_TABLE, Csv, Folder, TWO_CARDS};

type Rows<'a> = &'a [&'a [&'a str]];

/// The text in each encoding, with each kind of line end.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let wide = |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect();
    let of = |text: String| {
        let marked = format!("\u{feff}{text}");
        let (cyrillic, _, is_lossy) = encoding_rs::WINDOWS_1251.encode(&text);
        let unicode = [wide(u16::to_le_bytes, &marked), wide(u16::to_be_bytes, &marked)];
        let narrow = [marked.into_bytes(), text.clone().into_bytes()].into_iter();
        narrow.chain(unicode).chain((!is_lossy).then(|| cyrillic.into_owned())).collect_vec()
    };
    [text.to_owned(), text.replace('\n', "\r\n")].into_iter().flat_map(of).collect()
}

/// The rows with each delimiter and as Markdown, bare and under a title with empty rows between them.
fn layouts(rows: Rows) -> Vec<String> {
    let delimited = |delimiter: &str| {
        let cell = |cell: &&str| if cell.contains(delimiter) { format!("\"{cell}\"") } else { (*cell).to_owned() };
        rows.iter().map(|row| row.iter().map(cell).join(delimiter)).collect_vec()
    };
    let mut markdown = rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect_vec();
    markdown.insert(1, format!("|{}", ":--|".repeat(rows[0].len())));
    let forms = [(delimited(","), ",,"), (delimited(";"), ";;"), (delimited("\t"), "\t"), (markdown, "")];
    let both = |(lines, empty): (Vec<String>, &str)| {
        [lines.join("\n"), format!("Таблица 1, как напечатано\n\n{}\n\n", lines.join(&format!("\n{empty}\n")))]
    };
    forms.into_iter().flat_map(both).collect()
}

#[track_caller]
fn assert_all_give(folder: &Folder, file: &str, forms: Vec<String>, command: &str, expected: impl Fn(&str) -> bool) {
    for (form, bytes) in forms.iter().flat_map(|form| encodings(form).into_iter().map(move |bytes| (form, bytes))) {
        folder.write(file, &bytes);
        let outcome = folder.run(command);
        assert!(outcome.status == Some(0) && expected(&outcome.out), "{form}\n{bytes:?}\n{outcome:?}");
    }
}

#[test]
fn scenarios() {
    let scenario = "title = 'Тузы'\ndeck = 'preference'\n\n[deal]\n'рука' = { known = 'Т7 ТВ9 10 -', size = 7 }\n\n\
                    [[table]]\nname = 't'\nvalues.aces = '''\n  E(len(рука & aces))\n  - 2'''\n";
    let scenario = format!(
        "params.big = 1_000_000\nparams.small = -0.5\n{}",
        scenario.replace("- 2", "- big / 1000000 + 2 * small")
    );
    let pasted = scenario.replace("1_000_000", "1\u{a0}000 000").replace("-0.5", "−0,5").replace(" = ", "\u{a0}=\t");
    let forms = vec![format!("```toml\n{scenario}```\n"), pasted.replace("- big", "−\u{a0}big"), scenario];
    assert_all_give(&Folder::new(), "s.toml", forms, "run s.toml --format csv", |out| out.contains(",1,13,"));
    Folder::with("params.n = 1,500").run("run s.toml").exits(2).says("a decimal or a thousands mark");
}

#[test]
fn published_tables() {
    let values = "values = { deals = 'deals()', loss = '-E(len(hand & aces))' }";
    let claim = "[[claim]]\nname = 'c'\ntable = 't'\nfile = 'printed.csv'";
    let folder = Folder::with(&format!(
        "deck = 'poker'\nparams.n = [2, 5]\ndeal.hand = '{{n}}'\n[[table]]\nname = 't'\n{values}\n{claim}"
    ));
    let tables: [Rows; 3] = [
        &[&["n", "name", "published"], &["5", "deals", "2598960"], &["2", "loss", "-0.1538"]],
        &[&["Published", "NAME", "N"], &["2 598 960", "deals", "5"], &["-0,1538", "loss", "2"]],
        &[&["name", "n", "published"], &["deals", "5", "2\u{a0}598\u{202f}960"], &["loss", "2", "−0,1538"]],
    ];
    let expected = ["c[n=5,name=deals] 2598960 confirmed", "c[n=2,name=loss] -0.153846153846154 confirmed"];
    let is_right = |out: &str| Csv::parse(out).pick("claim computed verdict") == expected;
    assert_all_give(&folder, "printed.csv", tables.map(layouts).concat(), "verify s.toml --format csv", is_right);
}

#[test]
fn batches_of_deals() {
    let (declarer, left, right) = ("10987 8 987 98", "ТК ДВ10 Т ТКД10", "ДВ 97 КДВ10 В7");
    let tables: [Rows; 2] = [
        &[&["declarer", "left", "right", "strain", "leader"], &[declarer, left, right, "misere", "right"]],
        &[&["Leader", "STRAIN", "Right", "Left", "Declarer"], &["Right", "Misere", right, left, declarer]],
    ];
    let is_right = |out: &str| Csv::parse(out).pick("tricks") == ["1"];
    assert_all_give(&Folder::new(), "deals.csv", tables.map(layouts).concat(), "solve --batch deals.csv", is_right);
}

#[test]
fn accordion_input() {
    let mut forms = layouts(&[&["2H", "7S", ""], &["AD", "AC", ""], &["2C", "7C", "AH"]]);
    forms.push("2H\u{a0}7S\nAD AC\n2C 7C AH\n".to_owned());
    assert_all_give(&Folder::new(), "input.txt", forms, "accordion input.txt", |out| {
        out == "0.002020 0.165657 0.832323\n"
    });
}

#[test]
fn numbers_in_a_scenario_s_list_that_have_two_readings_are_refused() {
    let folder =
        |list: &str| Folder::with(&format!("[params]\nx = {list}\n[[table]]\nname = 't'\nvalues = {{ v = 'x' }}"));
    for (list, cause) in [
        ("[0,5, 1,25, 2,75]", "could part two numbers"),
        ("[1,500, 2,250]", "could part two numbers"),
        ("[1 000, 2 000]", "`_` between thousands"),
        ("{ from = 0, to = 1, step = 0,25 }", "a decimal or a thousands mark"),
    ] {
        folder(list).run("run s.toml").exits(2).says(cause);
    }
    for list in ["[5,1,3,2]", "[1,2, 3,4]", "[5,1,3, 2]"] {
        assert_eq!(folder(list).run("run s.toml --format csv").csv().rows.len(), 4, "{list}");
    }
}

#[test]
fn a_mistyped_line_of_cards_is_no_title() {
    let folder = Folder::new();
    folder.write("in.txt", "2H 7X\nAD AC\nKS KD\n2C 7C AH\n");
    folder.run("accordion in.txt").exits(2);
    folder.write("in.txt", "As printed\n2H 7S\nAD AC\n2C 7C AH\n");
    assert_eq!(folder.run("accordion in.txt").exits(0).out, "0.002020 0.165657 0.832323\n");
}

#[test]
fn a_file_in_a_code_page_of_windows_is_read_as_it_was_written() {
    let folder = Folder::new();
    for (encoding, label) in [(encoding_rs::WINDOWS_1252, "Große Straße"), (encoding_rs::WINDOWS_1251, "Две пары")]
    {
        folder.write("s.toml", encoding.encode(&format!("[[table]]\nname = 't'\nvalues.v = \"'{label}'\"\n")).0);
        let outcome = folder.run("run s.toml --format csv --quiet --fresh");
        assert_eq!(outcome.messages, "");
        assert_eq!(outcome.csv().pick("value"), [label]);
    }
}

#[test]
fn utf_16_with_no_mark_is_refused_with_advice() {
    let folder = Folder::new();
    folder.write("s.toml", format!("{TWO_CARDS}{ACES_TABLE}").encode_utf16().flat_map(u16::to_le_bytes).collect_vec());
    folder.run("run s.toml").exits(2).says("in UTF-8");
}
