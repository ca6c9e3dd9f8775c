# Two rented servers. Copy this file, then put in your own addresses and user.
all:
  vars:
    ansible_user: root  # or a user who may use sudo without a password
client:  # the host that is measured
  hosts:
    alpha:
      ansible_host: 203.0.113.10
      osmeter_address: 192.0.2.10  # on the private network; leave it out if there is none
server:  # its peer for the network and NFS experiments
  hosts:
    beta:
      ansible_host: 203.0.113.11
      osmeter_address: 192.0.2.11
