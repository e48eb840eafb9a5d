//! Tables whose figures are right by plain arithmetic, under headers that the reader may or may not know.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

/// Three cards of the short deck, from the best hand down, with a casino's pays.
const HANDS: [(&str, f64, f64); 6] = [
    ("Straight flush", 32.0, 30.0),
    ("Three of a kind", 36.0, 25.0),
    ("Straight", 480.0, 3.0),
    ("Flush", 304.0, 4.0),
    ("Pair", 1728.0, 1.0),
    ("High card", 4560.0, -1.0),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Content {
    Count,
    Probability,
    Percent,
    BarePercent,
    OneIn,
    Odds,
    AtLeast,
    Running,
    Pays,
    Return,
    Notes,
}

#[derive(Clone)]
pub struct Cell {
    pub text: String,
    /// The number in the text, if it is a figure.
    figure: Option<String>,
}

#[derive(Clone)]
pub struct Table {
    pub scenario: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub has_total: bool,
    pub is_grid: bool,
    roles: Vec<&'static str>,
}

struct Row {
    key: String,
    count: f64,
    pays: f64,
}

fn ways(n: u32, k: u32) -> f64 {
    (0..k).fold(1.0, |ways, at| ways * (f64::from(n) - f64::from(at)).max(0.0) / f64::from(at + 1)).round()
}

fn hearts(cards: u32, held: u32) -> f64 {
    ways(9, held) * ways(27, cards - held)
}

fn word(text: &str) -> Cell {
    Cell { text: text.to_owned(), figure: None }
}

fn figure(before: &str, number: f64, places: usize, after: &str) -> Cell {
    let number = format!("{number:.places$}");
    Cell { text: format!("{before}{number}{after}"), figure: Some(number) }
}

impl Content {
    fn role(self) -> &'static str {
        match self {
            Content::Count => "count",
            Content::Probability => "probability",
            Content::Percent | Content::BarePercent => "percent",
            Content::OneIn => "one_in",
            Content::Odds => "odds",
            Content::AtLeast => "at_least",
            Content::Running => "cumulative",
            Content::Pays => "pays",
            Content::Return => "return",
            Content::Notes => "skip",
        }
    }

    /// The last is one that the reader does not know.
    fn headers(self) -> &'static [&'static str] {
        match self {
            Content::Count => &["Ways", "Combinations", "Number of hands", "Tirages"],
            Content::Probability => &["Probability", "Chance", "Kans"],
            Content::Percent => &["Probability", "Percent", "Exactly"],
            Content::BarePercent => &["%", "Share %", "Percentage"],
            Content::OneIn => &["Frequency", "1 in", "Rarity"],
            Content::Odds => &["Odds", "Odds against", "Cote"],
            Content::AtLeast => &["At least", "Cumulative", "Minimum"],
            Content::Running => &["Cumulative", "Running total"],
            Content::Pays => &["Pays", "Payout"],
            Content::Return => &["Return", "Contribution", "Rendement"],
            Content::Notes => &["Notes", "Example"],
        }
    }

    fn cell(self, rows: &[Row], at: usize) -> Cell {
        let sum = |rows: &[Row]| rows.iter().map(|row| row.count).sum::<f64>();
        let (row, all) = (&rows[at], sum(rows));
        let chance = row.count / all;
        match self {
            Content::Count => figure("", row.count, 0, ""),
            Content::Probability => figure("", chance, 6, ""),
            Content::Percent => figure("", 100.0 * chance, 4, "%"),
            Content::BarePercent => figure("", 100.0 * chance, 4, ""),
            Content::OneIn => figure("1 in ", 1.0 / chance, 2, ""),
            Content::Odds => figure("", 1.0 / chance - 1.0, 2, " to 1"),
            Content::AtLeast => figure("", 100.0 * sum(&rows[at..]) / all, 4, "%"),
            Content::Running => figure("", sum(&rows[..=at]) / all, 6, ""),
            Content::Pays => word(&row.pays.to_string()),
            Content::Return => figure("", row.pays * chance, 6, ""),
            Content::Notes => word(["Rare", "Usual"][at % 2]),
        }
    }

    fn total(self, rows: &[Row]) -> Cell {
        let all = rows.iter().map(|row| row.count).sum::<f64>();
        match self {
            Content::Count => figure("", all, 0, ""),
            Content::Probability => figure("", 1.0, 6, ""),
            Content::Percent => figure("", 100.0, 4, "%"),
            Content::BarePercent => figure("", 100.0, 4, ""),
            Content::Return => figure("", rows.iter().map(|row| row.pays * row.count).sum::<f64>() / all, 6, ""),
            _ => word(""),
        }
    }
}

