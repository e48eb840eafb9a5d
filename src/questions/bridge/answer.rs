//! Solved deals, for people and for programs.

use itertools::Itertools;

use super::board::{Board, written};
use crate::cards::Suit;
use crate::games::bridge::{STRAINS, Seat};
use crate::output::{Cell, Table, View};

/// What a [`SolveQuestion`](super::SolveQuestion) comes to, if everybody sees all the cards and plays best.
#[derive(Clone, Debug)]
pub struct SolveAnswer {
    pub(super) boards: Vec<SolvedBoard>,
}

/// One deal, with its table of tricks.
#[derive(Clone, Debug)]
pub struct SolvedBoard {
    pub(super) board: Board,
    /// One for each of the strains, with the tricks of each declarer.
    pub(super) rows: Vec<[u8; 4]>,
}

impl SolvedBoard {
    /// Its `Board` tag, or else its place among the deals, from 1.
    pub fn name(&self) -> &str {
        &self.board.name
    }

    /// The declarer's tricks. `None` is no trump.
    pub fn tricks(&self, declarer: Seat, trumps: Option<Suit>) -> usize {
        let strain = STRAINS.iter().position(|&(_, own)| own == trumps).expect("every suit is a strain");
        self.rows[strain][declarer as usize].into()
    }

    fn view(&self) -> View {
        let row = |(name, declarer): (&str, Seat)| {
            let mut row = vec![name.to_owned(), written(self.board.deal.hand(declarer))];
            row.extend(STRAINS.map(|(_, trumps)| self.tricks(declarer, trumps).to_string()));
            row
        };
        let title = format!("Board {}: the declarer's tricks, double dummy", self.name());
        View::new(title, &["declarer", "cards", "NT", "♠", "♥", "♦", "♣"], Seat::NAMED.map(row).into())
    }
}

impl SolveAnswer {
    /// In the order in which they were given.
    pub fn boards(&self) -> &[SolvedBoard] {
        &self.boards
    }

    /// A table for each board, as people read it.
    pub fn views(&self) -> Vec<View> {
        self.boards.iter().map(SolvedBoard::view).collect()
    }

    /// A row for each board, strain and declarer, as in `dealodds solve --format csv`.
    pub fn table(&self) -> Table {
        let mut rows = Vec::new();
        for board in &self.boards {
            for ((strain, trumps), (seat, declarer)) in STRAINS.into_iter().cartesian_product(Seat::NAMED) {
                let tricks = Cell::Number(board.tricks(declarer, trumps).into());
                rows.push(vec![Cell::text(board.name()), Cell::text(strain), Cell::text(seat), tricks]);
            }
        }
        Table::listed("solve", &["board", "strain", "declarer", "tricks"], rows)
    }
}
