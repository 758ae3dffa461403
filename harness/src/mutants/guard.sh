#!/bin/sh
# Stands in for cargo during a mutation run. cargo-mutants gives each `cargo test` a process group
# of its own, which would outlive the harness. Descriptor 9 is a pipe from the harness: however
# that ends, the pipe closes and the group is killed.
[ "$1" = test ] || [ "$1" = nextest ] || exec cargo "$@"
(
    trap '' HUP INT TERM
    read -r _ <&9
    # nextest's tests have groups of their own. It passes on the first signal, and kills them at the second.
    if [ "$1" = nextest ]; then
        for _ in first second; do kill -s TERM $$ 2>/dev/null && sleep 1; done
    fi
    kill -s KILL 0
) &
case " $* " in
*" --no-run "*) phase=build ;;
*) phase=test ;;
esac
echo "$phase $$" >"$0.running"
CARGO=$(command -v cargo) exec cargo "$@" >>"$0.log" 2>&1 9<&-
