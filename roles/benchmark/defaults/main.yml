---
benchmark_binary: ""
benchmark_sha256: ""
benchmark_steps: []
benchmark_plans: {}
benchmark_settings: []
benchmark_dest: "results/raw/{{ inventory_hostname }}"
benchmark_link: {}
benchmark_peers: []
benchmark_errors: []
