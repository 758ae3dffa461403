//! Each fault is refused at its own line, which is marked `#!`, in words that name it.

use crate::scene::{Scene, limits};

#[track_caller]
pub fn assert_refused(start: &str, cases: &[(&str, &str)]) {
    for (lines, words) in cases {
        let text = format!("{start}{lines}");
        let line = 1 + text.lines().position(|line| line.ends_with("#!")).unwrap();
        let message = Scene::parse(&text).expect_err(lines).to_string();
        assert!(
            message.starts_with(&format!("line {line}: ")) && message.contains(words),
            "{lines}\n{message}"
        );
    }
}

#[test]
fn faults_in_the_settings_are_refused() {
    assert_refused(
        "",
        &[
            ("rate = 60 #!", "the scene has no `ticks`"),
            (
                "rate = 60\ntikcs = 1 #!",
                "unknown key `tikcs` in the scene; the nearest known key is `ticks`",
            ),
            ("joints = 1\nformat = 2 #!", "`format` is 2, but this version reads format 1"),
            ("format = 0 #!", "out of range; write 1"),
            ("ticks = 10_000_001 #!", "from 0 to 10000000"),
            ("ticks = '5' #!", "`ticks` has '5', which is text"),
            ("ticks = 1\nticks = 2 #!", "duplicate key"),
        ],
    );
    assert_refused(
        "ticks = 1\n",
        &[
            ("[[player]]\nuser_data = -1 #!", "has -1, which is out of range"),
            ("rate = 59.5 #!", "a whole number from 10 to 1000"),
            ("rate = 0 #!", "out of range"),
            ("sleep = 1 #!", "true or false"),
            ("gravity = [0, -9,81, 0] #!", "a list of 4"),
            ("gravity = [800, 800, 0] #!", "at most 1000 m/s²"),
            ("gravity = [0, NaN, 0] #!", "not valid TOML at `gravity = [0, NaN, 0]"),
            ("[body] #!\nsphere.radius = 1", "[[body]], in double brackets"),
            ("[[player]]\nrate = 30 #!", "move it above the first table"),
        ],
    );
}

#[test]
fn bad_water_and_a_bad_push_mass_are_refused() {
    assert_refused(
        "ticks = 1\n",
        &[
            ("[[water]] #!\nposition = [0, 0, 0]", "size"),
            ("[[water]]\nsize = [1, 0, 1] #!", "out of range"),
            ("player_push_mass = -1 #!", "out of range"),
            ("[[mover]]\nsize = [1, 1, 1]\npush_mass = nan #!", "push_mass"),
        ],
    );
}

#[test]
fn a_world_without_a_folder_and_a_flat_hull_are_refused() {
    assert_refused(
        "ticks = 1\n",
        &[
            ("world = 'a.world' #!", "can have no `world`"),
            ("[[player]]\nspawn = 'gate' #!", "no `world` with spawn markers"),
            ("[[player]]\nfeet = [0, 0, 0]\nspawn = 'gate' #!", "both `feet` and `spawn`"),
            ("[[body]]\nhull = { points = [] } #!", "the hull is flat"),
        ],
    );
}

#[test]
fn faults_in_the_map_are_refused() {
    assert_refused(
        "ticks = 1\n[[map]]\nblock.size = [1, 1, 1]\n",
        &[
            ("[[map]] #!", "one of ground, block, mesh"),
            ("ground.size = [1, 1] #!", "two shapes, `block` and `ground`"),
            ("friction = -1 #!", "from 0 to 100"),
            (
                "[[map]]\nground = { size = [32000, 32000], cell = 1 } #!",
                "2048000012 map triangles",
            ),
            ("[[map]]\nground = { size = [2000, 1000], cell = 1 } #!", "4000012 map triangles"),
            ("[[map]]\nground = { size = [2, 2], cell = 0 } #!", "`cell` has 0"),
            (
                "[[map]]\nground.size = [100, 2] #!\nposition = [16380, 0, 0]",
                "a vertex at [16430, 0, -1]",
            ),
            ("[[map]]\nblock.size = [2, 2, 2] #!\nposition = [0, -16384, 0]", "within ±16384 m"),
            ("[[map]]\nmesh = { vertices = [], triangles = [] } #!", "no vertices"),
        ],
    );
    assert_refused(
        "ticks = 1\n[[map]]\nposition = [1, 0, 0]\nmesh.vertices = [[0, 0, 0], [0, 0, 1],\n",
        &[
            (
                "[1, 0, 0]]\nmesh.triangles = [[0, 1, 2],\n[0, 1, 3]] #!",
                "has 3, which is out of range; write a whole number from 0 to 2",
            ),
            ("[1, 0, 0]]\nmesh.triangles = [[0, 1, 2, 0]] #!", "three indices"),
            ("[16384, 0, 0]] #!\nmesh.triangles = [[0, 1, 2]]", "[16385, 0, 0]"),
        ],
    );
}

