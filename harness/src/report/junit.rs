//! JUnit XML, with one test suite for each target.

use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::terminal::failure_details;
use super::{Case, Entry, Report};

impl Report<'_> {
    pub fn junit(&self) -> Result<String> {
        let mut report = quick_junit::Report::new("codex-conform");
        for (index, target) in self.targets.iter().enumerate() {
            let mut suite = TestSuite::new(*target);
            suite.add_test_cases(self.column(index).map(test_case));
            report.add_test_suite(suite);
        }
        Ok(report.to_string()?)
    }
}

fn test_case((entry, case): (&Entry, &Case)) -> TestCase {
    let mut test = TestCase::new(entry.id, TestCaseStatus::success());
    test.set_classname(case.target).set_time(Duration::from_millis(case.duration_ms));
    match (case.outcome, case.failures) {
        (None, _) => {
            test.status = TestCaseStatus::skipped();
            test.status.set_message(case.skipped_because.unwrap_or_default());
        }
        (Some(outcome), [first, ..]) => {
            test.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            test.status.set_type(first.check.to_string()).set_message(first.headline());
            test.status.set_description(console::strip_ansi_codes(&failure_details(outcome)).as_ref());
        }
        (Some(_), []) => {}
    }
    test
}
