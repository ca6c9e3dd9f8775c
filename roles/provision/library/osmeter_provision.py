"""Runs one stage of provisioning. Each change is journalled first and read back after."""

from dataclasses import asdict

from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.osmeter_host.host import Host, HostError
from ansible.module_utils.osmeter_host.provisioning import provision
from ansible.module_utils.osmeter_host.request import Request


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "stage": {"choices": ["before_reboot", "after_reboot", "mount"], "required": True},
            "request": {"type": "dict", "required": True},
            "boot_problem": {"type": "str", "default": ""},
        },
        supports_check_mode=True,
    )
    request = Request.from_variable(module.params["request"])
    stage, boot_problem = module.params["stage"], module.params["boot_problem"]
    try:
        result = asdict(provision(Host(), request, stage, module.check_mode, boot_problem))
    except (HostError, OSError) as error:
        module.fail_json(msg=f"Provisioning stopped: {error}")
    result["remarks"] = result.pop("warnings")  # for `osmeter run`, which hides Ansible's output
    for warning in result["remarks"]:
        module.warn(warning)
    module.exit_json(**result)


if __name__ == "__main__":
    main()
