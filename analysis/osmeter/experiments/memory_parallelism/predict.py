"""Chains overlap until the first cache has no buffer left for another miss."""

from osmeter.params import Params
from osmeter.report import costs
from osmeter.report.prediction import Known, Prediction, Term

_MISS_BUFFERS = 16


def predict(metric: str, params: Params, known: Known) -> Prediction:
    chains = int(params["chains"])
    if metric == "memory.parallelism.step":
        return Prediction(max(1, chains / _MISS_BUFFERS) * costs.ram_access(known))
    formula = f"{chains} chains, and a typical first cache's {_MISS_BUFFERS} misses at most"
    return Prediction(Term(min(chains, _MISS_BUFFERS), formula))
