//! `dealodds report`, as far as it shows without a browser. `page/tests` has the rest.

use crate::support::{ACES_TABLE, Folder, Outcome, TWO_CARDS};

fn claim(name: &str, published: &str, more: &str) -> String {
    format!("[[claim]]\nname = '{name}'\nvalue = 'P(len(hand & aces) == 2)'\npublished = '{published}'\n{more}\n")
}

/// The words of the page, without its data and tags.
fn words(page: &str) -> String {
    let body = page.split_once("<main>").unwrap().1.split_once("</main>").unwrap().0;
    let parts = body.split('<').filter(|part| !part.starts_with("script"));
    parts.filter_map(|part| Some(part.split_once('>')?.1)).collect()
}

#[test]
fn it_opens_with_the_verdicts_and_fails_when_a_claim_does() {
    let claims =
        [claim("right", "1 in 221", ""), claim("known", "0.54%", "correct = '0.45%'"), claim("wrong", "3%", "")];
    let folder = Folder::with(&format!("{TWO_CARDS}{ACES_TABLE}{}", claims.concat()));
    folder.run("report s.toml").exits(1).says("2 of 3 claims passed").says("report.html");
    let text = words(&folder.read("results/report.html"));
    let parts = [
        "Figures checked: 3. Verified: 1. Contradicted: 2.",
        "Failed claims: 1",
        "wrong3%0.452489%contradicted: FAILED",
        "Known errata: 1",
        "known Erratum, should be 0.45%.0.54%0.4525%contradicted: known erratum",
        "2 6 0.00452489 221",
    ];
    let places = parts.map(|part| text.replace(' ', "").find(&part.replace(' ', "")));
    assert!(places.iter().all(Option::is_some) && places.is_sorted(), "{places:?}\n{text}");
}

#[test]
fn a_table_stands_with_its_condition_method_and_seed() {
    let given = "given = '''(len(hand & kings) == 0\n or false) and true'''\n";
    let folder = Folder::with(&format!("{given}{TWO_CARDS}{ACES_TABLE}given = 'hcp(hand) > 0'"));
    folder.run("report s.toml --method sample --samples 5000 --seed 77 --rng chacha --deals 0").exits(0);
    let text = words(&folder.read("results/report.html"));
    for part in [
        "No published figure was checked",
        "Condition(len(hand &amp; kings) == 0 or false) and true hcp(hand) &gt; 0",
        "Sampled from 5,000 deals, seed 77, chacha.",
        "Seed77",
        "95% interval",
    ] {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
    assert!(!text.contains("Example deals"));
}

#[test]
fn the_same_results_give_the_same_page_with_no_path_and_no_address_in_it() {
    let folder = Folder::with(&format!("{TWO_CARDS}{ACES_TABLE}run.method = 'sample'"));
    folder.run("report s.toml --threads 1 --out one").exits(0);
    let mut by_whole_path = folder.command("report --threads 3 --out three");
    by_whole_path.arg(folder.path("s.toml")).assert().success();
    let page = folder.read("one/report.html");
    assert!(page == folder.read("three/report.html"));
    assert!(!page.replace("http://www.w3.org/2000/svg", "").contains("://") && !page.contains(" src="));
}

#[test]
fn finished_and_merged_work_is_not_computed_again() {
    let folder = Folder::with(&format!("run.method = 'sample'\n{TWO_CARDS}{ACES_TABLE}{}", claim("c", "0.45%", "")));
    for command in
        ["run s.toml --shard 1/2 --out parts", "run s.toml --shard 2/2 --out parts", "merge parts", "verify s.toml"]
    {
        folder.run(command).exits(0);
    }
    folder.run("report s.toml").exits(0).says("0 done, 1 skipped");
    let from_stored = folder.read("results/report.html");
    assert!(!folder.run("report s.toml --fresh").exits(0).messages.contains("skipped"));
    assert!(from_stored == folder.read("results/report.html"));
}

#[test]
fn a_bad_scenario_is_named_on_the_page_and_never_costs_the_whole_report() {
    let folder = Folder::with(&format!("{TWO_CARDS}{ACES_TABLE}"));
    folder.write("bad.toml", "dek = 'poker'");
    folder.run("report s.toml bad.toml").exits(2);
    let page = folder.read("results/report.html");
    assert!(words(&page).contains("bad: unknown key dek") && page.contains("1,128"));
    folder.run("report bad.toml").exits(2);
    assert!(page == folder.read("results/report.html"));
}

#[test]
fn other_parameters_need_a_folder_and_are_stated() {
    let folder = Folder::with(&format!("params.n = 2\ndeck = 'poker'\ndeal.hand = '{{n}}'\n{ACES_TABLE}"));
    folder.run("report s.toml --set n=3").exits(2).says("--out");
    assert!(!folder.path("results").exists());
    folder.run("report s.toml --set n=3 --out three").exits(0);
    let text = words(&folder.read("three/report.html"));
    assert!(text.contains("with n = 3") && text.contains("Exact, over 22,100 deals."), "{text}");
}

#[test]
fn what_is_too_large_for_a_page_is_said_to_be_left_out() {
    let table = "[[table]]\nname = 't'\nvalues.x = 'n * k'";
    let parameters = "params = { n = { from = 1, to = 201 }, k = { from = 1, to = 1000 } }";
    let folder = Folder::with(&format!("deck = 'poker'\ndeal.hand = '{{n % 5}}'\n{parameters}\n{table}"));
    folder.run("report s.toml").exits(0);
    let page = folder.read("results/report.html");
    assert!(page.contains("the first of 201,000 rows") && !page.contains("Download CSV"));
    let content = page.find("</main>").unwrap() - page.find("<main>").unwrap();
    assert!(content < 10_000, "{content} bytes");
    assert!(page.contains("No example deals: the deal is swept over more than 200 points."));
}

#[test]
fn a_difference_of_model_is_no_erratum_and_nothing_behind_a_table_is_hidden() {
    let table = "[[table]]\nname = 't'\nby = { held = 'min(len(hand & aces), most) * k' }\n";
    let cases = "[[case]]\nname = 'one'\nk = 1\n[[case]]\nname = 'two'\nk = 2\n";
    let rows = "[[claim]]\nname = 'rows'\ntable = 't'\nfile = 'p.csv'\n";
    let model = claim("model", "0.54%", "correct = '0.45%'\ndiffers = 'another deck'");
    let folder = Folder::with(&format!("{TWO_CARDS}params = {{ most = 2, idle = 7 }}\n{cases}{table}{rows}{model}"));
    folder.write("p.csv", "case,held,published\none,5,1%\none,6,0\n");
    folder.run("report s.toml").exits(1);
    let text = words(&folder.read("results/report.html"));
    for part in
        ["Differences of model: 1", "Parametersmost = 2 k = 1 (one), 2 (two) Method", "key: rows[case=one,held=5] case"]
    {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
    assert!(!text.contains("Known errata"));
}

#[test]
fn the_page_does_not_say_where_its_files_were() {
    let folder =
        Folder::with(&format!("{TWO_CARDS}{ACES_TABLE}\n[[claim]]\nname = 'book'\ntable = 't'\nfile = 'book.csv'"));
    folder.write("book.csv", "Aces,Ways\n0,1128\n");
    folder.run("report s.toml --out near").exits(0);
    Outcome::of(folder.command("report --out far").arg(folder.path("s.toml"))).exits(0);
    assert!(folder.read("near/report.html").contains("book.csv: checked 1 of 1"));
    assert!(folder.read("near/report.html") == folder.read("far/report.html"));
}
