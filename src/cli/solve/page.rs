//! One solved deal, for people and for programs.

use itertools::Itertools;

use crate::cli::notation::Notation;
use crate::games::preference::play::{Card, Cards, Deal, Seat, Solver, Strain, Trick, best_line, lead_values};
use crate::output::{Cell, Table, View};

pub struct Solution {
    deal: Deal,
    tricks: u8,
    leads: Vec<(Card, u8)>,
    line: Vec<Trick>,
}

impl Solution {
    pub fn of(deal: Deal) -> Solution {
        Solver::with(|solver| Solution {
            deal,
            tricks: solver.tricks(&deal),
            leads: lead_values(solver, &deal),
            line: best_line(solver, &deal),
        })
    }

    /// Each trick with its number and the declarer's tricks so far.
    fn running(&self) -> impl Iterator<Item = (usize, &Trick, usize)> {
        let taken = |count: usize| self.line[..count].iter().filter(|trick| trick.winner == Seat::Declarer).count();
        self.line.iter().zip(1..).map(move |(trick, number)| (number, trick, taken(number)))
    }

    pub fn views(&self, notation: Notation) -> [View; 3] {
        let Solution { deal, tricks, .. } = self;
        let hands = Seat::NAMED.map(|(name, seat)| vec![name.to_owned(), notation.hand(deal.hand(seat).into())]);
        let (strain, leader, size) = (deal.strain.name(), deal.leader.name(), deal.size());
        let title = format!("The declarer takes {tricks} of {size} ({strain}, {leader} leads)");

        let wants_many = (deal.leader == Seat::Declarer) != (deal.strain == Strain::Misere);
        let values = self.leads.iter().map(|lead| lead.1).unique();
        let leads = values.sorted_by(|a, b| if wants_many { b.cmp(a) } else { a.cmp(b) }).map(|value| {
            let cards = self.leads.iter().filter(|lead| lead.1 == value);
            let cards = cards.fold(Cards::default(), |cards, lead| cards | lead.0.into());
            vec![notation.cards(cards.into()), value.to_string()]
        });

        let line = self.running().map(|(number, trick, taken)| {
            let cards = trick.cards.map(|card| notation.cards(Cards::from(card).into())).join(" ");
            vec![number.to_string(), trick.leader.name().into(), cards, trick.winner.name().into(), taken.to_string()]
        });
        [
            View::new(title, &["seat", "cards"], hands.into()),
            View::new("Opening leads, the best first", &["lead", "declarer's tricks"], leads.collect()),
            View::new("A best line", &["trick", "leader", "cards", "winner", "declarer's tricks"], line.collect()),
        ]
    }

    /// A row for the deal, one for each lead and one for each trick of the line.
    pub fn table(&self) -> Table {
        let row =
            |section: &str, number: Option<usize>, leader: Seat, cards: [Cards; 3], winner: &str, tricks: usize| {
                let number = number.map_or(Cell::Empty, |number| Cell::Number(number.into()));
                let cards = cards.map(|cards| Cell::text(Notation::LATIN.cards(cards.into())));
                let start = [Cell::text(section), number, Cell::text(leader.name())];
                start.into_iter().chain(cards).chain([Cell::text(winner), Cell::Number(tricks.into())]).collect_vec()
            };
        let by_seat = |mut cards: [Cards; 3], leader: Seat| {
            cards.rotate_right(leader as usize);
            cards
        };
        let (leader, hands) = (self.deal.leader, Seat::NAMED.map(|(_, seat)| self.deal.hand(seat)));
        let mut rows = vec![row("deal", None, leader, hands, "", self.tricks.into())];
        rows.extend(self.leads.iter().map(|&(card, tricks)| {
            let cards = by_seat([card.into(), Cards::default(), Cards::default()], leader);
            row("lead", None, leader, cards, "", tricks.into())
        }));
        rows.extend(self.running().map(|(number, trick, taken)| {
            let cards = by_seat(trick.cards.map(Cards::from), trick.leader);
            row("line", Some(number), trick.leader, cards, trick.winner.name(), taken)
        }));
        let columns = ["section", "trick", "leader", "declarer", "left", "right", "winner", "tricks"];
        Table::listed("solve", &columns, rows)
    }
}
