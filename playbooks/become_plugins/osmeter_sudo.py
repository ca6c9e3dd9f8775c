"""Ansible's sudo, with all its options, able to give sudo-rs a password in every ansible-core."""

from __future__ import annotations

from ansible.plugins.become import sudo

DOCUMENTATION = sudo.DOCUMENTATION


class BecomeModule(sudo.BecomeModule):  # type: ignore[misc]  # Ansible ships no types
    def check_password_prompt(self, b_output: bytes) -> bool:
        """sudo-rs shows `[sudo: PROMPT] Password:`, where sudo shows the prompt alone."""
        return bool(super().check_password_prompt(b_output.replace(b"[sudo: ", b"")))
