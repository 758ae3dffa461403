//! Joints and compounds: what is read, what comes back from a file, and what is refused.

use glam::{DVec3, Vec3};

use super::refusals::assert_refused;
use crate::scene::{Axis, Outfit, Scene};

const BODIES: &str = "ticks = 9\n[[body]]\nname = 'a'\nsphere.radius = 1\n\
    [[body]]\nname = 'b'\nsphere.radius = 1\n[[body]]\nname = 'post'\nkind = 'fixed'\nsphere.radius = 1\n";

const EVERY_KEY: &str = r#"
ticks = 9
[[map]]
ground.size = [4, 4]
friction_rule = "minimum"
restitution_rule = "average"
[[body]]
name = "a"
friction = 0.25
restitution_rule = "multiply"
mass = 100
centre_of_mass = [0, 0.2, 0]
inertia = [1, 2, 2.5]
inertia_axes = { axis = [1, 0, 0], degrees = 30 }
gravity_scale = -0.5
locked_position = [true, false, false]
locked_rotation = [false, true, true]
parts = [
  { box.size = [1, 1, 1], position = [0, 1, 0], density = 40, restitution = 0.5 },
  { box.size = [1, 1, 2], rotation = { axis = [0, 1, 0], degrees = 10 }, filter.groups = 4 },
  { box.size = [1, 1, 1], friction = 0.5, friction_rule = "maximum" },
  { hull.points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], sensor = true },
]
[[body]]
name = "b"
sphere.radius = 1
[[joint]]
kind = "hinge"
bodies = ["a", "b"]
anchor = [0, 1.1, 0]
axis = [0, 3, 4]
limits = [-1, 1]
motor = { speed = 2, max = 50 }
friction = 3
breaks_at = { force = 100, torque = 20 }
collide = true
[[joint]]
name = "socket"
kind = "ball"
bodies = ["b"]
anchors = [[0, 0, 0], [1, 0, 0]]
rotations = [[0, 0, 0, 1], { axis = [0, 0, 1], degrees = 5 }]
swing_limit = 0.5
limits = [-0.1, 0.2]
motor = { target = 0.5, hertz = 4, damping = 1 }
[[joint]]
kind = "distance"
bodies = ["b"]
anchors = [[0, 3, 0], [4, 0, 0]]
breaks_at.torque = 7
[[joint]]
kind = "generic"
bodies = ["a"]
anchor = [1, 2, 3]
rotation = [0, 0.6, 0, 0.8]
axes.radius.limits = [0, 2]
axes.about_y = { friction = 1, motor = { stiffness = 9, damping = 2, play = [1, 0], per_mass = true, max = 5 } }
[[event]]
tick = 1
add = "socket"
[[event]]
tick = 2
change = "socket"
limits = false
motor = { target = 0, hertz = 1, damping = 0, max = 3 }
[[event]]
tick = 2
change = "joint3"
on = "x"
limits = [0, 1]
motor = false
[[event]]
tick = 3
remove = "socket"
[[event]]
tick = 4
change = "a"
add_part = { sphere.radius = 0.5, position = [1, 0, 0] }
remove_part = 0
"#;

#[test]
fn every_key_comes_back_from_its_file_bit_for_bit_even_turned_and_moved() {
    let scene = Scene::parse(EVERY_KEY).unwrap();
    for scene in [scene.turned(2.1).moved(DVec3::splat(7.3)), scene.turned_square(), scene] {
        assert_eq!(format!("{:?}", Scene::parse(&scene.to_toml()).unwrap()), format!("{scene:?}"));
        crate::simulation::Simulation::new(&scene)
            .unwrap()
            .run(|_, _, _| Ok::<_, firkin_engine::Error>(()))
            .unwrap();
    }
}

#[test]
fn parts_share_the_mass_and_take_what_they_leave_out_from_their_body() {
    let scene = Scene::parse(EVERY_KEY).unwrap();
    let parts = Outfit::of(&scene.bodies[0]).colliders;
    assert_eq!(Vec::from_iter(parts.iter().map(|it| it.mass.round())), [40.0, 40.0, 20.0, 0.0]);
    assert_eq!(
        Vec::from_iter(parts.iter().map(|it| it.material.friction)),
        [0.25, 0.25, 0.5, 0.25]
    );
    assert_eq!(Vec::from_iter(parts.iter().map(|it| it.filter.groups)), [1, 4, 1, 1]);
}

#[test]
fn a_joint_has_its_kinds_locks_and_its_axis_for_an_x() {
    let joints = Scene::parse(EVERY_KEY).unwrap().joints;
    let locks = |joint: usize| joints[joint].freedoms().iter().filter(|it| it.is_locked()).count();
    assert_eq!([0, 1, 2, 3].map(locks), [5, 3, 1, 0]);
    let aim = joints[0].rotation.as_dquat() * DVec3::X;
    assert!(aim.as_vec3().abs_diff_eq(Vec3::new(0.0, 0.6, 0.8), 1e-6));
    assert_eq!(joints[2].freedoms()[Axis::Distance as usize].limits, Some([5.0; 2]));
    let about_z = joints[1].freedoms()[Axis::AboutZ as usize];
    assert!(about_z.motor.is_some() && about_z.limits.is_none());
}

