---
- name: Keep interrupts off the measuring CPUs
  when: irq_affinity_enabled | bool
  block:
    - name: Bring back sibling threads that an earlier run took offline
      osmeter_setting:
        name: smt
        enabled: false
      when: not irq_affinity_smt_off | bool

    - name: Stop irqbalance
      osmeter_setting:
        name: irqbalance
        enabled: "{{ irq_affinity_stop_irqbalance | bool }}"
      register: irq_affinity_irqbalance_result

    - name: Move interrupts to the housekeeping CPUs
      osmeter_setting:
        name: irq_affinity
        enabled: "{{ irq_affinity_move | bool }}"
        smt_off: "{{ irq_affinity_smt_off | bool }}"
        address: "{{ irq_affinity_address }}"
        data_dir: "{{ irq_affinity_data_dir }}"
      register: irq_affinity_result
