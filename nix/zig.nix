# The pinned compiler: the very wheel that `make build` fetches, unpacked and not patched.
{
  fetchPypi,
  runCommand,
  stdenv,
  unzip,
  toolchain,
}:
let
  wheel = fetchPypi {
    pname = "ziglang";
    version = toolchain.ziglang;
    format = "wheel";
    dist = "py3";
    python = "py3";
    inherit (toolchain.wheels.${stdenv.hostPlatform.system}) platform sha256;
  };
in
runCommand "ziglang-${toolchain.ziglang}" { nativeBuildInputs = [ unzip ]; } ''
  unzip -q ${wheel}
  mv ziglang "$out"
''
