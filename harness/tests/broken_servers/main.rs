//! Shows that every check can fail, by playing one scenario on servers that each have one fault.
//!
//! A broken server is this program run again, as a relay that tampers with the adapter's output.

mod faults;
#[path = "../project/mod.rs"]
mod project;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use clap::ValueEnum;
use codex_conform::check::{Check, Invariant};
use codex_conform::stack::programs;
use libtest_mimic::{Arguments, Trial};
use predicates::prelude::*;
use predicates::str::{contains, is_match};

use faults::{FAULTS, Fault, SCENARIO};
use project::Project;

const RELAY: &str = "--relay-with-fault";
const GOLDEN: &str = "golden/case.txt";

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, name, server_args @ ..] = &args[..]
        && flag == RELAY
    {
        return relay(FAULTS.iter().find(|fault| fault.name == name), server_args);
    }
    let trial = |name: &str, test: Box<dyn FnOnce() + Send>| {
        Trial::test(name, || {
            test();
            Ok(())
        })
    };
    let mut trials: Vec<_> = FAULTS.iter().map(|fault| trial(fault.name, Box::new(|| is_caught(fault)))).collect();
    trials.extend([
        trial("every_invariant_has_a_broken_server", Box::new(every_invariant_has_a_broken_server)),
        trial("the_relay_alone_breaks_nothing", Box::new(the_relay_alone_breaks_nothing)),
        trial("a_failure_keeps_its_evidence", Box::new(a_failure_keeps_its_evidence)),
    ]);
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn relay(fault: Option<&Fault>, server_args: &[String]) {
    eprintln!("the relay has started");
    let adapter = programs::ours("claude-codex").unwrap();
    let mut adapter = Command::new(adapter).args(server_args).stdout(Stdio::piped()).spawn().unwrap();
    for line in BufReader::new(adapter.stdout.take().unwrap()).lines() {
        let message = serde_json::from_str(&line.unwrap()).unwrap();
        let messages = match fault {
            Some(fault) if codex_conform::play::matches(&(fault.when)(), &message) => (fault.then)(message),
            _ => vec![message],
        };
        messages.iter().for_each(|message| println!("{message}"));
    }
    adapter.wait().unwrap();
}

fn run_with_fault(project: &Project, name: &str) -> assert_cmd::Command {
    let this = std::env::current_exe().unwrap();
    project.conform(&["run", "--command", &shlex::try_join([this.to_str().unwrap(), RELAY, name]).unwrap()])
}

/// The output names the fault and its place, and only a fault of the golden check can be blessed.
fn is_caught(fault: &Fault) {
    let project = Project::blessed(&[("case", SCENARIO)]);
    let golden = project.read(GOLDEN);
    let line = SCENARIO.lines().position(|line| line.contains(fault.step)).unwrap() + 1;
    let heading = format!(r"scenarios/case\.yaml:{line} \[mock\] {}:", fault.check);
    let is_named = is_match(format!(r"{heading}\n(  .*\n)*?  .*{}", fault.says)).unwrap();

    run_with_fault(&project, fault.name).assert().code(1).stdout(is_named.clone().and(contains("0 passed, 1 failed")));

    let blessing = run_with_fault(&project, fault.name).arg("--bless").assert();
    if fault.check == Check::Golden {
        blessing.success();
        assert_ne!(project.read(GOLDEN), golden);
    } else {
        blessing.code(1).stdout(is_named);
        assert_eq!(project.read(GOLDEN), golden);
    }
}

fn every_invariant_has_a_broken_server() {
    for invariant in Invariant::value_variants() {
        assert!(FAULTS.iter().any(|fault| fault.check == Check::Invariant(*invariant)), "nothing breaks {invariant}");
    }
}

fn the_relay_alone_breaks_nothing() {
    run_with_fault(&Project::blessed(&[("case", SCENARIO)]), "none").assert().success();
}

fn a_failure_keeps_its_evidence() {
    let project = Project::blessed(&[("case", SCENARIO)]);
    let run = run_with_fault(&project, "undeclared_key").args(["--evidence", "kept"]).assert();
    run.code(1).stdout(contains("stderr: the relay has started").and(contains("traffic and stderr: kept/mock/case")));
    assert!(project.read("kept/mock/case/traffic.jsonl").contains(r#""colour":"red""#));
    assert!(project.read("kept/mock/case/transcript.txt").contains("colour: red"));
    assert!(project.read("kept/mock/case/stderr.txt").contains("the relay has started"));
}
