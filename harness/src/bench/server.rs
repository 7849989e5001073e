//! The measures that any server of the protocol has, real Codex too.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::tree::Tree;
use super::{Measure, Sample, Sizes, millis, repeat};
use crate::play::Options;
use crate::rig::{Rig, Session, list, say, text, words};
use crate::stack::Stack;

const ROUND_TRIPS: usize = 100;
const READS: usize = 5;
/// The length of each answer in the history.
const ANSWER_WORDS: usize = 10;

/// A server with a history on disk.
pub(super) struct Subject<'a> {
    history: Rig<'a>,
    sizes: Sizes,
    /// Oldest first. The last is the long one.
    threads: Vec<String>,
}

impl<'a> Subject<'a> {
    /// The history is made through the protocol, so that each server stores it in its own way.
    pub async fn prepare(stack: &'a Stack, sizes: Sizes, options: Options) -> Result<Self> {
        let mut history = Rig::new(stack, vec![say(words(ANSWER_WORDS)); sizes.threads - 1 + sizes.turns]).await?;
        let (mut session, mut threads) = (Session::open(&mut history, options).await?, Vec::new());
        for number in 1..=sizes.threads {
            let thread = [session.start_thread(&history).await?];
            for turn in 0..if number == sizes.threads { sizes.turns } else { 1 } {
                session.turns(&thread, &question(turn), &answer()).await?;
            }
            threads.extend(thread);
            // A server may keep a process for each thread that it has loaded.
            if number.is_multiple_of(sizes.page()) {
                session.close().await?;
                session = Session::open(&mut history, options).await?;
            }
        }
        session.close().await?;
        Ok(Self { history, sizes, threads })
    }

    pub async fn sample(&mut self, tree: &Tree, options: Options, pause: Duration) -> Result<Sample> {
        let mut sample = self.start_and_stream(options, pause).await?;
        sample.extend(self.read(tree, options, pause).await?);
        Ok(sample)
    }

    async fn start_and_stream(&self, options: Options, pause: Duration) -> Result<Sample> {
        let long = words(self.sizes.deltas);
        let expected = long.pieces().concat();
        let mut rig = Rig::new(self.history.stack, vec![say(words(ANSWER_WORDS)), say(long)]).await?;
        // The first start on a home sets it up, which users see only once.
        Session::open(&mut rig, options).await?.close().await?;

        let mut session = Session::open(&mut rig, options).await?;
        tokio::time::sleep(pause).await;
        let idle = session.usage()?;
        let round_trip = repeat(ROUND_TRIPS, async || {
            let (result, time) = session.call("thread/loaded/list", json!({})).await?;
            ensure!(result["data"] == json!([]), "thread/loaded/list gave {result} with no thread loaded");
            Ok(time)
        })
        .await?;

        let thread = [session.start_thread(&rig).await?];
        session.turns(&thread, &question(0), &answer()).await?;
        let before = session.usage()?;
        session.turns(&thread, &question(1), &expected).await?;
        let after = session.usage()?;
        let sample = Sample::from([
            (Measure::StartUp, millis(session.start_up)),
            (Measure::IdleRss, idle.rss_mib),
            (Measure::RoundTrip, round_trip),
            (Measure::StreamCpu, millis(after.cpu.saturating_sub(before.cpu))),
            (Measure::StreamRss, after.peak_rss_mib),
        ]);
        session.close().await.map(|()| sample)
    }

    async fn read(&mut self, tree: &Tree, options: Options, pause: Duration) -> Result<Sample> {
        let mut session = Session::open(&mut self.history, options).await?;
        tokio::time::sleep(pause).await;
        let page = json!({ "limit": self.sizes.page() });
        let page = time(&mut session, "thread/list", page, |result| self.check_page(result)).await?;
        let long_thread = json!({ "threadId": self.threads.last(), "includeTurns": true });
        let read = time(&mut session, "thread/read", long_thread, |result| self.check_turns(result)).await?;
        let last_question = json!({ "searchTerm": question(self.sizes.turns - 1) });
        let search = time(&mut session, "thread/search", last_question, |result| self.check_found(result)).await?;
        let rss = session.usage()?.peak_rss_mib;
        let fuzzy = time(&mut session, "fuzzyFileSearch", tree.search(), |result| tree.check(result)).await?;
        session.close().await?;
        Ok(Sample::from([
            (Measure::List, page),
            (Measure::Read, read),
            (Measure::Search, search),
            (Measure::HistoryRss, rss),
            (Measure::FuzzySearch, fuzzy),
        ]))
    }

    fn check_found(&self, result: &Value) -> Result<()> {
        let is_long = |found: &Value| self.threads.last().is_some_and(|id| found["thread"]["id"] == *id);
        ensure!(list(&result["data"]).iter().any(is_long), "the output is not whole: thread/search missed its thread");
        Ok(())
    }

    fn check_page(&self, result: &Value) -> Result<()> {
        let is_ours =
            |thread: &&Value| thread["preview"] == question(0) && self.threads.iter().any(|id| thread["id"] == *id);
        let listed: BTreeSet<_> =
            list(&result["data"]).iter().filter(is_ours).map(|thread| text(&thread["id"])).collect();
        let (got, wanted) = (listed.len(), self.sizes.page());
        ensure!(got == wanted, "the output is not whole: thread/list gave {got} of {wanted} threads");
        Ok(())
    }

    fn check_turns(&self, result: &Value) -> Result<()> {
        let (turns, answer) = (list(&result["thread"]["turns"]), answer());
        let is_whole = |(number, turn): &(usize, &Value)| {
            let items = list(&turn["items"]);
            items.iter().any(|item| item["content"][0]["text"] == question(*number))
                && items.iter().any(|item| item["text"] == answer)
        };
        let (got, wanted) = (turns.iter().enumerate().filter(is_whole).count(), self.sizes.turns);
        ensure!(got == wanted, "the output is not whole: thread/read gave {got} of {wanted} turns");
        Ok(())
    }
}

async fn time(session: &mut Session, method: &str, params: Value, check: impl Fn(&Value) -> Result<()>) -> Result<f64> {
    repeat(READS, async || {
        let (result, time) = session.call(method, params.clone()).await?;
        check(&result).map(|()| time)
    })
    .await
}

fn question(turn: usize) -> String {
    format!("Question {turn}")
}

fn answer() -> String {
    words(ANSWER_WORDS).pieces().concat()
}
