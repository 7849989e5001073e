//! The scenarios and golden files are built in, so a change to them must rebuild the harness.

fn main() {
    println!("cargo::rerun-if-changed=../scenarios");
    println!("cargo::rerun-if-changed=../golden");
}
