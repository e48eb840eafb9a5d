//! Tells Cargo that the scenarios are built into the program, which it would not notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-changed=overnight");
}
