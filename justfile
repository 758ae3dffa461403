# Shorthand only: every line of a recipe is a command that works without `just`.

set positional-arguments

# Run the probes and write a report
sweep *args:
    cargo run --release -- sweep "$@"

# Sweep for a night on a fresh seed, shrink what fails, and write the history, such as `just nightly 2h`
nightly budget="8h" *args:
    cargo run --release -- sweep --size nightly --seed fresh --shrink --budget "$@" || [ $? = 1 ]
    cargo run --release -- history

# Any other firkin command, such as `just firkin replay drops 7`
firkin *args:
    cargo run --release -- "$@"

# Unit tests, and every probe at quick size
test *args:
    cargo test "$@"

# Install bpy and the Python tools, lint, and run the Blender and viewer tests (these need Chromium)
python *args:
    bash .ci/python "$@"

# Build the first map in Blender, and bake it over the committed one
first-map:
    bash .ci/python setup
    target/python/bin/python probes/maps/first_map.py -- target/first-map.blend
    cargo run -- bake target/first-map.blend -o probes/maps/first-map.world --strict --blender target/python/bin/python

# Break the code and see whether a check notices, such as `just mutants --named --area escapes`
mutants *args:
    cargo run -- mutants "$@"

# Time the benchmark scenes, such as `just bench props --against main`
bench *args:
    cargo run --release -- bench "$@"

# The same, beside Rapier
bench-rapier *args:
    cargo run --release --features rapier -- bench "$@"

# Compare the bits of aarch64, WebAssembly and target-cpu=native with x86-64's, or such as `just targets wasm32`
targets *builds:
    bash .ci/targets "$@"

# All that a change must pass, and its evidence, such as `just gate --identical`
gate *args:
    cargo run --release -- gate "$@"

# Format, lints, tests and the rule catalogue, as CI runs them
ci:
    bash .ci/run
