use crate::base::error::Result;
use crate::{Check, Options, Scenario, Verdict};

/// Checks a table of one value, for a hand of one card. `claim` has the keys that name the `files`.
fn verify(params: &str, value: &str, claim: &str, files: &[(&str, &str)]) -> Result<Vec<Check>> {
    let text = format!(
        "deck = 'poker'\ndeal.hand = 1\nparams = {params}\n\
         [[table]]\nname = 't'\nvalues.v = '{value}'\n\
         [[claim]]\nname = 'c'\ntable = 't'\n{claim}"
    );
    let mut scenario = Scenario::parse("s", &text)?;
    for (name, contents) in files {
        scenario.attach(name, contents)?;
    }
    crate::verify(&scenario, &Options::new().threads(1))
}

#[test]
fn a_row_for_a_truth_value_that_is_not_swept_has_no_value() {
    let claim = "file = 'book.csv'\nat.wild = true";
    let files = [("book.csv", "wild,published\ntrue,1/13\nfalse,0\n")];
    let checks = verify("{ wild = [true, false] }", "P(wild and len(hand & aces) == 1)", claim, &files).unwrap();
    assert_eq!([checks[0].verdict(), checks[1].verdict()], [Verdict::Confirmed, Verdict::Inconclusive]);
    assert_eq!(checks[1].note(), "No value: the computed table has no row with wild = false.");
}

#[test]
fn a_correction_that_cannot_be_read_is_shown_in_the_errata() {
    let claim = "file = 'book.csv'\nerrata = 'errata.csv'";
    for (value, book) in [("n > 1", "n,published\n1,false\n2,false\n"), ("n", "N,Value\n1,1\n2,two?\n")] {
        let files = [("book.csv", book), ("errata.csv", "n,correct\n2,maybe\n")];
        let error = verify("{ n = [1, 2] }", value, claim, &files).unwrap_err();
        let place = error.location().unwrap();
        assert_eq!((place.file, &place.text[place.bytes]), ("errata.csv", "maybe"));
    }
}
