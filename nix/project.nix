# What pyproject.toml says of osmeter, in the terms of nixpkgs' Python builders.
{ lib, python3 }:
let
  inherit (lib.importTOML ../pyproject.toml) project build-system tool;
  capture = pattern: text: builtins.head (builtins.match pattern text);
  # One with a marker only steers pip to a wheel, and nixpkgs builds its own.
  unconditional = builtins.filter (requirement: builtins.match ".*;.*" requirement == null);
  fromNixpkgs = map (requirement: python3.pkgs.${capture "([a-z0-9-]+).*" requirement});
in
{
  inherit (project) description scripts;
  pname = project.name;
  version = capture ''.*__version__ = "([^"]+)".*'' (
    builtins.readFile (../. + "/${tool.hatch.version.path}")
  );
  dependencies = fromNixpkgs (unconditional project.dependencies);
  build-system = fromNixpkgs build-system.requires;
}
