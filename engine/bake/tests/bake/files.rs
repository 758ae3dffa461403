use std::fs;

use firkin_bake::{Options, load, save};
use tempfile::TempDir;

use super::*;

#[test]
fn a_buffer_is_found_beside_its_file_and_a_format_by_content_before_name() {
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("my ramp.bin"), ramp_buffer()).unwrap();
    fs::write(at("a.GLTF"), edited(RAMP, &[("/buffers/0/uri", json!("my%20ramp.bin"))])).unwrap();
    let baked = load(&at("a.GLTF"), &Options::default()).unwrap();
    assert_eq!(baked.sources, [at("a.GLTF"), at("my ramp.bin")]);

    fs::write(at("b.world"), ramp_as_glb()).unwrap();
    save(&baked.level, &at("c.bin")).unwrap();
    for name in ["b.world", "c.bin"] {
        assert_eq!(load(&at(name), &Options::default()).unwrap().level, baked.level);
    }
    assert_refused(load(&at("my ramp.bin"), &Options::default()), "this is no .blend");
    for source in ["a.GLTF", "b.world", "new.blend"] {
        assert_refused(save(&baked.level, &at(source)), "give the world file another name");
    }
}

#[test]
fn a_file_past_its_limit_is_refused_by_its_size_alone() {
    let folder = TempDir::new().unwrap();
    for (name, why) in [("a.world", "the limit is 256 MiB"), ("a.glb", "larger than 1024 MiB")] {
        let path = folder.path().join(name);
        fs::File::create(&path).unwrap().set_len((1 << 30) + 1).unwrap();
        assert_refused(load(&path, &Options::default()), why);
    }
}

#[test]
#[cfg(unix)]
fn saving_keeps_a_link_and_the_old_file_s_permissions_and_leaves_no_draft() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, level) = (TempDir::new().unwrap(), ramp(&[]).unwrap().level);
    let [real, link] = ["real.world", "link.world"].map(|name| folder.path().join(name));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    save(&level, &link).unwrap();
    assert_eq!(fs::read(&real).unwrap(), level.to_bytes().unwrap());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(link.is_symlink() && fs::read_dir(&folder).unwrap().count() == 2);
}
