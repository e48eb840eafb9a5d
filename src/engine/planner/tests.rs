//! Every technique against going through the deals one by one.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::RngExt;

use super::techniques::TECHNIQUES;
use super::{SUBPLANNER, technique_named};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::limits::DEFAULT_MEMORY;
use crate::base::number::Number;
use crate::base::vector::ROWS;
use crate::cards::CardSet;
use crate::engine::convolve::{Convolve, WorkBudget, best_direct_draw};
use crate::engine::cost::Cost;
use crate::engine::enumerate::Plain;
use crate::engine::job::Job;
use crate::engine::plan::{Plan, Work};
use crate::engine::point::Point;
use crate::engine::ranges::{BoardByBoard, CountShowdown, HeadsUp, SweepSharedZone};
use crate::engine::request::Request;
use crate::engine::sample::{ColumnSampler, DealSource, RandomWords};
use crate::engine::seats;
use crate::engine::stages::StepByStep;
use crate::engine::tally::{Summary, Terms};
use crate::engine::technique::{Alternatives, CountingProblem, Offer, Technique, TrialBudget};
use crate::engine::work::{Execution, Strides};
use crate::expr::compile::Workspace;
use crate::scenario::{self, Method, Scenario};
use crate::testing::generate::{Generator, Term};
use crate::testing::{generator, seeds};

/// Deals by key; `None` if some deal reaches a fault.
type Frequencies = Option<BTreeMap<Vec<Number>, Number>>;

fn compile(text: &str) -> Result<(Workspace, Point)> {
    let scenario = Scenario::parse("generated", text)?;
    let context = scenario.tables[0].context(&scenario)?;
    let names = scenario.names(&[]);
    let mut workspace = Workspace::new(context.setup(names)?);
    let point = Point::compile(&context, 0, names, &mut workspace)?;
    Ok((workspace, point))
}

pub(super) fn job_of(text: &str) -> Result<Job> {
    let (mut workspace, point) = compile(text)?;
    Ok(Job::new(&mut workspace, &[point]).0)
}

fn meets(given: &[Term<bool>], deal: &[CardSet]) -> Option<bool> {
    given.iter().try_fold(true, |holds, condition| if holds { (condition.meaning)(deal) } else { Some(false) })
}

fn by_oracle(generator: &Generator, given: &[Term<bool>], keys: &[Term<Number>]) -> Frequencies {
    let mut counts: BTreeMap<Vec<Number>, Number> = BTreeMap::new();
    for deal in generator.deals().into_iter().filter(|deal| generator.weight(deal) > 0) {
        if meets(given, &deal)? {
            let key = keys.iter().map(|key| (key.meaning)(&deal)).collect::<Option<_>>()?;
            *counts.entry(key).or_default() += &generator.weight(&deal).into();
        }
    }
    Some(counts)
}

/// Makes the same plan each time.
type Planning<'a> = Box<dyn Fn() -> Option<Plan> + 'a>;

/// Asks one technique for its plan.
type Offering<'a> = Box<dyn Fn(&CountingProblem, &Alternatives) -> Option<Plan> + 'a>;

fn offered(offer: Offer) -> Option<Plan> {
    match offer {
        Offer::Plan(plan) | Offer::Decisive(plan) => Some(plan),
        Offer::None | Offer::Obstacle(_) => None,
    }
}

/// Now and then the strides are saved as text, and taken up by those of a new plan.
fn finish(mut strides: Box<dyn Strides>, mut summary: Summary, planning: &Planning) -> Result<Summary, ()> {
    for taken in 1u32.. {
        if strides.stride(&mut summary, Control::default()).unwrap() {
            break;
        }
        if taken.is_power_of_two()
            && let Work::Strides(fresh, _) = planning().unwrap().parts.remove(0).work
        {
            let saved = serde_json::to_string(&strides.save()).unwrap();
            strides = fresh;
            assert!(strides.restore(&serde_json::from_str(&saved).unwrap(), Control::default()));
        }
    }
    Ok(summary)
}

