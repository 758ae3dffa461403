//! `player`.

use super::*;

fn walking(more: &str) -> String {
    format!("ticks = 40\n{FLOOR}{more}{PLAYER}{WALKS}")
}

fn block(size: &str, position: &str) -> String {
    format!("[[map]]\nblock = {{ size = {size} }}\nposition = {position}\n")
}

/// It goes no further than x = 0.6995, which is a skin short of x = 1.
fn halts(_: u32, it: &mut Sample, _: &Scene) {
    it.position = Vec3::new(it.position.x.clamp(0.0, 0.6995), 0.0005, 0.0);
}

#[test]
fn a_player_is_inside_nothing_unless_it_is_crushed() {
    let sinks: Doctor = |tick, it, _| it.position.y -= if tick > 4 { 0.002 } else { 0.0 };
    assert_breaks(Law::Player, "is inside", &walking(""), sinks);
    assert_holds(Law::Player, &walking(""), |tick, it, _| {
        it.crushed = tick > 4;
        it.position.y -= if tick > 4 { 0.002 } else { 0.0 };
    });
}

#[test]
fn a_player_passes_through_no_wall_and_no_lift() {
    let wall = walking(&block("[0.1, 9, 30]", "[1.05, 0, 0]"));
    assert_breaks(Law::Player, "passes through", &wall, |tick, it, _| {
        put(it, tick > 30, [1.5, 0.0005, 0.0])
    });
    let lift = "[[body]]\nkind = 'kinematic'\nbox = { size = [9, 0.2, 9] }\nposition = [0, 2, 0]\n";
    assert_breaks(
        Law::Player,
        "passes through",
        &format!("ticks = 9\n{FLOOR}{lift}{PLAYER}"),
        |tick, it, _| {
            put(it, tick > 4, [0.0, 2.1005, 0.0]);
        },
    );
}

#[test]
fn a_player_goes_no_faster_than_it_asks_or_is_carried() {
    let hurries: Doctor = |_, it, _| it.position.x *= 1.1;
    assert_breaks(Law::Player, "goes faster than it asks", &walking(""), hurries);
    let companion =
        format!("[[player]]\nsettings = {{ solid = true }}\nfeet = [0, 0, 0.1]\n{WALKS}");
    assert_breaks(
        Law::Player,
        "goes faster than it asks",
        &format!("rides = true\n{}", walking(&companion)),
        hurries,
    );
    let deck = "[[body]]\nkind = 'kinematic'\nbox = { size = [30, 1, 30] }\nposition = [0, -0.5, 0]\nvelocity = [2, 0, 0]\n";
    let riding = format!("ticks = 40\nrides = true\n{deck}{PLAYER}{WALKS}");
    assert_breaks(Law::Player, "goes faster than it is carried", &riding, hurries);
    assert_breaks(
        Law::Player,
        "is left behind by its platform",
        &riding.replace(WALKS, ""),
        |_, it, _| it.position.x = 0.0,
    );
}

#[test]
fn a_player_is_stuck_only_where_no_way_is_open() {
    let (slides, steps) = ("sticks where it could slide on", "sticks at a step that it could take");
    assert_breaks(Law::Player, slides, &walking(""), halts);
    assert_holds(Law::Player, &walking(&block("[2, 9, 30]", "[2, 0, 0]")), halts);
    assert_holds(Law::Player, &walking(&block("[2, 0.8, 30]", "[2, 0, 0]")), halts);
    // Its round foot meets a step of 0.25 m 4 mm later.
    let step = block("[2, 0.5, 30]", "[1.9958, 0, 0]");
    assert_breaks(Law::Player, steps, &walking(&step), halts);
    assert_holds(Law::Player, &walking(&(step + &block("[2, 1, 30]", "[2, 2.4, 0]"))), halts);
}

#[test]
fn a_jump_ends_only_at_a_ceiling() {
    let jumping = |more: &str| {
        format!("ticks = 12\n{FLOOR}{more}{PLAYER}commands = [{{ tick = 0, jump = true }}]\n")
    };
    assert_holds(Law::Player, &jumping(&block("[9, 1, 9]", "[0, 2.6, 0]")), |_, _, _| ());
    assert_breaks(
        Law::Player,
        "stops rising where it could slide on",
        &jumping(""),
        |tick, it, _| {
            it.velocity.y = if tick > 4 { 0.0 } else { it.velocity.y };
        },
    );
}

