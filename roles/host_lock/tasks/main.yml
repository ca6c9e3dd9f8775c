---
- name: Take the lock, and start the watchdog
  osmeter_lock:
    state: acquired
    lease_s: "{{ host_lock_lease_s | int }}"
  register: host_lock_result
