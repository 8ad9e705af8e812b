//! Data-flow analyses, block DAGs, aliases and the SSA overlay for three-address code.