#[test]
fn a_mover_is_not_shoved_by_a_body_that_flies_on() {
    let ball =
        "[[body]]\nsphere = { radius = 0.1 }\nposition = [-0.5, 0, 0]\nvelocity = [3, 0, 0]\n";
    let scene =
        format!("{SPACE}{ball}[[mover]]\nname = 'it'\nkind = 'decor'\nsize = [0.6, 0.6, 0.6]\n");
    assert_holds(Law::Player, &scene, |_, it, _| it.position = Vec3::ZERO);
    let dragged =
        verdict(&scene, |tick, it, _| it.position = Vec3::X * 0.05 * tick.saturating_sub(3) as f32);
    assert_eq!(clauses(&dragged, Law::Player), ["is shoved by a body that feels nothing"]);
}

#[test]
fn a_wall_that_is_swept_over_the_floor_passes_through_no_one() {
    let wall = "[[body]]\nkind = 'kinematic'\nbox = { size = [0.1, 3, 6] }\nposition = [-1.5, 1.5, 0]\nvelocity = [20, 0, 0]\n";
    let mover = "[[mover]]\nname = 'it'\nsize = [0.6, 1.8, 0.6]\nposition = [0, 0.901, 0]\n";
    for actor in [PLAYER, mover] {
        let verdict =
            verdict(&format!("ticks = 3\nrate = 20\n{FLOOR}{wall}{actor}"), |_, it, _| {
                it.position.x = 0.0
            });
        assert!(clauses(&verdict, Law::Player).contains(&"sweeps unfelt through"), "{actor}");
    }
}

#[test]
fn a_walker_is_felt_by_a_body_that_flies_into_it() {
    let walker = "[[mover]]\nsize = [0.6, 0.6, 0.6]\n";
    let scene = format!("{SPACE}{BALL}position = [-0.5, 0, 0]\nvelocity = [3, 0, 0]\n{walker}");
    assert_breaks(Law::Player, "is entered by a body that feels nothing", &scene, |tick, it, _| {
        (it.position.x, it.velocity.x) = (0.05 * tick as f32 - 0.5, 3.0);
    });
}

#[test]
fn knockback_needs_a_cause_and_is_braked() {
    let clause = "is knocked back by nothing";
    assert_breaks(Law::Player, clause, &walking(""), |tick, it, _| it.knockback = tick as f32);
    let knocked =
        format!("{}[[event]]\ntick = 5\nchange = 'it'\nimpulse = [400, 0, 0]\n", walking(""));
    assert_holds(Law::Player, &knocked, |_, _, _| ());
    assert_breaks(Law::Player, clause, &knocked, |_, it, _| it.knockback = it.knockback.ceil());
}

#[test]
fn a_player_that_takes_time_to_stop_does_stop() {
    let commands = "commands = [{ tick = 0, move = [1, 0] }, { tick = 20 }]";
    let scene =
        format!("ticks = 60\n{FLOOR}{PLAYER}settings = {{ acceleration = 20 }}\n{commands}");
    assert_breaks(Law::Player, "goes faster than it asks", &scene, |tick, it, _| {
        it.position.x += 0.01 * tick.saturating_sub(40) as f32;
    });
}

#[test]
fn solid_players_do_not_walk_into_each_other() {
    let other = "[[player]]\nfeet = [1.5, 0, 0]\n";
    let scene = format!("player_settings = {{ solid = true }}\n{}", walking(other));
    assert_breaks(Law::Player, "walks into", &scene, |tick, it, _| {
        it.position.x = tick as f32 / 15.0
    });
}

#[test]
fn an_escape_is_no_longer_than_the_setting_allows() {
    let slab = "[[body]]\nbox = { size = [3, 0.2, 3] }\nposition = [0, 1.92, 0]\nmass = 900\n";
    let scene = |most: f32| {
        format!("ticks = 4\nplayer_settings.max_escape = {most}\n{FLOOR}{slab}{PLAYER}")
    };
    let leaps: Doctor = |tick, it, _| {
        it.crushed = false;
        put(it, tick > 3, [1.8, 0.0005, 0.0]);
    };
    assert_breaks(Law::Player, "goes faster than it asks", &scene(0.5), leaps);
}
