---
- name: Stop if this stage was started alone
  ansible.builtin.fail:
    msg: >-
      This stage needs preflight. Run `ansible-playbook run-all.yml -i INVENTORY --tags STAGE`,
      where STAGE is preflight, build, provision, measure, collect or restore.
  when: osmeter_run is not defined
  run_once: true
