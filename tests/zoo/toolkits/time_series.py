"""PaddleTS. A model is built by fitting it, here for one epoch, and exported by its `save`."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any

from toolkit import Toolkit

_FORECASTERS = """MLPRegressor RNNBlockRegressor LSTNetRegressor NBEATSModel TCNRegressor NHiTSModel
    TransformerModel InformerModel SCINetModel"""
_ANOMALY_DETECTORS = "AutoEncoder AnomalyTransformer USAD MTADGAT"
_POINTS = 44


def _export(name: str, settings: dict[str, Any], folder: Path) -> None:
    import numpy as np
    import pandas as pd
    from paddlets import TSDataset

    table = pd.DataFrame(np.random.default_rng(1).normal(size=(_POINTS, 3)), columns=list("abc"))
    is_forecaster = "out_chunk_len" in settings
    columns = {"target_cols": ["a"]} if is_forecaster else {}
    observed = ["b", "c"] if is_forecaster else ["a", "b", "c"]
    series = TSDataset.load_from_dataframe(table, observed_cov_cols=observed, **columns)
    family = importlib.import_module(f"paddlets.models.{'forecasting' if columns else 'anomaly'}")
    model = getattr(family, name)(in_chunk_len=32, max_epochs=1, **settings)
    model.fit(series)
    model.save(str(folder / "inference"), network_model=True, dygraph_to_static=True)


TOOLKIT = Toolkit(
    "PaddleTS",
    "1.1.0",
    {name: {"out_chunk_len": 8} for name in _FORECASTERS.split()}
    | {name: {"threshold": 1.0} for name in _ANOMALY_DETECTORS.split()},
    _export,
    route="Each model is fitted for one epoch, and exported by its `save`.",
    imports="paddlets.models.forecasting paddlets.models.anomaly",
    wheels="paddlets==1.1.0 pandas==2.2.3 python-dateutil==2.9.0.post0 pytz==2026.6",
    unused="IPython chinese_calendar docx matplotlib more_itertools optuna pyod pywt ray seaborn"
    " shap sklearn statsmodels tqdm paddlets.pipeline",
    in_slice="LSTNetRegressor TCNRegressor",
)