fn by_plan(mut plan: Plan, planning: &Planning) -> Frequencies {
    let work = plan.parts.remove(0).work.into_chunks(|strides, summary| finish(strides, summary, planning)).unwrap();
    let mut summary = Summary::default();
    let execution = Execution { work: &*work, control: Control::default(), max_memory: None };
    execution.run(0..work.count(), &mut summary, &mut |_, _| Ok(())).unwrap();
    if summary.fault().is_some() {
        return None;
    }
    let counts: BTreeMap<_, _> =
        summary.groups(0).map(|(key, moments)| (key.clone(), moments.sum(Terms::MEMBERS))).collect();
    assert_eq!(counts.values().cloned().sum::<Number>(), summary.deals);
    Some(counts)
}

/// Each technique as it is planned, and those that go in strides with the smallest strides and next to no trial.
fn plannings<'a>(job: &'a Job, request: &'a Request) -> Vec<Planning<'a>> {
    let ask = move |trials: fn() -> TrialBudget, offer: Offering<'a>| -> Planning<'a> {
        Box::new(move || {
            let alternatives =
                Alternatives { plain: Cost::seconds(0.4), offers: Vec::new(), budget: Cost::seconds(0.4) };
            offer(&CountingProblem::new(job, request, &trials(), SUBPLANNER, Control::default()), &alternatives)
        })
    };
    let mut plannings = Vec::new();
    for technique in TECHNIQUES.into_iter().chain([&Plain as &dyn Technique]) {
        plannings.push(ask(
            TrialBudget::new,
            Box::new(move |problem, alternatives| offered(technique.offer(problem, alternatives))),
        ));
    }
    for trials in [TrialBudget::tiny::<0>, TrialBudget::tiny::<30_000>] {
        plannings.push(ask(trials, Box::new(|problem, alternatives| offered(Convolve.offer(problem, alternatives)))));
    }
    plannings.push(ask(
        TrialBudget::tiny::<0>,
        Box::new(|problem, alternatives| offered(StepByStep.offer(problem, alternatives))),
    ));
    for trials in [TrialBudget::new, TrialBudget::tiny::<30_000>] {
        let by_seats =
            |problem: &CountingProblem, _: &Alternatives| offered(seats::offer_within(problem, 1, Cost::seconds(0.1)));
        plannings.push(ask(
            trials,
            Box::new(move |problem, alternatives| by_seats(problem, alternatives).filter(|_| !problem.has_ranges())),
        ));
    }
    for is_pairwise in [false, true] {
        let sweep = move |problem: &CountingProblem, _: &Alternatives| {
            let mut zone = HeadsUp::of_two_cards(job, &problem.aggregation)
                .filter(|zone| !is_pairwise || zone.can_be_pairwise())?;
            zone.is_pairwise = is_pairwise;
            Some(SweepSharedZone::plan(zone, problem))
        };
        plannings.push(ask(TrialBudget::new, Box::new(sweep)));
    }
    plannings
}

/// How many tables each technique gave, with `in strides` after those that planning did not finish.
type Taken = BTreeMap<String, u64>;

const FAULT: &str = "a fault";

/// The plan, with its work made again from its arguments alone.
fn rebuilt(job: &Job, request: &Request, mut plan: Plan) -> Plan {
    let part = &mut plan.parts[0];
    let trials = TrialBudget::new();
    let problem = CountingProblem::new(job, request, &trials, SUBPLANNER, Control::default());
    let mut work = technique_named(part.technique.stored).unwrap().work(&problem, &part.arguments).unwrap();
    assert_eq!(work.list(), part.work.list());
    part.work = work;
    plan
}

fn compare_techniques(job: &Job, expected: &Frequencies, text: &str, taken: &mut Taken) {
    // Under `auto` a count step by step would not take up its saved states.
    let mut request = Request::default();
    request.settings.method = Some(Method::Exact);
    for planning in plannings(job, &request) {
        let Some(plan) = planning() else { continue };
        let manner = if matches!(plan.parts[0].work, Work::Strides(..)) { " in strides" } else { "" };
        let technique = format!("{}{manner}", plan.parts[0].technique.stored);
        if taken.get(&technique).is_none_or(|times| times % 4 == 0) {
            let resumed = rebuilt(job, &request, planning().unwrap());
            assert_eq!(by_plan(resumed, &planning), *expected, "{technique} from its arguments:\n{text}");
        }
        assert_eq!(by_plan(plan, &planning), *expected, "{technique}:\n{text}");
        *taken.entry(technique).or_default() += u64::from(expected.as_ref().is_some_and(|counts| counts.len() > 1));
    }
}