#[test]
fn faults_in_joints_are_refused() {
    assert_refused(
        &format!("{BODIES}[[player]]\nname = 'p'\n[[joint]]\nanchor = [0, 0, 0]\n"),
        &[
            ("kind = 'hindge' #!", "no kind of joint `hindge`; the nearest is `hinge`"),
            ("kind = 'ball'\nbodies = ['a', 'a'] #!", "joins `a` to itself"),
            ("kind = 'ball'\nbodies = ['a', 'psot'] #!", "the nearest is `post`"),
            ("kind = 'ball'\nbodies = ['a', 'p'] #!", "`p` is not a body"),
            ("kind = 'ball'\nbodies = ['post'] #!", "only dynamic bodies"),
            ("kind = 'ball'\nbodies = [] #!", "a list of 0"),
            (
                "kind = 'fixed'\nbodies = ['a']\nlimits = [0, 1] #!",
                "a fixed joint has no main axis",
            ),
            ("name = 'a' #!", "the name `a` is also"),
        ],
    );
    assert_refused(
        &format!("{BODIES}[[joint]]"),
        &[
            (" #!\nkind = 'hinge'\nbodies = ['a']\nanchor = [0, 0, 0]", "has no `axis`"),
            (" #!\nkind = 'distance'\nbodies = ['a']", "has no `anchors`"),
        ],
    );
    assert_refused(
        &format!(
            "{BODIES}[[joint]]\nname = 'j'\nkind = 'ball'\nbodies = ['a', 'b']\nanchor = [0, 0, 0]\n"
        ),
        &[
            ("axis = [0, 0, 0] #!", "a vector that is not zero"),
            ("axis = [0, 1, 0]\nrotation = [0, 0, 0, 1] #!", "both `axis` and `rotation`"),
            ("limits = [1, -1] #!", "runs backwards"),
            ("limits = [0, nan] #!", "not a finite number"),
            ("swing_limit = 45 #!", "to 3.1415927 rad"),
            ("axes.distance.limits = [-1, 1] #!", "from 0 to 1000000 m"),
            ("axes.abuot_x.friction = 1 #!", "the nearest known key is `about_x`"),
            ("motor = { speed = 1 } #!", "no kind of motor"),
            ("motor = { target = 1, hertz = 2 } #!", "has no `damping`"),
            ("motor = { speed = 1, max = -1 } #!", "out of range"),
            ("motor = { stiffness = 1, damping = 0, play = [-1, 0] } #!", "out of range"),
            ("breaks_at = {} #!", "has no `force`"),
            ("[[check]]\nmax = 1\nfigure = 'j.x' #!", "`j` is a joint"),
            ("[[event]] #!\ntick = 1\nadd = 'a'", "add the joint by an event too"),
            ("[[event]] #!\ntick = 1\nchange = 'j'", "changes nothing of `j`"),
            (
                "[[event]]\ntick = 1\nchange = 'j'\nspin = [0, 0, 0] #!",
                "a joint, which takes no `spin`",
            ),
            ("[[event]]\ntick = 1\nchange = 'a'\nmotor = false #!", "takes no `motor`"),
            (
                "[[event]]\ntick = 1\nremove = 'b'\n[[event]] #!\ntick = 2\nremove = 'j'",
                "`b` is not in the world",
            ),
        ],
    );
}

#[test]
fn faults_in_parts_and_masses_are_refused() {
    let two = "parts = [{ box.size = [1, 1, 1], density = 9 }, { sphere.radius = 1 }]\n";
    let event = "[[event]] #!\ntick = 1\nchange = 'body0'\n";
    assert_refused(
        "ticks = 9\n[[body]]\n",
        &[
            ("parts = [] #!", "0 parts; it may have 1 to 4096"),
            ("parts = [{ position = [0, 0, 0] }] #!", "this part has no shape"),
            ("parts = [{ sphere.radius = 1, mass = 1 }] #!", "unknown key `mass` in this part"),
            (&format!("{two}sphere.radius = 1 #!"), "two shapes, `parts` and `sphere`"),
            (&format!("{two}mass = 8 #!"), "weigh 9.0000 kg and leave none"),
            (&format!("{two}inertia = [1, 0, 1] #!"), "out of range"),
            (&format!("{two}inertia_axes = [0, 0, 0, 1] #!"), "nothing without `inertia`"),
            (&format!("{two}friction_rule = 'max' #!"), "the nearest is `maximum`"),
            (&format!("{two}locked_position = [1, 0, 0] #!"), "true or false"),
            (&format!("{two}{event}remove_part = 2"), "has no part 2 at tick 1"),
            (&format!("sphere.radius = 1\n{event}remove_part = 0"), "no part that has a mass"),
            (
                &format!("{two}{}remove_part = 0 #!\nuntil = 5", event.replace("#!", "")),
                "on every tick",
            ),
        ],
    );
}
