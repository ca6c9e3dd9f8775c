---
- name: Export the folder
  when: nfs_export_clients | length > 0
  block:
    - name: Install the NFS server
      osmeter_setting:
        name: nfs_package

    - name: Export the folder, read-only, to the clients alone
      osmeter_setting:
        name: nfs_export
        data_dir: "{{ nfs_export_dir }}"
        export_to: "{{ nfs_export_clients }}"
      register: nfs_export_result