#[test]
fn faults_in_a_body_are_refused() {
    assert_refused(
        "ticks = 1\n[[body]]\n",
        &[
            (
                "sphere = { radius = -1 } #!",
                "`radius` has -1, which is out of range; write a number from 0.0005 to 4096 m",
            ),
            ("sphere = { radius = nan } #!", "not a finite number"),
            ("sphere = { radius = 1e39 } #!", "out of range"),
            ("sphere = { raduis = 1 } #!", "nearest known key is `radius`"),
            ("sphere = 1 #!", "{ radius = … }"),
            ("sphere.radius = 4000 #!", "give it a `mass`"),
            ("capsule = { radius = 1, half_length = 0 } #!", "`half_length` has 0"),
            ("cylinder = { radius = 1 } #!", "`cylinder` has no `half_length`"),
            ("box.size = [1, 8193, 1] #!", "from 0.001 to 8192 m"),
        ],
    );
    assert_refused(
        "ticks = 1\n[[body]]\nsphere.radius = 1\n",
        &[
            ("[[body]] #!", "no shape"),
            ("box.size = [1, 1, 1] #!", "two shapes"),
            ("pos = [0, 0, 0] #!", "nearest known key is `position`"),
            ("spinning = [0, 0, 0] #!", "nearest known key is `spin`"),
            ("mass = 0 #!", "kg"),
            ("mass = -inf #!", "not a finite number"),
            ("position = [0,\n1e30, #!\n0]", "has 1e30"),
            ("rotation = [0, 0, -0.0, 0] #!", "is zero"),
            ("rotation = { axis = [0, 0, 0], degrees = 5 } #!", "`axis` is [0, 0, 0]"),
            ("velocity = [400, 400, 0] #!", "500 m/s"),
            ("spin = [0, 201, 0] #!", "200 rad/s"),
            ("spin = [0, 1, 0] #!\nkind = 'fixed'", "a fixed body never moves"),
            ("kind = 'Fixed' #!", "the nearest is `fixed`"),
            ("restitution = 1.1 #!", "from 0 to 1"),
            ("angular_damping = -1 #!", "from 0 to 1000"),
            ("name = '' #!", "not usable"),
            ("name = \"a\\nb\" #!", "not usable"),
            (
                "name = 'player0'\n[[player]] #!",
                "`player0` is also that of the body, player, mover, joint or piece at line 4",
            ),
        ],
    );
}

#[test]
fn faults_in_a_script_are_refused() {
    assert_refused(
        "ticks = 100\n[[player]]\nname = 'p.1'\n",
        &[
            ("commands = [{ tick = 5 },\n{ tick = 5 }] #!", "follows one at tick 5"),
            ("commands = [{ tick = 0, move = [1, 1] }] #!", "at most 1"),
            ("commands = [{ ticks = 0 }] #!", "nearest known key is `tick`"),
            (
                "[[event]]\ntick = 1\nremove = 'p1' #!",
                "no body, player or mover `p1`; the nearest is `p.1`",
            ),
            ("[[check]]\nfigure = 'p.1' #!", "names no column"),
            ("[[check]]\nfigure = 'q.1.x' #!", "the nearest is `p.1`"),
            ("[[check]]\nfigure = 'p.1.dpeth' #!", "no column `dpeth`; the nearest is `depth`"),
            ("[[check]] #!\nfigure = 'p.1.x'", "no bound"),
        ],
    );
    assert_refused(
        "ticks = 100\nplayer = [{}]\n[[check]]\nfigure = 'player0.x'\n",
        &[
            ("max = inf #!", "not a finite number"),
            ("min = 2 #!\nmax = 1", "cannot pass"),
            ("max = 1\nticks = [5, 4] #!", "backwards"),
            ("max = 1\nticks = [5, 101] #!", "the scene ends at 100"),
            (
                "max = 1\nticks = [6, 9] #!\n[[event]]\ntick = 5\nremove = 'player0'",
                "removed at tick 5",
            ),
            (
                "[[event]]\ntick = 5\nremove = 'player0'\n[[event]]\ntick = 6\nremove = 'player0' #!",
                "also removed",
            ),
        ],
    );
    assert_refused("ticks = 1\n", &[("check = [{ figure = 'a.x' }] #!", "nor any other")]);
}

#[test]
fn one_body_or_player_too_many_is_refused() {
    let players = "[[player]]\n".repeat(limits::MAX_PLAYERS);
    assert_refused(&format!("ticks = 1\n{players}"), &[("[[player]] #!", "1001 players")]);
    let bodies = "{},".repeat(limits::MAX_BODIES);
    assert_refused(&format!("ticks = 1\nbody = [{bodies}\n"), &[("{}] #!", "100001 bodies")]);
}

#[test]
fn a_bad_mover_is_refused() {
    assert_refused(
        "ticks = 1\n[[mover]]\nname = 'ox'\nsize = [1, 1, 1]\n",
        &[
            ("push_mass = -1 #!", "`push_mass` has -1, which is out of range"),
            ("push_mass = nan #!", "not a finite number"),
            ("kind = 'senser' #!", "the nearest is `sensor`"),
            ("seat = { on = 'ox' } #!", "list a carrier before its riders"),
            ("[[mover]] #!", "has no `size`"),
            ("[[mover]]\nsize = [1, 0, 1] #!", "out of range"),
            ("[[mover]]\nsize = [1, 1, 1]\nname = 'ox' #!", "also that of"),
        ],
    );
}
