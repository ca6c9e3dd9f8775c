# A check: the command works outside a checkout, and on Linux the benchmark starts.
{
  lib,
  runCommand,
  stdenv,
  osmeter,
  osmeter-bench,
}:
runCommand "osmeter-programs-start" { } ''
  export HOME="$TMPDIR"
  ${osmeter}/bin/osmeter --version > "$out"
  ${osmeter}/bin/osmeter init
  ${lib.optionalString stdenv.hostPlatform.isLinux "${osmeter-bench}/bin/osmeter-bench list"}
''
