//! The report as text.

use std::fmt::{Display, Formatter, Result};

use super::adapter::Standing;
use super::behaviour::Finding;
use super::schema::{Change, Class, Flow, Kind};
use super::{Behaviour, Compat, Gaps};
use crate::report::wrapped;

impl Display for Compat<'_> {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let breaking = self.schema.iter().filter(|change| change.class == Class::Breaking).count();
        writeln!(out, "Codex {} (old) to {} (new)\n", self.old, self.new)?;
        writeln!(out, "SCHEMA: {breaking} breaking, {} additive", self.schema.len() - breaking)?;
        for group in self.schema.chunk_by(|a, b| (a.class, a.flow) == (b.class, b.flow)) {
            let verb = if group[0].flow == Flow::ClientSends { "send" } else { "receive" };
            writeln!(out, "\n{:?}, in what clients {verb}", group[0].class)?;
            for changes in group.chunk_by(|a, b| a.kind == b.kind) {
                let places = changes.chunk_by(|a, b| a.place == b.place).map(place_with_values);
                writeln!(out, "  {}:\n{}", title(changes[0].kind), wrapped(4, places))?;
            }
        }
        self.behaviour.iter().try_for_each(|behaviour| behaviour.fmt(out))?;
        self.adapter.iter().try_for_each(|gaps| gaps.fmt(out))
    }
}

fn title(kind: Kind) -> &'static str {
    match kind {
        Kind::RequestRemoved => "requests removed",
        Kind::RequestAdded => "requests added",
        Kind::NotificationRemoved => "notifications removed",
        Kind::NotificationAdded => "notifications added",
        Kind::ResultNotFound => "results whose definition was not found on one side",
        Kind::FieldRemoved => "fields removed",
        Kind::RequiredFieldAdded => "required fields added",
        Kind::OptionalFieldAdded => "optional fields added",
        Kind::FieldNowRequired => "fields now required",
        Kind::FieldNowOptional => "fields now optional",
        Kind::ValueRemoved => "values, variants or types removed",
        Kind::ValueAdded => "values, variants or types added",
    }
}

fn place_with_values(changes: &[Change]) -> String {
    let values: Vec<_> = changes.iter().filter_map(|change| change.value.as_deref()).collect();
    let place = &changes[0].place;
    if values.is_empty() { place.clone() } else { format!("{place}: {}", values.join(" | ")) }
}

impl Display for Behaviour {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Self { compared, changes, broken, .. } = self;
        writeln!(out, "\nBEHAVIOUR: {} changes in {compared} scenarios, {} broken", changes.len(), broken.len())?;
        if !broken.is_empty() {
            writeln!(out, "\nPassing on old, failing on new\n{}", wrapped(2, broken))?;
        }
        findings(out, "Failures on new", &self.failures_on_new)?;
        findings(out, "Failures on old", &self.failures_on_old)?;
        findings(out, "Changes", changes)
    }
}

impl Display for Gaps {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Self { new_methods, failures, still_as_old } = self;
        writeln!(
            out,
            "\nADAPTER: {} new methods probed, {} failures against the new schema",
            new_methods.len(),
            failures.len()
        )?;
        let standings = [
            (Standing::Unknown, "does not know"),
            (Standing::NoReply, "does not reply to"),
            (Standing::Refused, "refuses"),
            (Standing::Answered, "answers"),
        ];
        for (standing, verb) in standings {
            let methods =
                wrapped(2, new_methods.iter().filter(|probe| probe.standing == standing).map(|probe| &probe.method));
            if !methods.is_empty() {
                writeln!(out, "\nNew methods that it {verb}\n{methods}")?;
            }
        }
        findings(out, "Failures", failures)?;
        findings(out, "Changes where it still does as old", still_as_old)
    }
}

fn findings(out: &mut Formatter, title: &str, findings: &[Finding]) -> Result {
    if !findings.is_empty() {
        writeln!(out, "\n{title}")?;
    }
    for Finding { what, scenarios } in findings {
        let more = if scenarios.len() > 1 { format!(" and {} more", scenarios.len() - 1) } else { String::new() };
        writeln!(out, "  {what} [{}{more}]", scenarios.first().map_or("", String::as_str))?;
    }
    Ok(())
}
