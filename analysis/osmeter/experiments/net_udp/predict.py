"""As for TCP, with a thinner stack."""

from osmeter.experiments.net_rtt.predict import predict

__all__ = ["predict"]
