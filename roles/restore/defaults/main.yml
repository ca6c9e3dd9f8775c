---
restore_keep_tuned: "{{ osmeter_keep_tuned | default(false, true) | bool }}"
restore_reboot: "{{ osmeter_reboot | default(true) | bool }}"
restore_reboot_timeout_s: "{{ osmeter_reboot_timeout_s | default(1800, true) }}"
