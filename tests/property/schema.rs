//! What a tool writes is what the published schema describes, and what the next tool loads.

use std::sync::LazyLock;

use tac_ir::Program;

static SCHEMA: LazyLock<(boon::Schemas, boon::SchemaIndex)> = LazyLock::new(|| {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler
        .add_resource(
            "urn:ir",
            serde_json::from_str(include_str!("../../docs/ir.schema.json")).unwrap(),
        )
        .unwrap();
    let index = compiler.compile("urn:ir", &mut schemas).unwrap();
    (schemas, index)
});

pub fn check(program: &Program) -> Result<(), String> {
    let mut json = Vec::new();
    tac_ir::json::write(program, &mut json).map_err(|error| error.to_string())?;
    let text = String::from_utf8(json).map_err(|error| error.to_string())?;
    let value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    let (schemas, index) = &*SCHEMA;
    schemas
        .validate(&value, *index)
        .map_err(|error| format!("{error:#}"))?;
    tac_ir::json::read(&text)
        .map(drop)
        .map_err(|fault| fault.to_string())
}
