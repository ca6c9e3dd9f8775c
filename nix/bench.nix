# The static benchmark for one architecture of Linux. runCommand has no fix-up phase, so the
# result is the compiler's output, byte for byte.
{
  lib,
  runCommand,
  architecture,
  toolchain,
  zig,
}:
let
  # A copy of its own, so that a change elsewhere in the project does not rebuild the benchmark.
  sources = builtins.path {
    path = ../bench-src;
    name = "bench-src";
  };
  flags = [ "-target" toolchain.targets.${architecture} ] ++ toolchain.zig_flags ++ toolchain.flags;
in
runCommand "osmeter-bench-${architecture}" { meta.mainProgram = "osmeter-bench"; } ''
  export ZIG_GLOBAL_CACHE_DIR="$TMPDIR/zig" ZIG_LOCAL_CACHE_DIR="$TMPDIR/zig"
  mkdir -p "$out/bin"
  cd ${sources}
  # The order decides the bytes, so it is that of osmeter/build/compilers.py.
  find . -name '[!.]*.c' | cut -c 3- | LC_ALL=C sort | tr '\n' '\0' |
    xargs -0 ${zig}/zig cc ${lib.escapeShellArgs flags} -o "$out/bin/osmeter-bench"
''
