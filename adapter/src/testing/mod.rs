//! What several modules' tests share.

pub mod fuzz;
pub mod generated_docs;
