//! Judges the cells of a published strategy chart. A cell is right if no option is better than its own.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::column::Column;
use super::error::ClaimError;
use super::expected::Sense;
use super::index::Found;
use super::judge::Judge;
use super::table::Printed;
use super::{Check, Verdict};
use crate::base::error::BadInput;
use crate::base::units::short;
use crate::engine::{Answer, Decision, OptionValue, Standing};

const DEPENDS_ON_THE_OFFER: &str = "The options on offer differ within this group, and this one is the best in only some \
                                    of its deals. Add to `by` what decides the options, or fix that with `given`.";

/// Every option that the table has, as results show it.
pub fn options_on_offer(answer: &Answer) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    for row in answer.points.iter().flat_map(|point| &point.rows) {
        let options = row.decision.iter().flat_map(|decision| &decision.options);
        names.extend(options.map(|option| row.meaning.scalar(&option.code).to_string()));
    }
    names
}

impl Judge<'_> {
    /// A cell for a range of keys, such as `13–16`, must hold for each.
    pub(super) fn check_option(&mut self, printed: &Printed, sense: Sense) -> Check {
        let blank = self.blank(printed);
        let groups = match self.expected.index.find_each(&self.keys.picks(printed), Column::Value) {
            Ok(groups) if groups.is_empty() => return blank.without_value(&ClaimError::NeverAsked.error()),
            Ok(groups) => groups,
            Err(gap) => return blank.without_value(&gap),
        };
        let published = match self.option_named(&printed.text.value) {
            Ok(published) => published,
            Err(why) => return blank.inconclusive(why),
        };
        let correct = match printed.correct.as_ref().map(|correct| self.option_named(&correct.text.value)).transpose() {
            Ok(correct) => correct,
            Err(why) => return blank.inconclusive(why),
        };

        let mut checks = Vec::new();
        for group in &groups {
            let mut check = judged(blank.clone(), &published, group);
            if let Some(correct) = &correct {
                check.passed = judged(blank.clone(), correct, group).passed;
            }
            if groups.len() > 1 && !check.verdict.agrees() {
                check.remark = Some(self.where_it_differs(group).into_iter().chain(check.remark).join(" "));
            }
            if groups.len() == 1 || !check.verdict.agrees() {
                check.row = self.claimed_row(printed, group, sense);
            }
            if let Some(doubt) = self.doubt(printed, group, sense).filter(|_| check.accuses()) {
                check = check.inconclusive(format!("It differs, but {doubt}."));
            }
            checks.push(check);
        }
        Check::worst(checks).expect("there is a group")
    }

    /// Our name for the option in a cell. The error says why it is none.
    fn option_named(&self, text: &str) -> Result<String, String> {
        match self.words.word(text) {
            Ok(option) if self.options.contains(&option) => Ok(option),
            Ok(_) => Err(format!("`{text}` is on offer nowhere in our table.")),
            Err(help) => Err(format!("`{text}` is none of our options; {help}.")),
        }
    }
}

fn judged(blank: Check, published: &str, group: &Found) -> Check {
    let decision = group.decision.as_ref().expect("each row of a strategy table has a decision");
    let name = |option: &OptionValue| group.meaning.scalar(&option.code);
    let own = decision.options.iter().find(|option| name(option).to_string() == published);
    let ours = name(own.filter(|own| own.is_best()).unwrap_or(decision.leading_options()[0]));
    let check = Check { as_printed: ours.to_string(), computed: Some(ours), ..blank };

    let contradicted = |remark: Option<String>| Check { verdict: Verdict::Contradicted, remark, ..check.clone() };
    let Some(own) = own else { return contradicted(Some(format!("`{published}` is not on offer here."))) };
    match own.standing {
        Standing::Best => {
            let others = decision.leading_options().into_iter().filter(|option| option.code != own.code);
            let others = others.map(|option| format!("`{}`", name(option))).join(" and ");
            let remark = (!others.is_empty()).then(|| format!("It ties with {others}."));
            Check { verdict: Verdict::Confirmed, passed: true, remark, ..check }
        }
        Standing::BestInSomeOffers => check.inconclusive(DEPENDS_ON_THE_OFFER.to_owned()),
        Standing::Worse => contradicted(values_compared(decision, own)),
    }
}

/// `None` if the two are means over different deals.
fn values_compared(decision: &Decision, own: &OptionValue) -> Option<String> {
    let (own, best) = (short(&own.value), short(&decision.options[0].value));
    (!decision.has_several_offers).then(|| format!("Its value is {own}, and that of the best option {best}."))
}
