# Takes the place of nixpkgs where that cannot be fetched. It has only the names that were looked
# up in nixpkgs' source, so a flake that uses any other fails here. tools/nix/stand_in.py puts a
# static busybox beside this file.
{
  outputs =
    { self }:
    let
      lib = import ./lib.nix;
      systems = [ "aarch64-darwin" "aarch64-linux" "x86_64-darwin" "x86_64-linux" ];
      entry = system: {
        name = system;
        value = import ./packages.nix { inherit lib system; };
      };
    in
    {
      inherit lib;
      legacyPackages = builtins.listToAttrs (map entry systems);
    };
}
