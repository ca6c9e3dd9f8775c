---
namespace: osmeter
name: osmeter
version: 0.1.0
description: Tunes Linux hosts for benchmarking, measures what their OS costs, and puts them back
readme: README.md
authors: [the osmeter authors]
repository: "" # it is installed from whichever clone you have
license_file: LICENSE
tags: [linux, infrastructure, benchmark]
build_ignore: [.ansible, .venv, build, dist, results, ".*_cache", .hypothesis]