impl Table {
    pub fn generate(random: &mut impl Rng) -> Table {
        match random.random_range(0..5) {
            0 => Table::grid(random),
            1 | 2 => {
                let rows = HANDS.map(|(key, count, pays)| Row { key: key.to_owned(), count, pays });
                Table::list("deal.hand = 3", "three_card_category(hand)", "Hand", &rows, random)
            }
            _ => {
                let row =
                    |held| Row { key: format!("{held}"), count: hearts(5, held), pays: f64::from(held * held) - 2.0 };
                Table::list("deal.hand = 5", "len(hand & hearts)", "Hearts", &(0..=5).map(row).collect_vec(), random)
            }
        }
    }

    fn list(deal: &str, by: &str, corner: &str, rows: &[Row], random: &mut impl Rng) -> Table {
        use Content::{AtLeast, BarePercent, Count, Notes, Odds, OneIn, Pays, Percent, Probability, Return, Running};
        let mut contents = vec![Count, Probability, Percent, BarePercent, OneIn, Odds];
        contents.shuffle(random);
        contents.truncate(random.random_range(1..=3));
        match random.random_range(0..6) {
            0 => contents.push(Running),
            // The best hand stands first, so only the numbers rise down the table.
            1 if corner == "Hearts" => contents.push(AtLeast),
            2 | 3 => contents = [vec![Pays], contents, vec![Return]].concat(),
            4 => contents.push(Notes),
            _ => {}
        }

        let line = |key: &str, cell: &dyn Fn(Content) -> Cell| {
            [word(key)].into_iter().chain(contents.iter().map(|&content| cell(content))).collect_vec()
        };
        let mut lines = (0..rows.len()).map(|at| line(&rows[at].key, &|content| content.cell(rows, at))).collect_vec();
        let total = line("Total", &|content| content.total(rows));
        let has_total = random.random_bool(0.5) && total.iter().any(|cell| cell.figure.is_some());
        lines.extend(has_total.then_some(total));
        let headers = contents.iter().map(|content| *content.headers().choose(random).unwrap());
        Table {
            scenario: format!("deck = 'short'\n{deal}\n[[table]]\nname = 't'\nby.made = '{by}'"),
            header: [corner].into_iter().chain(headers).map(str::to_owned).collect(),
            rows: lines,
            has_total,
            is_grid: false,
            roles: ["key"].into_iter().chain(contents.iter().map(|content| content.role())).collect(),
        }
    }

    /// Hearts down, and the size of the hand across. A hand of two has no third heart.
    fn grid(random: &mut impl Rng) -> Table {
        let cell = |cards: u32, held: u32| match held <= cards {
            true => figure("", 100.0 * hearts(cards, held) / ways(36, cards), 2, "%"),
            false => word(""),
        };
        let mut sizes = [2, 4, 6];
        sizes.shuffle(random);
        let row =
            |held: u32| [word(&held.to_string())].into_iter().chain(sizes.map(|cards| cell(cards, held))).collect();
        let question =
            "params.cards = [2, 4, 6]\ndeal.hand = '{cards}'\n[[table]]\nname = 't'\nby.hearts = 'len(hand & hearts)'";
        Table {
            scenario: format!("deck = 'short'\n{question}"),
            header: ["Hearts".to_owned()].into_iter().chain(sizes.map(|cards| cards.to_string())).collect(),
            rows: (0..=3).map(row).collect(),
            has_total: false,
            is_grid: true,
            roles: vec!["hearts", "percent"],
        }
    }

    pub fn roles(&self) -> Vec<String> {
        self.roles.iter().map(|&role| role.to_owned()).collect()
    }

    /// The row and the column of each.
    pub fn figures(&self) -> Vec<(usize, usize)> {
        let places = (0..self.rows.len()).cartesian_product(0..self.header.len());
        places.filter(|&(row, column)| self.rows[row][column].figure.is_some()).collect()
    }

    /// Changes the first digit of one figure. Now and then its row is damaged too, so that it is harder to see as one.
    pub fn with_misprint(&self, (row, column): (usize, usize), random: &mut impl Rng) -> Table {
        let mut wrong = self.clone();
        let cell = &mut wrong.rows[row][column];
        let right = cell.figure.clone().unwrap();
        let at = right.find(|c| ('1'..='9').contains(&c)).unwrap_or(0);
        let digit = (right.as_bytes()[at] - b'0' + random.random_range(2..=5)) % 9 + 1;
        let (before, after) = cell.text.rsplit_once(&right).unwrap();
        cell.text = format!("{before}{}{digit}{}{after}", &right[..at], &right[at + 1..]);
        if random.random_bool(0.25) {
            wrong.rows[row][0].text = "Something new".to_owned();
        }
        wrong
    }
}
