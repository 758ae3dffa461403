//! Whether a scene's events make sense, taken in the order of their ticks.

use std::collections::{BTreeMap, BTreeSet};

use super::Result;
use super::events::Lives;
use super::node::Node;
use crate::scene::{Action, Event, Fault, JointAction, Outfit, PieceAction, Scene, Seat, limits};

type Order<'a> = [(&'a Node<'a>, &'a Event)];

/// `nodes` are those of the scene's events.
pub(super) fn check(nodes: &[Node<'_>], scene: &Scene, lives: &Lives<'_>) -> Result<()> {
    let mut order: Vec<_> = nodes.iter().zip(&scene.events).collect();
    order.sort_by_key(|(_, event)| event.tick);
    check_presence(&order, scene, lives)?;
    check_seats(&order, scene)?;
    check_parts(&order, scene)
}

/// An event for a thing that is not there would do nothing, and say nothing.
fn check_presence(order: &Order, scene: &Scene, lives: &Lives<'_>) -> Result<()> {
    let mut absent: BTreeSet<&str> = lives.added.keys().copied().collect();
    let joints: BTreeMap<_, _> = scene.joints.iter().map(|it| (it.name.as_str(), it)).collect();
    let mut early = BTreeMap::new();
    for joint in scene.joints.iter().filter(|it| !absent.contains(it.name.as_str())) {
        early.extend(joint.bodies().map(|body| (body, &joint.name)));
    }
    for (node, Event { tick, action }) in order {
        let Some(name) = action.subject() else { continue };
        if let (Action::Add(_), Some(&joint)) = (action, early.get(name)) {
            let (joint, name) = (joint.clone(), name.into());
            return Err(node.error(Fault::JoinsTooEarly { joint, name }));
        }
        if matches!(
            action,
            Action::Add(_)
                | Action::Joint(_, JointAction::Add)
                | Action::Piece(_, PieceAction::Add)
        ) {
            absent.remove(name);
        }
        let change = if let Action::Change(_, it) = action { Some(it) } else { None };
        let seat = change.and_then(|it| it.seat.as_ref()?.as_ref());
        let partner = seat.map(|it| it.carrier.as_str()).or(change.and_then(|it| it.held_body()));
        let joined = joints.get(name).into_iter().flat_map(|joint| joint.bodies());
        if let Some(name) = joined.chain([name]).chain(partner).find(|it| absent.contains(it)) {
            return Err(node.error(Fault::NotThere { name: name.into(), tick: *tick }));
        }
        if matches!(
            action,
            Action::Remove(_)
                | Action::Joint(_, JointAction::Remove)
                | Action::Piece(_, PieceAction::Remove)
        ) {
            absent.insert(name);
        }
    }
    Ok(())
}

/// No mover may come to carry itself.
fn check_seats(order: &Order, scene: &Scene) -> Result<()> {
    let seated = scene.movers.iter().filter_map(|it| Some((&it.name, &it.seat.as_ref()?.carrier)));
    let mut carriers: BTreeMap<_, _> = seated.collect();
    for (node, event) in order {
        match &event.action {
            Action::Remove(name) => _ = carriers.remove(name),
            Action::Change(name, change) => match &change.seat {
                Some(Some(Seat { carrier, .. })) => {
                    if std::iter::successors(Some(carrier), |it| carriers.get(it).copied())
                        .any(|it| it == name)
                    {
                        return Err(node.error(Fault::CarriesItself {
                            rider: name.clone(),
                            carrier: carrier.clone(),
                        }));
                    }
                    carriers.insert(name, carrier);
                }
                Some(None) => _ = carriers.remove(name),
                None => {}
            },
            _ => {}
        }
    }
    Ok(())
}

/// A body can lose only a part that it has, and must keep some mass.
fn check_parts(order: &Order, scene: &Scene) -> Result<()> {
    let bodies: BTreeMap<_, _> = scene.bodies.iter().map(|body| (&body.name, body)).collect();
    let mut outfits = BTreeMap::new();
    for (node, Event { tick, action }) in order {
        let Action::Change(name, change) = action else { continue };
        let Some(body) = bodies.get(name).filter(|_| change.is_a_refit()) else { continue };
        let outfit = outfits.entry(name).or_insert_with(|| Outfit::of(body));
        let count = outfit.colliders.len() + usize::from(change.add_part.is_some());
        outfit.apply(change);
        let fault = match change.remove_part {
            _ if count > limits::MAX_COLLIDERS => Fault::PartCount { count },
            Some(number) if outfit.colliders.len() == count => {
                Fault::NoSuchPart { name: name.clone(), number, tick: *tick }
            }
            Some(_) if outfit.mass() == 0.0 => Fault::NoMassLeft { name: name.clone() },
            _ => continue,
        };
        return Err(node.error(fault));
    }
    Ok(())
}