/// Only tables of several rows count as a technique taken, so that none passes on trivial cases alone.
fn compare(generator: &Generator, given: &[Term<bool>], keys: &[Term<Number>], taken: &mut Taken) {
    let by = keys.iter().enumerate().map(|(at, key)| format!("by.k{at} = {:?}\n", key.text)).join("");
    let text = format!("{}[[table]]\nname = 't'\n{by}", generator.heading(given));
    let expected = by_oracle(generator, given, keys);
    *taken.entry(FAULT.to_owned()).or_default() += u64::from(expected.is_none());
    let Ok(job) = job_of(&text) else {
        return assert!(expected.is_none_or(|counts| counts.is_empty()), "{:?}\n{text}", compile(&text).err());
    };
    // The techniques for ordered zones are right for any places.
    compare_techniques(&Job { has_order: true, ..job }, &expected, &text, taken);
}

/// `None` if the technique makes no offer, even with no alternative to beat.
fn by_technique(job: &Job, technique: &dyn Technique, budget: Cost) -> Option<Frequencies> {
    let (request, trials) = (Request::default(), TrialBudget::new());
    let problem = CountingProblem::new(job, &request, &trials, SUBPLANNER, Control::default());
    let alternatives = Alternatives { plain: Cost::ENDLESS, offers: Vec::new(), budget };
    let planning: Planning = Box::new(|| offered(technique.offer(&problem, &alternatives)));
    Some(by_plan(planning()?, &planning))
}

/// The oracle for larger questions: plain enumeration, which the tests with `compare` hold against the closures.
fn by_enumeration(job: &Job) -> Frequencies {
    by_technique(job, &Plain, Cost::ENDLESS).unwrap()
}

#[test]
fn every_exact_technique_gives_the_integers_of_plain_enumeration() {
    let mut taken = BTreeMap::new();
    for seed in seeds(400) {
        let mut generator = Generator::new(generator(seed), 4000, false);
        let given = (0..generator.rng.random_range(0..=2)).map(|_| generator.truth(2)).collect_vec();
        let keys =
            (0..generator.rng.random_range(1..=2)).map(|_| generator.number(2 + seed as usize % 2)).collect_vec();
        compare(&generator, &given, &keys, &mut taken);
    }
    let techniques =
        ["enumerate", "lump", "symmetry", "convolve", "convolve in strides", "poker_classes", "alike_seats"];
    assert!(techniques.iter().all(|&technique| taken[technique] >= 12), "{taken:?}");
    assert!(taken["step_by_step"] >= 12 && taken["step_by_step in strides"] >= 12, "{taken:?}");
    assert!(taken[FAULT] >= 5, "few scenarios reached a fault: {taken:?}");
}

#[test]
fn so_do_the_techniques_for_two_hands_with_weighted_and_unmentioned_ranges() {
    let (mut taken, mut unmentioned) = (BTreeMap::new(), 0);
    for seed in seeds(75) {
        let mut generator = Generator::new(generator(seed), 26_000, true);
        generator.add_ranges();
        let given = (0..seed % 2).map(|_| generator.truth(0)).collect_vec();
        let mut keys = vec![generator.number(1)];
        keys.extend((seed % 3 > 0).then(|| generator.contest()));
        let mentions = keys.iter().map(|key| &key.text).chain(given.iter().map(|condition| &condition.text)).join("");
        unmentioned += u64::from(generator.heading(&[]).contains("z1 = { range") && !mentions.contains("z1"));
        compare(&generator, &given, &keys, &mut taken);
    }
    let techniques = ["enumerate", "shared_zone", "showdown", "by_hands"];
    assert!(techniques.iter().all(|&technique| taken[technique] >= 12) && unmentioned >= 2, "{taken:?}, {unmentioned}");
}

