---
bench_tools_files: "{{ query('fileglob', role_path ~ '/../../analysis/osmeter/crosscheck_tools/*.yml') }}"
bench_tools_list: "{{ query('file', *bench_tools_files) | map('from_yaml') | list }}"
