"""Describes the host in the shape of a bundle's machines/HOST.json. Changes nothing."""

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.osmeter_host.describe.machine import describe_machine
from ansible.module_utils.osmeter_host.host import Host
from ansible.module_utils.osmeter_host.step import Setting


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "name": {"type": "str", "required": True},
            "data_dir": {"type": "str", "default": ""},
            "address": {"type": "str", "default": ""},
            "cpus": {"type": "list", "elements": "int", "default": []},
            "tuning": {"type": "list", "elements": "dict", "default": []},
        },
        supports_check_mode=True,
    )
    tuning = [Setting(**setting) for setting in module.params["tuning"]]
    module.exit_json(machine=describe_machine(Host(), **{**module.params, "tuning": tuning}))


if __name__ == "__main__":
    main()
