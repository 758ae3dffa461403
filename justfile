# Shorthand only: every recipe is one command that works without `just`.

set positional-arguments

# Run the probes and write a report
sweep *args:
    cargo run --release -- sweep "$@"

# Any other firkin command, such as `just firkin replay drops 7`
firkin *args:
    cargo run --release -- "$@"

# Unit tests, and every probe at quick size
test *args:
    cargo test "$@"

# Break the code and see whether a check notices, such as `just mutants --named --area escapes`
mutants *args:
    cargo run -- mutants "$@"

# Format, lints, tests and the rule catalogue, as CI runs them
ci:
    bash .ci/run
