"""What provisioning changes on a host, in a file for each role."""
