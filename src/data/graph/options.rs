//! The user's choices between two readings of a graph.

use clap::builder::BoolishValueParser;

use crate::data::Mark;

#[derive(clap::Args)]
#[command(next_help_heading = "Where --from can be read in two ways")]
pub struct ReadOptions {
    /// The columns of an edge list, by heading or by number from 1
    #[arg(long, value_name = "FROM,TO[,COST]", value_parser = column_names)]
    #[arg(requires = "from", conflicts_with = "layout")]
    pub columns: Option<ColumnNames>,
    /// Whether the first row of an edge list is a header
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[arg(requires = "from")]
    pub header: Option<bool>,
    /// What the rows are
    #[arg(long, requires = "from")]
    layout: Option<Layout>,
    /// The decimal mark in a number such as 1.200
    #[arg(long, requires = "from")]
    pub decimal: Option<Mark>,
    /// What a 0 in a matrix is
    #[arg(long, requires = "from")]
    pub zero: Option<Zero>,
    /// What a # at the start of a row begins
    #[arg(long, requires = "from")]
    pub hash: Option<Hash>,
}

#[derive(Clone)]
pub struct ColumnNames {
    pub from: String,
    pub to: String,
    pub cost: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    Edges,
    Matrix,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Zero {
    NoEdge,
    FreeEdge,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Hash {
    Comment,
    Name,
}

impl ReadOptions {
    /// Only an edge list has columns to choose.
    pub fn layout(&self) -> Option<Layout> {
        self.layout.or(self.columns.as_ref().map(|_| Layout::Edges))
    }
}

fn column_names(text: &str) -> Result<ColumnNames, &'static str> {
    let mut names = text.split(',').map(|name| name.trim().to_owned());
    match (names.next(), names.next(), names.next(), names.next()) {
        (Some(from), Some(to), cost, None) => Ok(ColumnNames { from, to, cost }),
        _ => Err("give two or three columns, such as from,to or 2,3,5"),
    }
}
