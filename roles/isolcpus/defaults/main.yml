---
isolcpus_enabled: "{{ osmeter_tune | default(true) | bool }}"
isolcpus_isolate: "{{ osmeter_tune_isolcpus | default(true) | bool }}"
isolcpus_kernel_args: "{{ osmeter_kernel_args | default('') }}"
isolcpus_turbo_off: false
isolcpus_reboot: "{{ osmeter_reboot | default(true) | bool }}"
# Firmware on a large server can take a quarter of an hour.
isolcpus_reboot_timeout_s: "{{ osmeter_reboot_timeout_s | default(1800, true) }}"
isolcpus_address: ""
isolcpus_data_dir: ""
