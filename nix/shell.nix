# The development shell. Its `osmeter` runs the code of the checkout that the shell was opened in.
{
  lib,
  gnumake,
  mkShellNoCC,
  pkgs,
  python3,
}:
let
  project = import ./project.nix { inherit lib python3; };
  checkout = python3.pkgs.mkPythonEditablePackage {
    inherit (project) pname version dependencies scripts;
    root = "$OSMETER_CHECKOUT/analysis";
  };
  python = python3.withPackages (ps: [ checkout ps.hypothesis ps.pytest ps.pytest-timeout ]);
in
# mkShell would set CC, and osmeter would then build with that in place of the pinned compiler.
mkShellNoCC {
  packages = [ gnumake python ] ++ import ./tools.nix { inherit pkgs; };
  shellHook = ''
    export OSMETER_CHECKOUT="$(git rev-parse --show-toplevel 2>/dev/null || pwd)"
    # make and the playbook use these in place of .venv, whose wheels do not load on NixOS.
    export OSMETER_NIX_PYTHON=${python}
    export OSMETER_PYTHON=${python}/bin/python
  '';
}
