---
osmeter_restore_request:
  reboot: "{{ osmeter_reboot | default(true) | bool }}"
  is_controller: "{{ osmeter_host_is_controller | bool }}"
  controller_boot_id: "{{ osmeter_controller_boot_id }}"
