# Three clients in one bundle. amd runs beside the other two, which share a server and take turns.
all:
  vars:
    ansible_user: ubuntu
client:
  hosts:
    intel:
      ansible_host: 203.0.113.10
      osmeter_peer: west
    arm:
      ansible_host: 203.0.113.11
      osmeter_peer: west
    amd:
      ansible_host: 198.51.100.10
      osmeter_peer: east
      osmeter_data_dir: /mnt/nvme  # measure this disk rather than the system's
server:
  hosts:
    west:
      ansible_host: 203.0.113.20
    east:
      ansible_host: 198.51.100.20
