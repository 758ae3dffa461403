//! A catalogue that is right, stale or malformed.

use super::workspace::{RULE, Workspace, patch};
use crate::program::{ROLE, assert_has, finish};

/// `rules`, from a program whose one probe, `scales`, pins `weight`.
fn rules(workspace: &Workspace, arguments: &str, code: i32) -> String {
    let ran = finish(workspace.command(arguments).env(ROLE, "scales"), code);
    ran.stdout + &ran.stderr
}

pub fn every_way_of_going_stale_is_named() {
    let workspace = Workspace::without_git();
    let right =
        RULE.replace("checks = [", "checks = ['scales', ") + &patch("low", "heavy", "> 100", "> 1");
    workspace.catalogue(&[&right]);
    let up_to_date = "1 rule, 1 named mutant: the catalogue is up to date\n";
    assert_eq!(rules(&workspace, "rules --check", 0), up_to_date);
    assert_has(&rules(&workspace, "rules", 0), "weight\n    Over 100 kg is");

    let spoilings = [
        ("'> 100'", "'> 200'", "`low` does not apply: its text is no longer in core/src/heavy.rs"),
        ("'> 100'", "'kilograms'", "2 times, and must be there once"),
        ("::is_heavy", "::is_light", "core/src/heavy.rs has no function `is_light`"),
        ("::a_boulder", "::a_rock", "checks/tests/all.rs has no function `a_rock_is_heavy`"),
        ("'scales', ", "'scales', 'balance', ", "weight: there is no probe `balance`"),
        ("'scales', ", "", "weight: `scales` pins it: add that to `checks`"),
        ("checks = [", "# [", "weight: it has no check"),
        ("'weight'", "'mass'", "weight: `scales` pins it, and it has no entry"),
        ("file = '", "file = '../my project/", "is not a file inside the workspace"),
    ];
    for (old, new, complaint) in spoilings {
        workspace.catalogue(&[&right.replace(old, new)]);
        assert_has(&rules(&workspace, "rules --check", 1), complaint);
    }
}

pub fn a_second_catalogue_need_not_repeat_the_rules_of_the_usual_one() {
    let workspace = Workspace::without_git();
    workspace.write("second/all.toml", "format = 1");
    let check = "rules --check --catalogue second";
    assert_has(&rules(&workspace, check, 1), "weight: `scales` pins it, and it has no entry");
    workspace.catalogue(&[RULE]);
    assert_has(&rules(&workspace, check, 0), "up to date");
}

pub fn a_malformed_catalogue_is_refused_with_its_file_and_line() {
    let workspace = Workspace::without_git();
    assert_has(&rules(&workspace, "rules", 2), "has no catalogue in probes/rules");
    let twice = RULE.to_owned() + RULE.trim_start_matches("format = 1");
    let cases = [
        (RULE.replace("checks =", "chekcs ="), "all.toml: TOML parse error at line 6"),
        (RULE.replace("format = 1", "format = 2"), "its format is 2"),
        (twice, "there is already a rule \"weight\""),
        (RULE.to_owned() + &patch("idle", "heavy", "100", "100"), "changes nothing"),
        (RULE.to_owned() + &patch("a", "heavy", "100", "1") + "equivalent = ''", "needs a reason"),
    ];
    for (text, complaint) in cases {
        workspace.catalogue(&[&text]);
        assert_has(&rules(&workspace, "rules --check", 2), complaint);
    }
}

pub fn an_equivalent_outlives_moved_lines_and_is_flagged_when_killed_or_gone() {
    let workspace = Workspace::new();
    let source =
        "\n\n\npub fn is_heavy(kilograms: u32) -> bool {\n kilograms > 100 && kilograms > 7\n}";
    workspace.write("core/src/heavy.rs", source);
    let entry = |mutant: &str, within: &str| {
        format!(
            "[[equivalent]]\nfile = 'core/src/heavy.rs'\nmutant = 'replace {mutant} in is_heavy'\n\
             reason = 'The first test covers it'\n{within}\n"
        )
    };
    let run = |place: &str, code| {
        let options = format!("--mutant 'core/src/heavy.rs:5:{place} in is_heavy' --out ../out");
        workspace.run(&format!("mutants {options}"), code).stdout
    };
    workspace.catalogue(&[RULE, &entry("> with >=", "within = '> 7'")]);
    assert_has(&run("31: replace > with >=", 0), "none survived of 1 mutant (1 equivalent)");

    let (killed, vague) = (entry("> with <", "within = '> 7'"), entry("> with >=", ""));
    workspace.catalogue(&[RULE, &killed, &vague, &entry("+ with -", "")]);
    let stdout = run("31: replace > with <", 1);
    assert_has(&stdout, "is listed as equivalent, but its verdict is killed");
    assert_has(&stdout, "fits 2 mutants in core/src/heavy.rs");
    assert_has(&stdout, "`replace + with - in is_heavy` is gone");
}