#[test]
fn large_hands_are_counted_board_by_board_as_deal_by_deal() {
    const ITEMS: [&str; 7] = ["AAx", "AKQ", "KKx ss:0.5", "AsQx", "JQx@30", "Khxx:0.25", "TJx ds"];
    const KEYS: [&str; 5] = [
        "share(strength(a + board), strength(b + board))",
        "rank(a) < rank(b + board)",
        "strength(a + board) < strength(b + board)', 'len(b & aces)', 'len((a + board) & kings)",
        "share(hcp(a), hcp(b))', 'rank(a + board) == rank(b + board)",
        "len(a & tens) + len(b & tens)",
    ];
    let mut taken = Taken::new();
    for seed in seeds(15) {
        let mut random = generator(seed);
        let mut zone = |size: usize| {
            let items = (0..2).map(|_| ITEMS[random.random_range(0..ITEMS.len() - usize::from(size == 3))]);
            let longer = |item: &str| {
                let (cards, rest) = item.split_at(item.find([' ', ':', '@']).unwrap_or(item.len()));
                format!("{cards}{}{rest}", "x".repeat(size - 3))
            };
            format!("{{ range = '{}', size = {size} }}", items.map(longer).join(", "))
        };
        let (first, second) = (zone(3 + seed as usize % 2), if seed % 3 == 0 { "2".to_owned() } else { zone(3) });
        let board = if seed % 4 == 0 { "{ known = 'Qd', size = 3 }" } else { "2" };
        let text = format!(
            "deck = {{ ranks = 'T J Q K A', suits = 's h d', jokers = {} }}\n\
             deal = {{ a = {first}, b = {second}, board = {board} }}\n[[table]]\nname = 't'\nby = ['{}']",
            u8::from(seed % 7 == 0),
            KEYS[seed as usize % KEYS.len()]
        );
        let job = job_of(&text).unwrap();
        if let Some(counted) = by_technique(&job, &BoardByBoard, Cost::ENDLESS) {
            assert_eq!(counted, by_enumeration(&job), "{text}");
            *taken.entry(KEYS[seed as usize % KEYS.len()].to_owned()).or_default() += 1;
        }
    }
    // The last key joins the hands by no comparison, so the technique may decline it.
    assert!(KEYS[..4].iter().all(|&key| taken.get(key) >= Some(&2)), "{taken:?}");
}

/// Holds a count by pairs, or one by a sweep, against plain enumeration.
fn compare_heads_up(text: &str, is_pairwise: bool) {
    let job = job_of(text).unwrap();
    let (request, trials) = (Request::default(), TrialBudget::new());
    let problem = CountingProblem::new(&job, &request, &trials, SUBPLANNER, Control::default());
    let planning: Planning = Box::new(|| {
        let mut heads_up = HeadsUp::of_two_cards(&job, &problem.aggregation)?;
        heads_up.is_pairwise = is_pairwise;
        Some(SweepSharedZone::plan(heads_up, &problem))
    });
    assert_eq!(by_plan(planning().unwrap(), &planning), by_enumeration(&job), "{text}");
}

/// The villain has enough alike hands for them to be looked up.
#[test]
fn so_is_a_range_against_very_many_alike_hands() {
    const HEROES: [&str; 3] = ["TT+, AQs", "AK:0.37, JJ, T9s:0.5", "AsKs, 8h8d, 9c7c"];
    const VILLAINS: [&str; 3] = ["2", "{ range = '66+, A6+, K6+, Q6+' }", "{ range = 'A6+, K6+, Q6+, 99+:0.5' }"];
    const BOARDS: [&str; 3] = ["7s 6s 6h", "As Ts 9d Kh", "Qd Jd 8d 8s"];
    for seed in seeds(5) {
        let mut random = generator(seed);
        let [a, b, board] = [HEROES, VILLAINS, BOARDS].map(|all| all[random.random_range(0..all.len())]);
        let text = format!(
            "deck = 'short'\ndeal = {{ a = {{ range = '{a}' }}, b = {b}, board = {{ known = '{board}', size = 5 }} }}\n\
             [[table]]\nname = 't'\nby = ['share(strength(a + board), strength(b + board))', 'starting_hand(a)']"
        );
        compare_heads_up(&text, true);
    }
}

