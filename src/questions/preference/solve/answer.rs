//! One solved deal, for people and for programs.

use itertools::Itertools;

use crate::cards::Card;
use crate::games::preference::play::{self, Cards, Deal, Seat, Solver, Strain, best_line, lead_values};
use crate::output::{Cell, Table, View};
use crate::questions::preference::notation::{Notation, listed};

/// What a [`SolveQuestion`](super::SolveQuestion) comes to, if everybody plays best.
#[derive(Clone, Debug)]
pub struct SolveAnswer {
    deal: Deal,
    notation: Notation,
    tricks: u8,
    leads: Vec<(play::Card, u8)>,
    line: Vec<play::Trick>,
}

/// An opening lead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lead {
    /// The card that is led.
    pub card: Card,
    /// The declarer's tricks in the whole deal, after this lead.
    pub tricks: usize,
}

/// One trick of a line of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trick {
    /// Who leads to it.
    pub leader: Seat,
    /// In the order in which they are played.
    pub cards: [Card; 3],
    /// Who takes it.
    pub winner: Seat,
}

/// The public form of one of the solver's cards.
fn public_card(card: play::Card) -> Card {
    listed(Cards::from(card).into())[0]
}

impl SolveAnswer {
    pub(super) fn of(deal: Deal, notation: Notation) -> SolveAnswer {
        Solver::with(|solver| SolveAnswer {
            deal,
            notation,
            tricks: solver.tricks(&deal),
            leads: lead_values(solver, &deal),
            line: best_line(solver, &deal),
        })
    }

    /// The declarer's tricks.
    pub fn tricks(&self) -> usize {
        self.tricks.into()
    }

    /// One for each of the leader's cards.
    pub fn leads(&self) -> Vec<Lead> {
        self.leads.iter().map(|&(card, tricks)| Lead { card: public_card(card), tricks: tricks.into() }).collect()
    }

    /// A best line of play, trick by trick.
    pub fn line(&self) -> Vec<Trick> {
        let trick = |trick: &play::Trick| Trick {
            leader: trick.leader,
            cards: trick.cards.map(public_card),
            winner: trick.winner,
        };
        self.line.iter().map(trick).collect()
    }

    /// Each trick with its number and the declarer's tricks so far.
    fn numbered_tricks(&self) -> impl Iterator<Item = (usize, &play::Trick, usize)> {
        let taken = |count: usize| self.line[..count].iter().filter(|trick| trick.winner == Seat::Declarer).count();
        self.line.iter().zip(1..).map(move |(trick, number)| (number, trick, taken(number)))
    }

    /// The deal, the leads and the line, as people read them.
    pub fn views(&self) -> Vec<View> {
        let SolveAnswer { deal, notation, tricks, .. } = self;
        let hands = Seat::NAMED.map(|(name, seat)| vec![name.to_owned(), notation.hand(deal.hand(seat).into())]);
        let (strain, leader, size) = (deal.strain.name(), deal.leader.name(), deal.size());
        let title = format!("The declarer takes {tricks} of {size} ({strain}, {leader} leads)");

        // The declarer wants tricks, except in misère, and the defenders want the opposite.
        let leader_wants_most = (deal.leader == Seat::Declarer) != (deal.strain == Strain::Misere);
        let values = self.leads.iter().map(|&(_, tricks)| tricks).unique();
        let leads = values.sorted_by(|a, b| if leader_wants_most { b.cmp(a) } else { a.cmp(b) }).map(|value| {
            let cards = self.leads.iter().filter(|&&(_, tricks)| tricks == value);
            let cards = cards.fold(Cards::default(), |cards, &(card, _)| cards | card.into());
            vec![notation.cards(cards.into()), value.to_string()]
        });

        let line = self.numbered_tricks().map(|(number, trick, taken)| {
            let cards = trick.cards.map(|card| notation.cards(Cards::from(card).into())).join(" ");
            vec![number.to_string(), trick.leader.name().into(), cards, trick.winner.name().into(), taken.to_string()]
        });
        vec![
            View::new(title, &["seat", "cards"], hands.into()),
            View::new("Opening leads, the best first", &["lead", "declarer's tricks"], leads.collect()),
            View::new("A best line", &["trick", "leader", "cards", "winner", "declarer's tricks"], line.collect()),
        ]
    }

    /// A row for the deal, one for each lead and one for each trick of the line, as in `dealodds solve --format csv`.
    pub fn table(&self) -> Table {
        let row =
            |section: &str, number: Option<usize>, leader: Seat, cards: [Cards; 3], winner: &str, tricks: usize| {
                let number = number.map_or(Cell::Empty, |number| Cell::Number(number.into()));
                let cards = cards.map(|cards| Cell::text(Notation::LATIN.cards(cards.into())));
                let start = [Cell::text(section), number, Cell::text(leader.name())];
                start.into_iter().chain(cards).chain([Cell::text(winner), Cell::Number(tricks.into())]).collect_vec()
            };
        // From the order of play to that of the columns: declarer, left, right.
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
        rows.extend(self.numbered_tricks().map(|(number, trick, taken)| {
            let cards = by_seat(trick.cards.map(Cards::from), trick.leader);
            row("line", Some(number), trick.leader, cards, trick.winner.name(), taken)
        }));
        let columns = ["section", "trick", "leader", "declarer", "left", "right", "winner", "tricks"];
        Table::listed("solve", &columns, rows)
    }
}
