---
- name: Measure {{ session_step.title }}
  osmeter_agent:
    operation: piece
    session: "{{ session_own.session }}"
    lease_s: "{{ session_step.lease_s }}"
    piece: "{{ session_own.pieces[session_step.file_name] | default(none) }}"
    settings: "{{ session_own.settings }}"
    link: "{{ session_own.link }}"
    collect_into: "{{ session_own.raw_dir }}"
  timeout: "{{ session_step.lease_s }}"
  when: osmeter_clients | length == 0
