# The packages that the cross-check tools name under `nixpkgs:`.
{ pkgs }:
with builtins;
let
  folder = ../analysis/osmeter/crosscheck_tools;
  files = filter (name: match "[^.].*[.]yml" name != null) (attrNames (readDir folder));
  named = name: match ".*\nnixpkgs: ([^\n ]+).*" ("\n" + readFile (folder + "/${name}"));
in
map (found: pkgs.${head found}) (filter (found: found != null) (map named files))
