---
# The hosts that osmeter measures, as an Ansible inventory.
# To use a line, delete the "# " in front of it and put in your own value.
# Each host is Linux on x86-64 or AArch64, with Python 3.9 or later and your SSH key.

# The measured hosts. Name at least one.
client:
  hosts:
    # client1:
    #   ansible_host: 192.0.2.10
    #   osmeter_address: 198.51.100.10  # on the test network, if that is not the SSH address
    #   osmeter_peer: server1  # needed only when there are several servers

# Their peers, for the network and NFS experiments. With none, the remote rows are skipped.
server:
  hosts:
    # server1:
    #   ansible_host: 192.0.2.20
    #   osmeter_address: 198.51.100.20

# Remote hosts are tuned and rebooted before they are measured, and put back afterwards.
# On a machine that others use, set osmeter_tune and osmeter_reboot to false.
all:
  vars:
    ansible_user: root  # or a user who may sudo without a password
    # ansible_ssh_private_key_file: ~/.ssh/id_ed25519
    # osmeter_tune: false
    # osmeter_reboot: false  # also forbids the reboot that restoring may need
    # osmeter_keep_tuned: true  # saves two reboots between runs; `osmeter restore` undoes it
    # osmeter_profile: quick  # smoke, quick or full; remote hosts default to full
    # osmeter_only: syscall,net_rtt  # the default is every experiment
    # osmeter_label: "before the upgrade"  # your name for the run
    # osmeter_results_dir: results
    # osmeter_data_dir: /mnt/disk  # a folder on the disk to measure
    # osmeter_remote_dir: /mnt/share  # a mount of your own to measure in place of NFS
    # osmeter_cache_limit: 1073741824  # bytes of memory for the file cache experiment
    # osmeter_kernel_args: mitigations=off  # more boot arguments, while tuned
