# The `osmeter` command, with Ansible and the cross-check tools beside it.
{
  lib,
  pkgs,
  python3,
  writeShellScriptBin,
  source,
}:
let
  project = import ./project.nix { inherit lib python3; };
  stamp = {
    commit = source.rev or (if source ? dirtyRev then builtins.substring 0 40 source.dirtyRev else null);
    dirty = if source ? rev || source ? dirtyRev then !(source ? rev) else null;
  };
  package = python3.pkgs.buildPythonPackage {
    inherit (project) pname version dependencies build-system;
    src = source;
    pyproject = true;
    # A flake's source has no .git to ask.
    postPatch = "echo ${lib.escapeShellArgs [ (builtins.toJSON stamp) ]} > source.json";
    pythonImportsCheck = [ "osmeter.cli.dispatch" ];
    meta = { inherit (project) description; };
  };
  # One environment, since osmeter starts Ansible and Ansible starts osmeter, with one interpreter.
  python = python3.withPackages (_: [ package ]);
in
writeShellScriptBin "osmeter" ''
  export PATH=${lib.makeBinPath ([ python ] ++ import ./tools.nix { inherit pkgs; })}:"$PATH"
  exec ${python}/bin/osmeter "$@"
''
