"""Hosts made of namespaces, each with its own sshd: real SSH and real TCP, up in a second."""
