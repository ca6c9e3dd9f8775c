# One machine that must not be rebooted, with a file share already mounted.
# With no server, the rows that need a peer are skipped.
client:
  hosts:
    workstation:
      ansible_host: 203.0.113.10
      ansible_user: student
      osmeter_reboot: false
      osmeter_remote_dir: /mnt/share
      osmeter_profile: quick
