# The benchmark for one of the toolchain's targets. runCommand has no fix-up phase, so the
# result is the compiler's output, byte for byte.
{
  lib,
  runCommand,
  architecture,
  toolchain,
  zig,
}:
let
  inherit (builtins) any attrValues concatMap elem filter isString match pathExists readFile split;
  named = match "(.*)-.*" architecture;
  systemName = if named == null then "linux" else builtins.head named;
  system = toolchain.systems.${systemName};
  otherFolders = filter (name: !elem name system.folders) (
    concatMap (each: each.folders) (attrValues toolchain.systems)
  );
  isForLinuxAlone =
    spec:
    pathExists spec
    && any (line: isString line && match "suite: *os.*" line != null) (split "\n" (readFile spec));
  # Copies of the C alone, so that a change elsewhere in the project does not rebuild the benchmark.
  shared = builtins.path {
    path = ../bench-src;
    name = "bench-src";
    filter = path: _: !any (name: match ".*/bench-src/platform/${name}" path != null) otherFolders;
  };
  experiments = builtins.path {
    path = ../analysis/osmeter/experiments;
    name = "experiments";
    filter =
      path: type:
      if type == "directory" then
        systemName == "linux" || !isForLinuxAlone (path + "/spec.yml")
      else
        match ".*[.][ch]" path != null;
  };
  flags =
    [ "-target" toolchain.targets.${architecture} ]
    ++ toolchain.zig_flags
    ++ filter (flag: !elem flag system.without) toolchain.flags
    ++ system.flags;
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
    find . -name '[!.]*.c' -o -name '[!.]*.manifest' | cut -c 3-
  } | LC_ALL=C sort | tr '\n' '\0' |
    xargs -0 ${zig}/zig cc ${lib.escapeShellArgs flags} -o "$out/bin/osmeter-bench"
''