/// Enough hands for a radix sort, enough boards to fill narrow counts, and buckets that come and go with the board.
#[test]
fn so_are_long_ranges_with_many_buckets() {
    const RANGES: [&str; 4] = ["88+, A9+", "TT+, AJ+, KQ, 98s", "99+:0.5, AT+, KJs:0.25", "JJ+:0.37, AQ+:0.911, T9"];
    const BUCKETS: [&str; 5] = [
        "starting_hand(a)', 'starting_hand(b)",
        "starting_hand(a)', 'category(b + board)",
        "category(a + board)', 'hcp(b + board)",
        "strength(b + board)",
        "len(board & spades) > 2', 'rank(b + board) == 14",
    ];
    for seed in seeds(5) {
        let mut random = generator(seed);
        let [a, b] = [(); 2].map(|()| RANGES[random.random_range(0..RANGES.len())]);
        let text = format!(
            "deck = 'short'\n\
             deal = {{ a = {{ range = '{a}' }}, b = {{ range = '{b}' }}, board = {{ known = '7s 6s 6h', size = 5 }} }}\n\
             [[table]]\nname = 't'\nby = ['share(strength(a + board), strength(b + board))', '{}']",
            BUCKETS[seed as usize % BUCKETS.len()]
        );
        compare_heads_up(&text, false);
    }
}

#[test]
fn a_showdown_is_counted_as_deal_by_deal() {
    const HANDS: [&str; 8] = [
        "{ range = 'AA, KK, AK' }",
        "{ range = 'QQ+:0.5, AQs, KJo:0.25' }",
        "{ range = 'AK:0.37, KQ:0.911, TT:0.0003, JTs' }",
        "{ range = 'AsKs, AhQh, KhKd, JsTd, QsQd:0.5' }",
        "{ range = 'JJ, TT, QJs' }",
        "{ range = 'AKs, AQs, ATs' }",
        "{ known = 'Jh', size = 2 }",
        "2",
    ];
    const KEYS: [&str; 7] = [
        "share(ALL)",
        "share(ALL)', 'starting_hand(a)', 'len(b & aces)",
        "share(ALL)', 'category(b + board)', 'len(board & kings)",
        "v(b) == max(ALL)",
        "v(a) > v(b) and v(a) > v(c)', 'len(c & spades) > len(b & spades)",
        "if v(c) < max(ALL) then 0 else hcp(c) + len(a & tens)",
        // The order among losers is not kept, so the technique may not count these by all three hands' winners.
        "v(a) < v(b)', 'v(b) < v(c)",
    ];
    const GIVEN: [&str; 4] = ["true", "hcp(a + board) >= 12", "len(board & aces) == 0", "share(ALL) < 1"];
    let mut taken = Taken::new();
    for seed in seeds(35) {
        let mut random = generator(seed);
        let mut names = vec!["a", "b", "c"];
        let mut deal = String::new();
        let has_fourth = random.random_bool(0.4);
        for name in &names {
            let most = if has_fourth || *name != "b" { HANDS.len() - 1 } else { HANDS.len() };
            let mut hand = HANDS[random.random_range(0..most)];
            if deal.contains("'Jh'") && hand.contains("'Jh'") {
                hand = "'Ts Kd'";
            }
            deal += &format!("{name} = {hand}, ");
        }
        if has_fourth {
            names.push("d");
            deal += ["d = 'Th Ad', ", "d = { range = 'TT, ATs:0.5' }, "][random.random_range(0..2)];
        }
        let boards = ["3", "{ known = 'Qc Kc', size = 3 }", "{ known = 'Qc Ac Tc', size = 5 }", "'Qc Jc Kc Jd'"];
        let board = boards[random.random_range(usize::from(has_fourth || deal.contains("= 2,"))..boards.len())];
        let key = KEYS[seed as usize % KEYS.len()];
        let text = format!(
            "deck = {{ ranks = 'T J Q K A', suits = 's h d c' }}\ngiven = '{}'\nlet.'v(hand)' = 'strength(hand + board)'\n\
             deal = {{ {deal}board = {board} }}\n[[table]]\nname = 't'\nby = ['{key}']",
            GIVEN[random.random_range(0..2 * GIVEN.len()).saturating_sub(GIVEN.len())]
        );
        let text = text.replace("ALL", &names.iter().map(|name| format!("v({name})")).join(", "));
        // Known cards may leave a range nothing.
        let Ok(job) = job_of(&text) else { continue };
        if let Some(counted) = by_technique(&job, &CountShowdown, Cost::seconds(0.5)) {
            let expected = by_enumeration(&job);
            assert_eq!(counted, expected, "{text}");
            *taken.entry(key.to_owned()).or_default() += u64::from(expected.is_some_and(|counts| counts.len() > 1));
        }
    }
    assert!(KEYS[..6].iter().all(|&key| taken.get(key) >= Some(&2)), "{taken:?}");
}

