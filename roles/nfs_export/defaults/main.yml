---
nfs_export_clients: []
nfs_export_dir: /var/tmp/osmeter-export
