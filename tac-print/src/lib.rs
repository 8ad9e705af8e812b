//! Writes three-address code as listings, tables and worked solutions.

#[allow(dead_code, unused_imports)]
mod export;
