//! `${VAR}` in a profile's paths, env file and `env`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};

use crate::settings::env_file::{Scope, is_name};
use crate::settings::{Environment, is_credential};

const PLACEHOLDER: &str = "<secret>";

#[derive(Clone, Copy, PartialEq)]
pub enum Secrets {
    Real,
    /// For a fingerprint, which a new credential must not change.
    Masked,
}

/// A profile's own variables, over the adapter's.
pub struct Expansion<'a> {
    adapter: &'a Environment,
    secrets: Secrets,
    /// `None` unsets an inherited one.
    pub assigned: BTreeMap<String, Option<String>>,
    /// The variables that were read as credentials, or into one.
    pub secrets_read: BTreeSet<String>,
    read_for_this_value: Vec<String>,
}

impl<'a> Expansion<'a> {
    pub fn new(adapter: &'a Environment, secrets: Secrets) -> Self {
        Self { adapter, secrets, assigned: BTreeMap::new(), secrets_read: BTreeSet::new(), read_for_this_value: vec![] }
    }

    /// The entries have no order, so none reads another.
    pub fn apply(&mut self, env: &BTreeMap<String, String>) -> Result<()> {
        let values = env.values().map(|text| self.expand(text)).collect::<Result<Vec<_>>>()?;
        self.read_for_this_value.clear();
        env.keys().zip(values).for_each(|(name, value)| self.assign(name, Some(value)));
        self.secrets_read.extend(secrets_read_by(env));
        Ok(())
    }

    pub fn expand(&mut self, text: &str) -> Result<String> {
        let mut pieces = text.split("${");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').context("a ${ is never closed")?;
            ensure!(is_variable(name), "only a variable's name may stand in ${{…}}");
            expanded += &self.read(name).map_or_else(|| self.missing(name, true), Ok)?;
            expanded += rest;
        }
        Ok(expanded)
    }

    fn mask(&self, name: &str, value: String) -> String {
        if self.secrets == Secrets::Masked && is_credential(name) { PLACEHOLDER.into() } else { value }
    }
}

impl Scope for Expansion<'_> {
    fn read(&mut self, name: &str) -> Option<String> {
        self.read_for_this_value.push(name.into());
        let of_adapter = || self.adapter.get_even_if_empty(name).map(|value| value.to_string_lossy().into_owned());
        Some(self.mask(name, self.assigned.get(name).cloned().unwrap_or_else(of_adapter)?))
    }

    /// A bare `$` is more likely a part of a password than a variable.
    fn missing(&self, name: &str, is_braced: bool) -> Result<String> {
        if is_braced {
            bail!("{} is not set", shown(name));
        }
        Ok(format!("${name}"))
    }

    fn assign(&mut self, name: &str, value: Option<String>) {
        self.secrets_read.extend(self.read_for_this_value.drain(..).filter(|read| is_secret_read(read, name)));
        self.assigned.insert(name.into(), value.map(|value| self.mask(name, value)));
    }
}

pub fn secrets_read_by(env: &BTreeMap<String, String>) -> impl Iterator<Item = String> {
    env.iter().flat_map(|(key, text)| {
        let names = text.split("${").skip(1).filter_map(|piece| Some(piece.split_once('}')?.0));
        names.filter(|read| is_secret_read(read, key)).map(String::from)
    })
}

/// `HOME` is no secret, even in the path of a key.
fn is_secret_read(read: &str, key: &str) -> bool {
    is_credential(read) || (is_credential(key) && !super::inheritance::is_usual(read))
}

pub fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_name)
}

pub fn is_one_reference(text: &str) -> bool {
    text.strip_circumfix("${", '}').is_some_and(is_variable)
}

/// A name that is not in capitals may be a credential, pasted where its variable belongs.
pub fn shown(name: &str) -> &str {
    let is_conventional =
        name.len() <= 64 && name.split('_').all(|word| word.len() < 16) && name == name.to_uppercase();
    if is_conventional { name } else { "a variable" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzzed_text_without_a_reference_stays_as_it_is() {
        let adapter = Environment::from_iter([("A", "a")]);
        for text in crate::testing::fuzz::texts(&["$", "${", "}", "A", ":-", "$$"]) {
            let expanded = Expansion::new(&adapter, Secrets::Real).expand(&text);
            assert!(text.contains('$') || expanded.is_ok_and(|expanded| expanded == text), "{text:?}");
        }
    }
}
