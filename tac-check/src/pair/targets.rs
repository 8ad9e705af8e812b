//! Where an input that is a pointer may lead: to a global whose cells have its type, or into memory without a name.

use tac_ir::{Kind, Name, Scope, Type, VarInfo, is_temporary_or_register};

use super::{BEFORE, Global, Pair, globals};

impl Pair {
    /// The numbers of the objects that a name may point into, without BEFORE having made it do so.
    pub(crate) fn targets_of(&self, name: &Name) -> Vec<i64> {
        if !self.pointers.contains(name) {
            return Vec::new();
        }
        let targets = self
            .targets
            .iter()
            .filter(|target| self.may_point_to(name, target));
        targets.map(|target| self.object_number(target)).collect()
    }

    /// An input that is declared as `float *p` points only to floats, and any other argument only to integers.
    pub(crate) fn may_point_to(&self, pointer: &Name, target: &Name) -> bool {
        let type_of = |name: &Name| self.globals.get(name).map(|global| global.info().ty);
        let cells = type_of(target);
        if let Some(ty) = type_of(pointer)
            && ty.points_to_floats()
        {
            // Where pointers to floats of both widths share the memory without a name, it has doubles.
            return cells == ty.pointee()
                || (cells == Some(Type::FLOAT) && *target == self.outside);
        }
        if cells.is_some_and(Type::is_float) {
            return !self.is_argument(pointer);
        }
        // No variable or array of integers can be a record that has a float.
        self.is_unnamed(target) || !self.leads_to_a_float_field(pointer)
    }

    fn is_unnamed(&self, name: &Name) -> bool {
        *name == self.outside || self.outside_integers.as_ref() == Some(name)
    }

    fn leads_to_a_float_field(&self, pointer: &Name) -> bool {
        let global = self.globals.get(pointer).map(Global::info);
        let info = self.formal_by_value(pointer).or(global);
        let Some(name) = info.and_then(|info| info.record.as_ref()) else {
            return false;
        };
        let record = self.programs[BEFORE].header.record(name);
        record.is_some_and(|record| record.fields.iter().any(|field| field.ty.is_float()))
    }

    /// The formal that gets a copy of an argument.
    fn formal_by_value(&self, argument: &Name) -> Option<&VarInfo> {
        let subject = self.subject.as_ref()?;
        let index = subject.arguments.iter().position(|name| name == argument)?;
        let mut procs = self.programs[BEFORE].procs.iter();
        let callee = procs.find(|proc| proc.name == subject.names[BEFORE])?;
        let formal = &callee.vars[callee.params[index]];
        (!subject.references.contains(argument)).then_some(formal)
    }

    fn is_argument(&self, name: &Name) -> bool {
        let subject = self.subject.as_ref();
        subject.is_some_and(|subject| subject.arguments.contains(name))
    }

    /// The memory without a name that a pointer may point into.
    pub(crate) fn outside_for(&self, pointer: &Name) -> &Name {
        match &self.outside_integers {
            Some(integers) if !self.may_point_to(pointer, &self.outside) => integers,
            _ => &self.outside,
        }
    }

    /// The number of the memory without a name that holds integers, if there is any.
    pub(crate) fn unnamed_integers(&self) -> Option<i64> {
        let name = self.outside_integers.as_ref().unwrap_or(&self.outside);
        let global = self.globals.get(name)?;
        (!global.info().ty.is_float()).then_some(global.number)
    }

    /// Lets an input start as an address.
    pub(crate) fn add_pointer(&mut self, pointer: Name) {
        let has_floats = globals(&self.programs[BEFORE])
            .values()
            .any(|info| info.ty.points_to_floats());
        if self.pointers.is_empty() {
            let ty = if has_floats { Type::FLOAT } else { Type::INT };
            self.declare_outside(self.outside.clone(), ty);
        }
        let needs_integers = has_floats
            && self.is_argument(&pointer)
            && !self.globals[&pointer].info().ty.points_to_floats();
        if needs_integers && self.outside_integers.is_none() {
            let name = self.unused_name("int_memory");
            self.declare_outside(name.clone(), Type::INT);
            self.outside_integers = Some(name);
        }
        self.pointers.insert(pointer);
        self.targets = self.find_targets();
        self.align();
    }

    /// Gives unnamed memory cells of 32 bits, if every pointer that may lead there is declared so.
    pub(crate) fn narrow_unnamed_memory(&mut self) {
        let mut names = vec![self.outside.clone()];
        names.extend(self.outside_integers.clone());
        for name in names {
            let Some(ty) = self.narrow_cells_of(&name) else {
                continue;
            };
            for program in &mut self.programs {
                if let Some(var) = program.header.globals.get(&name) {
                    program.header.globals[var].ty = ty;
                }
            }
            self.list_globals();
        }
    }

    fn narrow_cells_of(&self, memory: &Name) -> Option<Type> {
        let holds_floats = self.globals.get(memory)?.info().ty.is_float();
        let narrow = if holds_floats {
            Type::FLOAT32
        } else {
            Type::INT32
        };
        let mut declared = Vec::new();
        for pointer in &self.pointers {
            if self.may_point_to(pointer, memory) {
                declared.push(self.declared_cells(pointer));
            }
        }
        let are_all_narrow = declared.iter().all(|&cells| cells == Some(narrow));
        (are_all_narrow && !declared.is_empty()).then_some(narrow)
    }

    /// The type of the cells that a pointer leads to, if the listing states it.
    fn declared_cells(&self, pointer: &Name) -> Option<Type> {
        let ty = self.globals.get(pointer)?.info().ty;
        let subject = self.subject.as_ref();
        let is_reference = subject.is_some_and(|subject| subject.references.contains(pointer));
        // The argument for an integer by `ref` has the formal's own type.
        if is_reference && !ty.points_to_floats() {
            return Some(ty);
        }
        ty.pointee()
    }

    fn declare_outside(&mut self, name: Name, ty: Type) {
        let before = &mut self.programs[BEFORE];
        let info = VarInfo {
            ty,
            kind: Kind::Array,
            scope: Scope::Global,
            ..VarInfo::default()
        };
        let header = &mut before.header;
        header.globals.declare(name.clone(), info);
        // A fragment leaves its results in memory, so what it stores through a pointer is a result too. So does a
        // procedure.
        if self.subject.is_some() || (!header.live_out.is_empty() && !header.live_out_given) {
            header.live_out.insert(name);
            self.changes_live_out = true;
        }
    }

    fn find_targets(&self) -> Vec<Name> {
        let reach = self.reach();
        let mut targets = Vec::new();
        for (name, info) in globals(&self.programs[BEFORE]) {
            // An input that pointed to a name of main's own would hand it to missing code, from which it is safe.
            if let Some(reach) = &reach
                && !reach.is_isolated
                && reach.names.get(name).is_none()
            {
                continue;
            }
            // A procedure gets copies of its arguments, so it could not tell if one were changed.
            if self.is_argument(name) {
                continue;
            }
            let is_target = match info.kind {
                Kind::Array => true,
                Kind::Scalar => {
                    !is_temporary_or_register(name)
                        && !self.pointers.contains(name)
                        && !matches!(info.scope, Scope::Param(_))
                }
                _ => false,
            };
            if is_target {
                targets.push(name.clone());
            }
        }
        targets
    }
}
