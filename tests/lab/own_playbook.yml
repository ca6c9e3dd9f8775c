---
- name: Use osmeter's roles in a playbook of one's own
  hosts: client
  gather_facts: false
  become: true
  roles:
    - role: ../../roles/irq_affinity
      tags: tune
    - role: ../../roles/restore
      tags: restore
