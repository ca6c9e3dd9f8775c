---
- name: Remove our files, and free the lock
  osmeter_lock:
    state: released
  register: host_lock_release_result
