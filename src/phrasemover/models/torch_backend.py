"""Transformers on PyTorch: the other architectures, and other devices than the processor."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from phrasemover.errors import PhrasemoverError, require
from phrasemover.models.architectures import missing_weights
from phrasemover.models.backend import Outputs, Request, TokenBatch
from phrasemover.models.checkpoint import read_safetensors
from phrasemover.models.folder import ModelFolder

_FIRST_PROCESS = os.getpid()
_ENCODERS_ALONE = ("t5", "mt5", "umt5")
"""Encoder-decoder models whose encoder transformers can load by itself."""


def require_torch(device: str | None) -> tuple[Any, Any]:
    """The modules torch and transformers."""
    purpose = f"device={device!r}" if device else "this model, which runs on PyTorch,"
    return require("torch", "torch", purpose), require("transformers", "torch", purpose)


@contextmanager
def torch_threads(torch: Any, threads: int) -> Iterator[None]:
    """A forked child gets one thread: it would wait for ever on those that its parent started."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads if os.getpid() == _FIRST_PROCESS else 1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class TorchBackend:
    callers = 1

    def __init__(
        self, folder: ModelFolder, path: Path, device: str | None, request: Request, threads: int
    ) -> None:
        config = folder.config
        self._torch, transformers = require_torch(device)
        self._request, self._threads = request, threads
        if request.logits:
            loader = transformers.AutoModelForSequenceClassification
        elif config.get("model_type") in _ENCODERS_ALONE:
            loader = transformers.AutoModelForTextEncoding
        else:
            loader = transformers.AutoModel
        try:
            with _quiet(transformers.utils.logging), torch_threads(self._torch, threads):
                model, report = loader.from_pretrained(
                    path.parent,
                    local_files_only=True,
                    trust_remote_code=False,
                    output_loading_info=True,
                    # The fused kernels never form the attention weights.
                    attn_implementation="eager" if request.layers else None,
                )
                if model.config.is_encoder_decoder and not request.logits:
                    model = model.get_encoder()
                model = model.float()
                if folder.adapter:
                    _adapt(self._torch, model, folder.adapter)
                self._model = model.to(device or "cpu").eval()
        except Exception as error:  # torch, safetensors and transformers share no base class
            reason = str(error).strip().splitlines()[0]
            raise PhrasemoverError(
                f"cannot load the model in {path.parent} on {device or 'cpu'}: {reason}"
            ) from error
        self._takes_types = request.logits and getattr(model.config, "type_vocab_size", 0) > 1
        unused = () if request.logits else ("pooler.", "decoder.")
        if missing := [name for name in report["missing_keys"] if not name.startswith(unused)]:
            raise missing_weights(path, min(missing), config.get("model_type", "transformer"))

    def __call__(self, batch: TokenBatch) -> Outputs:
        torch, request = self._torch, self._request
        arrays = {"input_ids": batch.ids, "attention_mask": batch.mask}
        if self._takes_types:
            arrays["token_type_ids"] = batch.types
        with torch_threads(torch, self._threads), torch.inference_mode():
            result = self._model(
                **{key: torch.from_numpy(a).to(self._model.device) for key, a in arrays.items()},
                output_hidden_states=bool(request.states) or not request.logits,
                output_attentions=bool(request.layers),
            )
        if request.logits:
            inner = [result.hidden_states[state].cpu().numpy() for state in request.states]
            return Outputs(inner, [], result.logits.cpu().numpy())
        # Some models list their last state before its final normalisation.
        states = [*result.hidden_states[:-1], result.last_hidden_state]
        return Outputs(
            [states[state].cpu().numpy() for state in request.states],
            [result.attentions[layer].cpu().numpy() for layer in request.layers],
        )


def _adapt(torch: Any, model: Any, adapter: Path) -> None:
    """Add an adapter's low-rank products to a judge's matrices, and give it the adapter's head."""
    tensors = {name: torch.tensor(own).float() for name, own in read_safetensors(adapter).items()}
    for name, module in model.named_modules():
        name = name.removeprefix(f"{model.base_model_prefix}.")
        if f"{name}.up" in tensors:
            module.weight.data += tensors[f"{name}.up"] @ tensors[f"{name}.down"]
    for part in ("weight", "bias"):
        getattr(model.classifier, part).data = tensors[f"classifier.{part}"]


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