#[test]
fn matches_in_an_ordered_zone_are_counted_by_rook_numbers() {
    const IS_MATCH: [&str; 5] = [
        "rank(nth(pile, i)) == 12 + i % 3",
        "rank(nth(pile, i)) != 12 + i % 2",
        "len(nth(pile, i) & (if i % 2 == 0 then spades else hearts)) == 1",
        "rank(nth(pile, i)) >= 12 + i % 3",
        "nth(pile, i) in aces",
    ];
    const KEYS: [&str; 6] = [
        "count(i in 1..n: is_match(i))",
        "any(i in 1..n: is_match(i))",
        "all(i in 2..n: not is_match(i))",
        "sum(i in 1..n where is_match(i): i)",
        "sum(i in 1..n: if is_match(i) then 3 else -1) / 2",
        "sum(i in 1..n: len(nth(pile, i) & (if i <= 2 then aces else kings)))",
    ];
    let decks = ["ranks = 'Q K A', suits = 's h'", "ranks = 'J Q K A', suits = 's h'"];
    let mut taken = Taken::new();
    for (deck, size, is_match, key) in itertools::iproduct!(decks, [3, 6], IS_MATCH, KEYS) {
        let given = if size == 3 { "count(i in 1..n: is_match(i)) != 2" } else { "true" };
        let text = format!(
            "deck = {{ {deck} }}\ngiven = '{given}'\ndeal = {{ pile = {{ size = {size}, ordered = true }} }}\n\
             let = {{ n = {size}, 'is_match(i)' = '{is_match}' }}\n[[table]]\nname = 't'\nby = '{key}'"
        );
        let job = job_of(&text).unwrap();
        compare_techniques(&job, &by_enumeration(&job), &text, &mut taken);
    }
    assert!(taken["matches"] >= 15, "{taken:?}");
}

#[test]
fn alike_seats_are_counted_as_if_each_had_a_state() {
    const FEATURES: [&str; 7] = [
        "len(p & aces)",
        "rank(p)",
        "count(s in suits: len(p & s) == 0)",
        "max(r in ranks: len(p & r))",
        "hcp(p) + len(p & spades)",
        "len((deck - p) & kings)",
        "rank(p) / (1 + len(p & hearts))",
    ];
    let mut taken = Taken::new();
    for seed in seeds(36) {
        let mut random = generator(seed);
        let mut feature = || FEATURES[random.random_range(0..FEATURES.len())];
        let (first, second, third) = (feature(), feature(), feature());
        let (seats, size, deck) = match seed % 4 {
            0 => ("a, b, c", 2, "ranks = 'Q K A', suits = 's h d'"),
            1 => ("a, b, c, d", 2, "ranks = 'K A', suits = 's h', copies = 2"),
            2 => ("a, b, c", 3, "ranks = 'T J Q K A', suits = 's h'"),
            _ => ("a, b, c, d, e", 1, "ranks = 'J Q K A', suits = 's h'"),
        };
        let zones = seats.split(", ").map(|seat| format!("{seat} = {size}")).join(", ");
        let (hero, own) = if seed % 4 == 0 { (", hero = 1", "rank(hero)") } else { ("", "1") };
        let given = match seed % 3 {
            0 => "true".to_owned(),
            1 => format!("all(p in [{seats}]: {third} != 1)"),
            _ => format!("any(p in [{seats}]: {third} >= 2)"),
        };
        let keys = format!("'count(p in [{seats}]: {first} >= {own})', 'max(p in [{seats}]: {second})'");
        let text = format!(
            "deck = {{ {deck} }}\ngiven = '{given}'\ndeal = {{ {zones}{hero} }}\n[[table]]\nname = 't'\nby = [{keys}]"
        );
        let job = job_of(&text).unwrap();

        let (request, trials) = (Request::default(), TrialBudget::new());
        let problem = CountingProblem::new(&job, &request, &trials, SUBPLANNER, Control::default());
        compare_techniques(&job, &by_enumeration(&job), &text, &mut taken);
        let are_alike = offered(seats::offer_within(&problem, 3, Cost::ENDLESS)).is_some();
        *taken.entry("three alike".to_owned()).or_default() += u64::from(are_alike);
    }
    assert!(["alike_seats", "alike_seats in strides", "three alike"].iter().all(|&kind| taken[kind] >= 7), "{taken:?}");
}

