---
- name: Lock the hosts
  hosts: client:server
  gather_facts: false
  strategy: linear
  tags: [always, host_lock]
  vars:
    osmeter_host: "{{ osmeter_run.hosts[inventory_hostname] }}"
    host_lock_lease_s: "{{ osmeter_host.session.lease_s }}"
  tasks:
    - name: Require the stages before this one
      ansible.builtin.import_tasks: tasks/require_preflight.yml

    - name: Lock each host that is to be changed
      when: osmeter_errors is not defined and osmeter_run.purpose != 'doctor'
      become: "{{ osmeter_host.become }}"
      block:
        - name: Lock the host
          ansible.builtin.import_role:
            name: host_lock
      rescue:
        - name: Record the failure
          ansible.builtin.import_tasks: tasks/record_failure.yml

    - name: Open the bundle
      osmeter_controller:
        step: open_bundle
      register: osmeter_run
      run_once: true

- name: Provision the hosts
  hosts: client:server
  gather_facts: false
  strategy: linear
  tags: provision
  become: "{{ osmeter_host.become }}"
  vars:
    osmeter_host: "{{ osmeter_run.hosts[inventory_hostname] }}"
    osmeter_request: "{{ osmeter_host.request }}"
    bench_tools_list: "{{ osmeter_request.tools }}"
    isolcpus_enabled: "{{ osmeter_host.tune }}"
    isolcpus_turbo_off: "{{ 'turbo' in osmeter_request.settings }}"
    isolcpus_reboot: "{{ osmeter_request.reboot }}"
    isolcpus_address: "{{ osmeter_request.address }}"
    isolcpus_data_dir: "{{ osmeter_request.data_dir }}"
    irq_affinity_enabled: "{{ osmeter_host.tune }}"
    irq_affinity_address: "{{ osmeter_request.address }}"
    irq_affinity_data_dir: "{{ osmeter_request.data_dir }}"
    cpu_frequency_enabled: "{{ osmeter_host.tune }}"
    quiet_system_enabled: "{{ osmeter_host.tune }}"
    firewall_open_ports: "{{ osmeter_request.open_ports }}"
    firewall_open_udp_ports: "{{ osmeter_request.open_udp_ports }}"
    firewall_address: "{{ osmeter_request.address }}"
    nfs_export_clients: "{{ osmeter_request.export_to }}"
    nfs_export_dir: "{{ osmeter_request.data_dir }}"
    nfs_mount_server: "{{ osmeter_request.mount_from }}"
    nfs_mount_address: "{{ osmeter_request.address }}"
    nfs_mount_export_dir: "{{ osmeter_request.export_dir }}"
  tasks:
    - name: Leave out hosts that have failed or that are not to be changed
      ansible.builtin.meta: end_host
      when: osmeter_errors is defined or not osmeter_host.provision or osmeter_run.purpose in ['doctor', 'restore']
      tags: always

    - name: Provision the host
      block:
        - name: Install the cross-check tools
          ansible.builtin.import_role:
            name: bench_tools
          tags: bench_tools

        - name: Isolate the measuring CPUs
          ansible.builtin.import_role:
            name: isolcpus
          tags: isolcpus

        - name: Move interrupts off them
          ansible.builtin.import_role:
            name: irq_affinity
          tags: irq_affinity

        - name: Turn turbo off, and steady the clock
          ansible.builtin.import_role:
            name: cpu_frequency
          tags: cpu_frequency

        - name: Stop timers and other noise
          ansible.builtin.import_role:
            name: quiet_system
          tags: quiet_system

        - name: Open the server's ports
          ansible.builtin.import_role:
            name: firewall
          tags: [firewall, measure, benchmark]

        - name: Export the server's data folder
          ansible.builtin.import_role:
            name: nfs_export
          tags: [nfs_export, measure, benchmark]

        - name: Mount it on each client
          ansible.builtin.import_role:
            name: nfs_mount
          tags: [nfs_mount, measure, benchmark]
          when:
            - osmeter_host.peer | length > 0
            - hostvars[osmeter_host.peer].osmeter_errors is not defined
            - not hostvars[osmeter_host.peer].nfs_export_result.problem | default('')
      rescue:
        - name: Record the failure
          ansible.builtin.import_tasks: tasks/record_failure.yml
