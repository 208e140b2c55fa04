"""Transformers on PyTorch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError, require
from phrasemover.models.backend import Outputs


class TorchBackend:
    def __init__(
        self,
        folder: Path,
        states: Sequence[int],
        layers: Sequence[int],
        threads: int,
        device: str | None,
    ) -> None:
        purpose = f"device={device!r}" if device else "a model without an ONNX file"
        self._torch = require("torch", "torch", purpose)
        transformers = require("transformers", "torch", purpose)
        self._states, self._layers, self._threads = states, layers, threads
        try:
            with _quiet(transformers.utils.logging):
                model = transformers.AutoModel.from_pretrained(
                    folder,
                    local_files_only=True,
                    trust_remote_code=False,
                    # The fused kernels never form the attention weights.
                    attn_implementation="eager" if layers else None,
                )
            if model.config.is_encoder_decoder:
                model = model.get_encoder()
            self._model = model.float().to(device or "cpu").eval()
        except Exception as error:  # torch, safetensors and transformers share no base class
            reason = str(error).strip().splitlines()[0]
            raise PhrasemoverError(
                f"cannot load the model in {folder} on {device or 'cpu'}: {reason}"
            ) from error

    def __call__(self, ids: NDArray[np.int64], mask: NDArray[np.int64]) -> Outputs:
        torch, device = self._torch, self._model.device
        threads_before = torch.get_num_threads()
        torch.set_num_threads(self._threads)
        try:
            with torch.inference_mode():
                result = self._model(
                    input_ids=torch.from_numpy(ids).to(device),
                    attention_mask=torch.from_numpy(mask).to(device),
                    output_hidden_states=True,
                    output_attentions=bool(self._layers),
                )
        finally:
            torch.set_num_threads(threads_before)
        return Outputs(
            [result.hidden_states[state].cpu().numpy() for state in self._states],
            [result.attentions[layer].cpu().numpy() for layer in self._layers],
        )


@contextmanager
def _quiet(logging: Any) -> Iterator[None]:
    """Loading draws a bar and lists the task heads that an encoder does not use."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
