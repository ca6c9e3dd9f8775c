---
- name: Notice a lost connection within half a minute, and leave no files behind
  ansible.builtin.set_fact:
    ansible_pipelining: true
    ansible_remote_tmp: "{{ ansible_remote_tmp | default('/tmp') }}"
    # ssh keeps the first value that it is given for an option, so the user's own win.
    ansible_ssh_extra_args: >-
      {{ lookup('ansible.builtin.config', 'ssh_extra_args', plugin_type='connection', plugin_name='ssh') }}
      -o ServerAliveInterval=10 -o ServerAliveCountMax=2

- name: Log in
  osmeter_agent:
    operation: probe
    lock_name: "{{ session_run.lock_name }}"
    address: "{{ session_host.variables.address }}"
    remote_dir: "{{ session_host.variables.remote_dir }}"
    ssh_name: "{{ ansible_host | default(inventory_hostname) }}"
  register: osmeter_probe
  timeout: 300

- name: Be ready for the password prompt of sudo-rs
  ansible.builtin.set_fact:
    ansible_become_method: osmeter_sudo
  when: osmeter_probe.uid != 0 and osmeter_probe.become_method in ['sudo', 'ansible.builtin.sudo']

- name: Try sudo
  osmeter_agent:
    operation: identify
    optional: true
  become: true
  register: osmeter_sudo
  when: osmeter_probe.uid != 0
