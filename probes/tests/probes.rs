//! Every probe at its quick size, each as a test of its own.

fn main() -> std::process::ExitCode {
    firkin_harness::test_main(firkin::probes())
}
