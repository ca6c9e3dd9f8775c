"""The controller's side of a run: the playbook's steps, and the commands that start it."""
