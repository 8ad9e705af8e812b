//! Draws flow graphs, dominator trees and DAGs of three-address code as DOT.
