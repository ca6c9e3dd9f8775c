---
- name: Notice a lost connection within half a minute, and leave no files behind
  ansible.builtin.set_fact:
    ansible_pipelining: true
    ansible_remote_tmp: "{{ ansible_remote_tmp | default('/tmp') }}"
    # ssh keeps the first value that it is given for an option, so the user's own win.
    ansible_ssh_extra_args: >-
      {{ lookup('config', 'ssh_extra_args', plugin_type='connection', plugin_name='ssh') }}
      -o ServerAliveInterval=10 -o ServerAliveCountMax=2

- name: Log in
  osmeter_probe:
    address: "{{ osmeter_host.variables.address }}"
    remote_dir: "{{ osmeter_host.variables.remote_dir }}"
    ssh_name: "{{ ansible_host | default(inventory_hostname) }}"
  register: login_result
  timeout: 300

- name: Become root
  when: login_result.uid != 0
  block:
    - name: Be ready for the password prompt of sudo-rs
      ansible.builtin.set_fact:
        ansible_become_method: osmeter_sudo
      when: login_result.become_method in ['sudo', 'ansible.builtin.sudo']

    - name: Try sudo
      osmeter_probe:
      become: true
      register: sudo_result
      failed_when: false

- name: Find the route to the server
  osmeter_link:
    state: routed
    destinations: "{{ hostvars[osmeter_host.peer].login_result.addresses | default([]) }}"
  register: route_result
  when: osmeter_host.peer | length > 0
