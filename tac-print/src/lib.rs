//! Writes three-address code as listings, tables and worked solutions.
