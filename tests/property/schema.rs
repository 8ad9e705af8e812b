//! What a tool writes is what the published schema describes, and what the next tool loads.

use std::sync::LazyLock;

use tac_ir::Program;

static SCHEMA: LazyLock<(boon::Schemas, boon::SchemaIndex)> = LazyLock::new(|| {
    let mut schemas = boon::Schemas::new();
    let mut compiler = boon::Compiler::new();
    compiler
        .add_resource(
            "urn:ir",
            serde_json::from_str(include_str!("../../docs/ir.schema.json")).unwrap(),
        )
        .unwrap();
    let index = compiler.compile("urn:ir", &mut schemas).unwrap();
    (schemas, index)
});

/// Checks a program's JSON against the schema, and loads it again.
pub fn check(program: &Program) -> Result<(), String> {
    let text = crate::programs::json(program);
    let value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    let (schemas, index) = &*SCHEMA;
    schemas
        .validate(&value, *index)
        .map_err(|error| format!("{error:#}"))?;
    tac_ir::json::read(&text).map_err(|fault| fault.to_string())?;
    Ok(())
}
