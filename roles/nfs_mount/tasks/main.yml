---
- name: Mount the server's export
  osmeter_setting:
    name: nfs_mount
    mount_from: "{{ nfs_mount_server }}"
    address: "{{ nfs_mount_address }}"
    export_dir: "{{ nfs_mount_export_dir }}"
  register: nfs_mount_result
  when: nfs_mount_server | length > 0
