---
machine_facts_cpus: []
machine_facts_tuned: false
machine_facts_address: ""
machine_facts_data_dir: /var/tmp
machine_facts_tools: []
