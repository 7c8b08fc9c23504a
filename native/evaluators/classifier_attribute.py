"""Each feature is scored by the wrapper's merit, as in Weka's ClassifierAttributeEval.

The score is the merit of the feature alone less that of no feature. With `leave_one_out`, it is the merit of all
features less that of all the others.
"""

from typing import Any

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.evaluators.wrapper import CrossValidatedMerit
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats
from fsparity.tabular.table import Table


def gains_in_merit(table: Table, params: Params, workers: Workers, **learner_and_metric: Any) -> Floats:
    as_for_wrapper = params | {"threshold": params["repeat_threshold"]}
    wrapper, every = (
        CrossValidatedMerit(table, as_for_wrapper, workers, **learner_and_metric),
        np.arange(table.n_features),
    )
    if params["leave_one_out"]:
        return wrapper.merit(every) - wrapper.merits_after_removing(every)
    return wrapper.merits_after_adding(every[:0], every) - wrapper.merit(every[:0])
