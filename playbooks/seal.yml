---
- name: Seal the bundle
  hosts: osmeter_controller
  gather_facts: false
  tasks:
    - name: Derive the figures, write the sums and the report
      osmeter_stage:
        stage: seal
        survive: true
      register: osmeter_state
