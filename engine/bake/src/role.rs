//! What an object or a node is in the level, by its `firkin` property or else its name.

use crate::Fault;
use crate::draft::Draft;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solid,
    Water,
    Spawn,
    Ignored,
}

pub struct Signs<'a> {
    pub name: &'a str,
    /// The value of its `firkin` property.
    pub mark: Option<&'a str>,
    pub has_mesh: bool,
    pub has_physics: bool,
}

impl Role {
    pub fn of(signs: &Signs, draft: &mut Draft) -> Result<Self, Fault> {
        match signs.mark.map(|mark| mark.trim().to_lowercase()).as_deref() {
            Some("solid") => Ok(Self::Solid),
            Some("water") => Ok(Self::Water),
            Some("spawn") => Ok(Self::Spawn),
            Some("ignore") => Ok(Self::Ignored),
            Some(other) => Err(Fault::of(
                signs.name,
                format!("its `firkin` property is {other:?}: write solid, water, spawn or ignore"),
            )),
            None if signs.has_physics => Ok(Self::Solid),
            None => Ok(Self::by_name(signs, draft)),
        }
    }

    fn by_name(&Signs { name, has_mesh, .. }: &Signs, draft: &mut Draft) -> Self {
        // An instance is called `instancer/object`.
        let own = name.rsplit('/').next().unwrap_or(name).trim().to_lowercase();
        let first_word = own.split(|c: char| !c.is_alphabetic()).next();
        if own.split('.').next() == Some("water") {
            return Self::Water;
        } else if own.starts_with("spawn") && !has_mesh {
            return Self::Spawn;
        } else if let Some(word @ ("water" | "spawn")) = first_word.filter(|_| has_mesh) {
            draft.note(
                name,
                format!("it is solid; for {word}, give it the property firkin = {word}"),
            );
        }
        Self::Solid
    }
}
