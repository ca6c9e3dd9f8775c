---
# All hosts take a step together. The servers go first, so that they are idle while measured.
- name: Renew the server's lock and check its peers
  osmeter_agent:
    operation: serve
    session: "{{ session_host.session }}"
    lease_s: "{{ session_step.lease_s }}"
    peers: "{{ session_host.peers }}"
  when: session_is_serving

- name: Measure {{ session_step.title }}
  osmeter_agent:
    operation: piece
    session: "{{ session_host.session }}"
    lease_s: "{{ session_step.lease_s }}"
    piece: "{{ session_host.pieces[session_step.file_name] | default(none) }}"
    settings: "{{ session_host.settings }}"
    link: "{{ session_host.link }}"
    collect_into: "{{ session_host.raw_dir }}"
  timeout: "{{ session_step.lease_s }}"
  when: osmeter_clients | length == 0
