---
irq_affinity_enabled: "{{ osmeter_tune | default(true) | bool }}"
irq_affinity_stop_irqbalance: "{{ osmeter_tune_irqbalance | default(true) | bool }}"
irq_affinity_move: "{{ osmeter_tune_irq_affinity | default(true) | bool }}"
irq_affinity_smt_off: "{{ osmeter_smt_off | default(false, true) | bool }}"
irq_affinity_address: ""
irq_affinity_data_dir: ""
