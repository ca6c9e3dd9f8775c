---
nfs_mount_server: ""
nfs_mount_address: ""
nfs_mount_export_dir: ""
