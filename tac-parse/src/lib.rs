//! Reads three-address code in the notations that people write.
