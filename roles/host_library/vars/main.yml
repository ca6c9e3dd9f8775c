---
osmeter_host_server: "{{ osmeter_peer | default('') }}"
osmeter_host_clients: "{{ osmeter_clients | default([]) }}"
osmeter_host_is_controller: >-
  {{ osmeter_is_controller | default(ansible_connection | default('ssh') == 'local') | bool }}
# A container or namespace on the controller has its boot id. macOS has no such file.
osmeter_controller_boot_id: >-
  {{ query('ansible.builtin.fileglob', '/proc/sys/kernel/random/boot_id')
     and lookup('ansible.builtin.file', '/proc/sys/kernel/random/boot_id') or '' }}

osmeter_host_request:
  tune: "{{ osmeter_tune | default(false) | bool }}"
  reboot: "{{ osmeter_reboot | default(true) | bool }}"
  smt_off: "{{ osmeter_smt_off | default(false) | bool }}"
  realtime: "{{ osmeter_realtime | default(false) | bool }}"
  kernel_args: "{{ osmeter_kernel_args | default('') }}"
  is_controller: "{{ osmeter_host_is_controller | bool }}"
  controller_boot_id: "{{ osmeter_controller_boot_id }}"
  needs: "{{ osmeter_needs | default([]) }}"
  tools: "{{ osmeter_tools | default([]) }}"
  data_dir: "{{ osmeter_run_data_dir | default(osmeter_data_parent | default('')) }}"
  remote_dir: "{{ osmeter_remote_dir | default('', true) if not osmeter_host_clients else '' }}"
  address: "{{ osmeter_address | default('') }}"
  has_server: "{{ osmeter_host_server | length > 0 }}"
  server_address: >-
    {{ hostvars[osmeter_host_server].osmeter_address | default('') if osmeter_host_server else '' }}
  server_data_dir: >-
    {{ hostvars[osmeter_host_server].osmeter_run_data_dir | default('') if osmeter_host_server else '' }}
  # A client that failed before it had an address or a port is not let in.
  clients: >-
    {{ osmeter_host_ready_clients | map('extract', hostvars, 'osmeter_address')
       | zip(osmeter_host_ready_clients | map('extract', hostvars, 'osmeter_port'))
       | map('list') | list }}
osmeter_host_ready_clients: >-
  {{ osmeter_host_clients | map('extract', hostvars)
     | selectattr('osmeter_address', 'defined') | selectattr('osmeter_port', 'defined')
     | map(attribute='inventory_hostname') | list }}

# Firmware on a large server can take a quarter of an hour.
osmeter_host_reboot_timeout_s: "{{ osmeter_reboot_timeout_s | default(1800, true) | int }}"
# sshd answers before the boot has ended, and irqbalance could start after it had been looked for.
osmeter_host_await_boot: timeout 300 systemctl is-system-running --wait || true
