//! Tells whether two three-address programs mean the same.
