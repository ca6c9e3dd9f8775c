# runCommand, fetchPypi and unzip work, which is all that the benchmark needs. The rest only
# evaluates: each function accepts those of the real one's arguments that the flake has use for.
{ lib, system }:
let
  inherit (builtins) functionArgs head intersectAttrs listToAttrs match toJSON;

  busybox = builtins.path { path = ./busybox; };

  runCommand =
    name:
    {
      nativeBuildInputs ? [ ],
      meta ? { },
    }:
    script:
    derivation {
      inherit name system;
      builder = "${busybox}/busybox";
      args = [
        "sh"
        "-euc"
        ''
          if [ -e /usr ]; then echo "this build is not in a sandbox" >&2; exit 1; fi
          set -o pipefail
          ${busybox}/busybox mkdir "$TMPDIR/.bin"
          ${busybox}/busybox --install -s "$TMPDIR/.bin"
          export PATH="${lib.makeBinPath nativeBuildInputs}:$TMPDIR/.bin"
          ${script}
        ''
      ];
    }
    // { inherit meta; };

  # Its inputs are forced when it is evaluated, so that a mistake in them shows.
  inert =
    name: inputs:
    derivation {
      inherit name system;
      builder = "only-in-the-real-nixpkgs";
      inputs = toJSON inputs;
    };
  inertSet = names: listToAttrs (map (name: { inherit name; value = inert name [ ]; }) names);

  # A fixed output that nothing builds: the wheel is added to the store beforehand.
  fetchPypi =
    { pname, version, format, dist, python, platform, sha256 }:
    assert format == "wheel" && dist == python;
    derivation {
      inherit system;
      name = "${pname}-${version}-${python}-none-${platform}.whl";
      builder = "the-wheel-is-not-in-the-store";
      outputHashAlgo = "sha256";
      outputHash = sha256;
    };

  pythonPackages = inertSet [
    "ansible-core" "charset-normalizer" "defusedxml" "hatchling" "hypothesis" "jinja2" "markdown-it-py"
    "matplotlib" "msgspec" "numpy" "openpyxl" "pylatexenc" "pytest" "pytest-timeout" "pyyaml" "rich" "scipy"
    "typer" "typst"
  ] // {
    buildPythonPackage =
      { pname, version, src, pyproject, build-system, dependencies, postPatch, pythonImportsCheck, meta }@given:
      inert "${pname}-${version}" given;
    mkPythonEditablePackage =
      { pname, version, root, dependencies, scripts }@given: inert "${pname}-${version}" given;
  };

  pkgs = inertSet ([ "gnumake" ] ++ lib.importJSON ./tools.json) // {
    inherit fetchPypi lib pkgs runCommand;
    callPackage =
      path: given: import path (intersectAttrs (functionArgs (import path)) pkgs // given);
    mkShellNoCC = { packages, shellHook }@given: inert "nix-shell" given;
    python3.pkgs = pythonPackages;
    python3.withPackages = choose: inert "python3-env" (choose pythonPackages);
    stdenv.hostPlatform = {
      inherit system;
      isLinux = match ".*-linux" system != null;
      parsed.cpu.name = head (match "(.*)-.*" system);
    };
    unzip = runCommand "unzip" { } ''mkdir "$out"''; # busybox has one
    writeShellScriptBin = name: text: inert name text // { meta.mainProgram = name; };
  };
in
pkgs
