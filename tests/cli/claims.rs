//! Verdicts on single figures, and every key of a claim.

use itertools::Itertools;

use crate::support::{Folder, TWO_CARDS, number};

/// 198 of 1326, or 0.149321…, or 1 in 6.697.
const AN_ACE: &str = "P(n > 0)";
const SAMPLED: &str = "run = { method = 'sample', samples = 10000 }";

fn scenario(cases: &[(&str, &str, &str, &str)]) -> String {
    let claim = |(at, (value, published, keys, _)): (usize, &(&str, &str, &str, &str))| {
        format!("[[claim]]\nname = 'c{at}'\nvalue = \"{value}\"\npublished = '{published}'\n{keys}\n")
    };
    format!("{TWO_CARDS}let = {{ n = 'len(hand & aces)' }}\n{}", cases.iter().enumerate().map(claim).join(""))
}

/// A case is a value, its figure, more keys, and the verdict with whether the claim passes.
#[track_caller]
fn check(cases: &[(&str, &str, &str, &str)]) {
    let folder = Folder::with(&scenario(cases));
    folder.run("verify s.toml").exits(cases.iter().any(|case| case.3.ends_with("false")).into());
    for (case, found) in cases.iter().zip_eq(folder.csv("results/claims.csv").pick("verdict passed")) {
        assert_eq!(found, case.3, "{case:?}");
    }
}

#[test]
fn a_figure_is_read_as_it_was_printed() {
    let figures = ["0.149", "14.93%", "14,93 %", "1 in 6.7", "1 in 7", "198/1326", "< 15%", "> 0.149", "1.49e-1"];
    check(&figures.map(|figure| (AN_ACE, figure, "", "confirmed true")));
    let figures = ["0.151", "14.95%", "1 in 6.5", "149/1000", "< 14.9%", "> 0.15"];
    check(&figures.map(|figure| (AN_ACE, figure, "", "contradicted false")));
    check(&[
        ("deals()", "1 326", "", "confirmed true"),
        ("deals()", "1,326", "decimal = '.'", "confirmed true"),
        ("deals()", "1,326", "decimal = ','", "contradicted false"),
        ("P(n == 1) > P(n == 2)", "true", "", "confirmed true"),
        ("P(n == 1) > P(n == 2)", "false", "", "contradicted false"),
    ]);
}

#[test]
fn the_decimal_mark_of_a_claim_overrides_the_files() {
    let claims = scenario(&[("1.326", "1,326", "", ""), ("1326", "1,326", "decimal = '.'", "")]);
    Folder::with(&format!("decimal = ','\n{claims}")).run("verify s.toml").exits(0).says("2 of 2");
}

#[test]
fn a_truncated_figure_is_near_unless_it_counts_deals_or_is_far_off() {
    check(&[
        (AN_ACE, "0.1494", "", "near true"),
        (AN_ACE, "0.14", "", "contradicted false"),
        (AN_ACE, "1 in 6.6", "", "near true"),
        (AN_ACE, "0.13", "", "contradicted false"),
        ("deals()", "1300", "round_to = 100", "confirmed true"),
        ("deals()", "1400", "round_to = 100", "contradicted false"),
        ("deals() - deals(n > 0)", "1120", "round_to = 10", "contradicted false"),
        ("1128", "1120", "round_to = 10", "near true"),
    ]);
}

#[test]
fn a_bare_zero_or_one_is_exact_for_a_probability() {
    check(&[
        (AN_ACE, "0", "", "contradicted false"),
        ("P(n == 3)", "0", "", "confirmed true"),
        ("P(n < 2)", "1", "", "contradicted false"),
        ("1 - P(n > 0)", "1", "", "contradicted false"),
        ("P(n == 1) + P(n == 2)", "0", "", "contradicted false"),
        ("E(n)", "0", "", "confirmed true"),
        ("P(n == 0) / P(n < 2)", "1", "", "confirmed true"),
    ]);
}

#[test]
fn a_tolerance_widens_the_band() {
    check(&[
        (AN_ACE, "0.1500", "tolerance = 0.001", "confirmed true"),
        (AN_ACE, "0.1500", "tolerance = 0.0005", "contradicted false"),
        (AN_ACE, "0.1500", "tolerance = '0.5%'", "confirmed true"),
        (AN_ACE, "0.1500", "tolerance = '0.4%'", "contradicted false"),
        ("6.1", "5,0", "tolerance = 1.125\ndecimal = ','", "confirmed true"),
        ("6.2", "5,0", "tolerance = 1.125\ndecimal = ','", "contradicted false"),
    ]);
}

