"""What cannot run here must at least compile without a warning, and link."""

import struct

import pytest

from osmeter.build.compile import build_binary


@pytest.mark.parametrize(("architecture", "cpu"), [("x86_64", 0x1000007), ("arm64", 0x100000C)])
def test_macos_is_built(architecture, cpu):
    record = build_binary(f"macos-{architecture}", builder="make")
    assert (record.system, record.toolchain) == ("macos", "pinned")
    assert struct.unpack_from("<II", record.path.read_bytes()) == (0xFEEDFACF, cpu)


@pytest.mark.lab
@pytest.mark.parametrize(("architecture", "cpu"), [("x86_64", 0x8664), ("aarch64", 0xAA64)])
def test_windows_is_built_with_its_paths_in_utf8(architecture, cpu):
    record = build_binary(f"windows-{architecture}", builder="make")
    assert (record.system, record.architecture) == ("windows", architecture)
    program = record.path.read_bytes()
    (header_at,) = struct.unpack_from("<I", program, 0x3C)
    assert struct.unpack_from("<4sH", program, header_at) == (b"PE\0\0", cpu)
    assert b"UTF-8</activeCodePage>" in program
