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
        let last = name.rsplit('/').next().unwrap_or(name).trim();
        let own = last.to_lowercase();
        let first_word = own.split(|c: char| !c.is_alphabetic()).next();
        if own.split('.').next() == Some("water") {
            return Self::Water;
        } else if own.starts_with("spawn") && !has_mesh {
            if names_a_spawn(last) {
                return Self::Spawn;
            }
            draft.note(name, "it is no spawn marker; for one, give it the property firkin = spawn");
        } else if let Some(word @ ("water" | "spawn")) = first_word.filter(|_| has_mesh) {
            draft.note(
                name,
                format!("it is solid; for {word}, give it the property firkin = {word}"),
            );
        }
        Self::Solid
    }
}

/// Whether the "spawn" that it begins with is a word: `Spawn.001` and `spawnRed`, but not `Spawner`.
fn names_a_spawn(name: &str) -> bool {
    let (word, rest) = name.split_at_checked("spawn".len()).unwrap_or((name, ""));
    let is_a_hump = |next: char| next.is_uppercase() && word.ends_with('n');
    rest.chars().next().is_none_or(|next| !next.is_alphabetic() || is_a_hump(next))
        || rest.to_lowercase().starts_with("point")
}