#[test]
fn an_estimate_may_be_three_of_its_standard_errors_off() {
    // In 10,000 trials three errors are 0.010692 for the probability, and 0.4795 for its inverse.
    check(&[
        (AN_ACE, "0.1600", "samples = 10000", "consistent true"),
        (AN_ACE, "0.1601", "samples = 10000", "contradicted false"),
        ("1 / P(n > 0)", "7.17", "samples = 10000", "consistent true"),
        ("1 / P(n > 0)", "7.19", "samples = 10000", "contradicted false"),
    ]);
}

#[test]
fn a_sample_says_no_more_than_it_knows() {
    check(&[
        ("P(n == 0)", "0.85", "run = { method = 'sample', samples = 1000000 }", "confirmed true"),
        (AN_ACE, "0.1493", SAMPLED, "consistent true"),
        (AN_ACE, "0.19", SAMPLED, "contradicted false"),
        (AN_ACE, "< 0.2", SAMPLED, "confirmed true"),
        ("P(n == 2)", "0.0045", SAMPLED, "inconclusive false"),
        ("P(n == 2)", "0.0045", "run = { method = 'sample', samples = 100 }", "inconclusive false"),
        ("P(n < 2)", "0.995", "run = { method = 'sample', samples = 100 }", "inconclusive false"),
        ("E(n | n > 2)", "3", "", "inconclusive false"),
    ]);
}

#[test]
fn a_threshold_inside_the_interval_decides_nothing() {
    let folder = Folder::with(&scenario(&[(AN_ACE, "0.15", SAMPLED, "")]));
    let seen = number(&folder.run("verify s.toml --format csv").csv().rows[0], "computed") - 0.001;
    check(&[
        (AN_ACE, &format!("> {seen:.4}"), SAMPLED, "inconclusive false"),
        (&format!("P(n > 0) > {seen}"), "true", SAMPLED, "inconclusive false"),
        (&format!("P(n > 0) + (if P(n > 0) > {seen} then 5 else 0)"), "5", SAMPLED, "inconclusive false"),
        ("P(n > 0) + (if P(n > 0) > 0.1 then 5 else 0)", "5", SAMPLED, "confirmed true"),
    ]);
}

#[test]
fn an_erratum_keeps_its_verdict_and_passes_on_its_correction() {
    check(&[
        (AN_ACE, "0.194", "correct = '0.149'", "contradicted true"),
        (AN_ACE, "0.194", "correct = '0.150'", "contradicted false"),
        (AN_ACE, "0.149", "correct = '0.194'", "confirmed false"),
        (AN_ACE, "0.148", "correct = '0.149'\ndiffers = 'with replacement'", "contradicted true"),
    ]);
}

#[test]
fn a_claim_has_its_own_deal_and_conditions() {
    check(&[
        ("deals()", "52", "deal = { hand = 1 }", "confirmed true"),
        ("deals()", "198", "given = 'n > 0'", "confirmed true"),
    ]);
}

#[test]
fn swept_parameters_must_be_pinned() {
    let claim = |keys| format!("params = {{ k = [1, 2] }}\n{}", scenario(&[("deals(n == k)", "6", keys, "")]));
    Folder::with(&claim("at = { k = 2 }")).run("verify s.toml").exits(0);
    Folder::with(&claim("at = { k = 1 }")).run("verify s.toml").exits(1);
    Folder::with(&claim("")).run("verify s.toml").exits(2).says("at = { k = 1 }");
}

#[test]
fn the_file_of_verdicts_has_the_fixed_columns() {
    let folder = Folder::with(&scenario(&[("P(n == 2)", "0.45%", "source = 'A book, p. 3'\nnote = 'Rounded.'", "")]));
    folder.run("verify s.toml").exits(0);
    assert_eq!(
        folder.read("results/claims.csv"),
        "scenario,claim,published,computed,std_error,verdict,passed,method,source,note\n\
         s,c0,0.45%,0.00452488687782805,,confirmed,true,exact,\"A book, p. 3\",Rounded.\n"
    );
}
