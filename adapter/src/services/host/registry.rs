//! The things of one kind that a connection has started. Each ends when it is dropped.

use std::collections::HashMap;
use std::hash::Hash;

use parking_lot::Mutex;

use crate::protocol::{RpcError, RpcResult};

/// Holds `None` once the connection has closed.
pub struct Registry<K, T, const LIMIT: usize>(Mutex<Option<HashMap<K, T>>>);

impl<K, T, const LIMIT: usize> Default for Registry<K, T, LIMIT> {
    fn default() -> Self {
        Self(Mutex::new(Some(HashMap::new())))
    }
}

impl<K: Hash + Eq, T, const LIMIT: usize> Registry<K, T, LIMIT> {
    /// Starts a thing if there is room for it, in place of any that has its key. `start` returns
    /// what is kept here, and what the caller gets.
    pub fn add<R>(&self, kind: &str, key: K, start: impl FnOnce() -> RpcResult<(T, R)>) -> RpcResult<R> {
        let mut entries = self.0.lock();
        let entries = entries.as_mut().ok_or_else(|| RpcError::invalid("the connection has closed"))?;
        if entries.len() >= LIMIT && !entries.contains_key(&key) {
            return Err(RpcError::invalid(format!("a connection may have at most {LIMIT} {kind} at once")));
        }
        let (kept, given) = start()?;
        entries.insert(key, kept);
        Ok(given)
    }

    pub fn with<R>(&self, key: &K, action: impl FnOnce(&mut T) -> R) -> Option<R> {
        self.0.lock().as_mut()?.get_mut(key).map(action)
    }

    pub fn retain(&self, is_kept: impl Fn(&T) -> bool) {
        self.0.lock().iter_mut().for_each(|entries| entries.retain(|_, entry| is_kept(entry)));
    }

    pub fn remove(&self, key: &K) -> Option<T> {
        self.0.lock().as_mut()?.remove(key)
    }

    pub fn close(&self) {
        self.0.lock().take();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starts_nothing_past_its_limit_or_after_it_closes() {
        let registry = Registry::<u8, (), 1>::default();
        let add = |key| registry.add("jobs", key, || Ok(((), ()))).map_err(|error| error.message);
        assert_eq!([add(1), add(1)], [Ok(()), Ok(())]);
        assert_eq!(add(2).unwrap_err(), "a connection may have at most 1 jobs at once");
        registry.close();
        assert_eq!(add(1).unwrap_err(), "the connection has closed");
    }
}
