//! Slips that make an answer differ, and that are easy to miss in its listing.

use std::collections::BTreeSet;

use tac_ir::{Kind, Name, Op, Role, Type, VarInfo, is_temporary};

use crate::difference::Site;
use crate::pair::{Pair, is_global};

/// Likely causes of a difference at this site.
pub(crate) fn hints(pair: &Pair, site: &Site) -> impl Iterator<Item = String> {
    let [before, after] = [0, 1].map(|side| Usage::of(pair, side));
    let dropped = match site {
        Site::Final(place)
            if before.written.contains(&place.name) && !after.written.contains(&place.name) =>
        {
            Some(format!(
                "AFTER never assigns {}, which is live: if it need not be, leave it out of --live-out",
                place.name
            ))
        }
        _ => None,
    };
    let is_stray = |name: &&&Name| {
        !after.written.contains(**name)
            && (!before.read.contains(**name) || before.written.contains(**name))
    };
    let is_scratch = |name: &&&Name| is_temporary(name) || pair.globals[**name].info[0].is_none();
    let stray = after.read.iter().filter(is_stray).find(is_scratch);
    let stray = stray.map(|name| {
        format!(
            "AFTER reads {name} and never assigns it: is a statement missing, or a name misspelt?"
        )
    });
    [retyped(pair), stray, dropped].into_iter().flatten()
}

/// What a program does with the globals, by name.
#[derive(Default)]
struct Usage<'a> {
    read: BTreeSet<&'a Name>,
    /// Those that it assigns, or may through an address.
    written: BTreeSet<&'a Name>,
}

impl<'a> Usage<'a> {
    fn of(pair: &'a Pair, side: usize) -> Self {
        let (program, mut usage) = (&pair.programs[side], Self::default());
        for proc in &program.procs {
            let name = |var| is_global(program, proc, var).then(|| proc.vars.name(var));
            usage
                .written
                .extend(proc.params.iter().filter_map(|&param| name(param)));
            for stmt in &proc.code {
                stmt.visit(&mut |stmt| {
                    usage.written.extend(stmt.defs().filter_map(name));
                    for (var, role) in stmt
                        .args
                        .iter()
                        .zip(stmt.roles())
                        .filter_map(|(arg, role)| Some((arg.var()?, role)))
                    {
                        let is_loaded = (stmt.op, role) == (Op::Load, Role::Base);
                        let may_write = role == Role::Location
                            || (proc.vars[var].kind == Kind::Array && !is_loaded);
                        if may_write {
                            &mut usage.written
                        } else {
                            &mut usage.read
                        }
                        .extend(name(var));
                    }
                });
            }
        }
        usage
    }
}

/// An answer that leaves out a declaration has other types.
fn retyped(pair: &Pair) -> Option<String> {
    let what = |info: &VarInfo| match (info.kind, info.ty) {
        (Kind::Array, Type::FLOAT) => "an array of floats",
        (Kind::Array, _) => "an array of integers",
        (_, Type::FLOAT) => "a float",
        _ => "an integer",
    };
    let is_named = |info: &&VarInfo| matches!(info.kind, Kind::Scalar | Kind::Array);
    pair.globals
        .iter()
        .filter(|(name, _)| !is_temporary(name))
        .find_map(|(name, global)| {
            let [one, other] = global
                .info
                .each_ref()
                .map(|info| info.as_ref().filter(is_named).map(what));
            (one? != other?).then_some(format!(
                "{name} is {} in BEFORE and {} in AFTER: is a declaration missing?",
                one?, other?
            ))
        })
}
