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
  # Copies of the C alone, so that a change elsewhere in the project does not rebuild the benchmark.
  shared = builtins.path {
    path = ../bench-src;
    name = "bench-src";
  };
  experiments = builtins.path {
    path = ../analysis/osmeter/experiments;
    name = "experiments";
    filter = path: type: type == "directory" || builtins.match ".*[.][ch]" path != null;
  };
  flags = [ "-target" toolchain.targets.${architecture} ] ++ toolchain.zig_flags ++ toolchain.flags;
in
runCommand "osmeter-bench-${architecture}" { meta.mainProgram = "osmeter-bench"; } ''
  export ZIG_GLOBAL_CACHE_DIR="$TMPDIR/zig" ZIG_LOCAL_CACHE_DIR="$TMPDIR/zig"
  mkdir -p "$out/bin" analysis/osmeter
  cp -R ${experiments} analysis/osmeter/experiments
  cp -R ${shared} bench-src
  cd bench-src
  # The files of osmeter/build/sources.py. Their order decides the bytes.
  {
    find ../analysis/osmeter/experiments -mindepth 2 -maxdepth 2 -name '[!.]*.c' ! -name 'test_*'
    find . -name '[!.]*.c' | cut -c 3-
  } | LC_ALL=C sort | tr '\n' '\0' |
    xargs -0 ${zig}/zig cc ${lib.escapeShellArgs flags} -o "$out/bin/osmeter-bench"
''
