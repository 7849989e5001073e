//! One page that needs no script and no other file.

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, context};
use serde::Serialize;

use super::side_by_side::{Table, tables};
use super::{Entry, Report, Totals};

/// What the page shows of a scenario beyond the JSON report.
#[derive(Serialize)]
struct Details<'a> {
    tables: Vec<Table<'a>>,
    /// What each failed target logged.
    logs: Vec<(&'static str, &'a str)>,
}

impl Report<'_> {
    pub fn html(&self) -> Result<String> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        // The name's ending turns escaping on.
        templates.add_template("page.html", include_str!("page.html"))?;
        templates.add_template("page.css", include_str!("page.css"))?;
        let totals: Vec<_> =
            (0..self.targets.len()).map(|index| Totals::of(self.column(index).map(|(_, case)| case))).collect();
        let details: Vec<_> = self.scenarios.iter().map(details).collect();
        let values = context! { report => Serde(self), totals => Serde(totals), details => Serde(details) };
        Ok(templates.get_template("page.html")?.render(values)?)
    }
}

fn details<'a>(entry: &Entry<'a>) -> Details<'a> {
    let outcomes: Vec<_> = entry.results.iter().filter_map(|case| case.outcome).collect();
    let logged = outcomes.iter().filter(|outcome| !outcome.passed() && !outcome.played.stderr.is_empty());
    let logs = logged.map(|outcome| (outcome.target.name(), outcome.played.stderr.as_str())).collect();
    Details { tables: tables(&outcomes), logs }
}
