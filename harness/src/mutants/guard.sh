#!/bin/sh
# Stands in for cargo during a mutation run. cargo-mutants gives each `cargo test` a process group
# of its own, which would outlive the harness. Descriptor 9 is a pipe from the harness: however
# that ends, the pipe closes and the group is killed.
[ "$1" = test ] || exec cargo "$@"
(
    trap '' HUP INT TERM
    read -r _ <&9
    kill -s KILL 0
) &
case " $* " in
*" --no-run "*) phase=build ;;
*) phase=test ;;
esac
echo "$phase $$" >"$0.running"
CARGO=$(command -v cargo) exec cargo "$@" >>"$0.log" 2>&1 9<&-