#[test]
fn direct_draws_are_uniform_over_the_deals_that_meet_the_condition() {
    const DRAWS_EACH: usize = 40;
    let (mut statistic, mut freedom, mut partial, mut whole) = (0.0, 0.0, 0, 0);
    for seed in seeds(600) {
        let mut generator = Generator::new(generator(seed), 600, false);
        let mut given = vec![generator.truth(2), generator.truth(1)];
        if seed % 3 == 0 {
            given[0] = generator.uncountable();
        }
        let Some(meeting) = generator
            .deals()
            .into_iter()
            .map(|deal| Some(meets(&given, &deal)?.then_some(deal)))
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let mut seen: BTreeMap<Vec<CardSet>, usize> = meeting.into_iter().flatten().map(|deal| (deal, 0)).collect();
        let text = format!("{}[[table]]\nname = 't'\nby = '0'", generator.heading(&given));
        let Ok((workspace, point)) = compile(&text) else { continue };
        let Workspace { setup, graph, .. } = &workspace;
        let conditions = graph.conjuncts(point.given);
        let Some(draw) = best_direct_draw(
            graph,
            &setup.deck,
            &conditions,
            &mut WorkBudget::new(1e8, DEFAULT_MEMORY),
            Control::default(),
        ) else {
            continue;
        };
        let is_whole = draw.conditions.len() == conditions.len();
        assert!(!is_whole || draw.deals == seen.len().into(), "seed {seed}:\n{text}");
        if seen.len() < 2 {
            continue;
        }
        *(if is_whole { &mut whole } else { &mut partial }) += 1;

        let job = Job::counting(&workspace, &point);
        let (source, mut words) =
            (DealSource::new(&job, Some(draw), 0.0), RandomWords::new(scenario::Generator::Xoshiro, seed, 0));
        let (mut sampler, mut wanted) =
            (ColumnSampler::new(&source, &source.program), (DRAWS_EACH * seen.len()) as u64);
        while wanted > 0 {
            wanted -= sampler.next(&mut words, wanted).accepted;
            for row in (0..ROWS).filter(|&row| sampler.machine.live()[row] != 0) {
                let places = sampler.machine.deal(&setup.layout, row);
                let deal = setup.zones.iter().map(|(_, zone)| zone.cards(&places)).collect_vec();
                *seen.get_mut(&deal).unwrap_or_else(|| panic!("seed {seed} drew a deal that fails:\n{text}")) += 1;
            }
        }
        let own: f64 = seen.values().map(|&times| (times as f64 - DRAWS_EACH as f64).powi(2) / DRAWS_EACH as f64).sum();
        let own_freedom = (seen.len() - 1) as f64;
        assert!(
            own < own_freedom + 6.0 * (2.0 * own_freedom).sqrt() + 12.0,
            "seed {seed}: chi-square {own} on {own_freedom}\n{text}"
        );
        (statistic, freedom) = (statistic + own, freedom + own_freedom);
    }
    assert!((statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "chi-square {statistic} on {freedom}");
    assert!(whole >= 25 && partial >= 5, "{whole} whole and {partial} partial draws");
}
