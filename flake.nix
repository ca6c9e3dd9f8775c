{
  description = "osmeter: what an operating system and its hardware cost, with evidence for every number";

  inputs.nixpkgs.url = "github:NixOS/nixpkgs/nixos-26.05";

  outputs =
    { self, nixpkgs }:
    let
      inherit (nixpkgs) lib;
      toolchain = lib.importJSON ./bench-src/toolchain.json;
      eachSystem = make: lib.mapAttrs (system: _: make nixpkgs.legacyPackages.${system}) toolchain.wheels;

      benchmarks =
        pkgs:
        lib.mapAttrs' (architecture: _: {
          name = "osmeter-bench-${architecture}";
          value = pkgs.callPackage ./nix/bench.nix {
            inherit architecture toolchain;
            zig = pkgs.callPackage ./nix/zig.nix { inherit toolchain; };
          };
        }) toolchain.targets;

      packages =
        pkgs:
        let
          osmeter = pkgs.callPackage ./nix/osmeter.nix { source = self; };
        in
        benchmarks pkgs
        // {
          inherit osmeter;
          default = osmeter;
          osmeter-bench = (benchmarks pkgs)."osmeter-bench-${pkgs.stdenv.hostPlatform.parsed.cpu.name}";
        };
    in
    {
      packages = eachSystem packages;
      devShells = eachSystem (pkgs: { default = pkgs.callPackage ./nix/shell.nix { }; });
      checks = eachSystem (
        pkgs:
        benchmarks pkgs
        // {
          programs-start = pkgs.callPackage ./nix/programs-start.nix {
            inherit (packages pkgs) osmeter osmeter-bench;
          };
        }
      );
    };
}
