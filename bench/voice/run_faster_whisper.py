"""Usage: run_faster_whisper.py REPOSITORY REVISION MODEL_DIRECTORY FILE...

Converts the checkpoint to int8 unless MODEL_DIRECTORY exists, then prints one JSON line for each FILE, which holds
Korean speech as raw float32 samples at 16 kHz.
"""

import json
import os
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy
from ctranslate2.specs import WhisperSpec
from faster_whisper import WhisperModel
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

FILE_NAMES = ["config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json", "model.safetensors"]


def create_spec(source: Path) -> WhisperSpec:
    """Assigns the tensors as ct2-transformers-converter does, which would need PyTorch."""
    config = json.loads((source / "config.json").read_text())
    generation = json.loads((source / "generation_config.json").read_text())
    checkpoint = safe_open(source / "model.safetensors", "numpy")
    head_count = config["encoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], head_count, config["decoder_layers"], head_count)

    def read_tensor(name: str) -> numpy.ndarray:
        if name.endswith("k_proj.bias"):
            return numpy.zeros(config["d_model"], numpy.float32)
        return checkpoint.get_tensor(f"model.{name}").astype(numpy.float32)

    def set_linear(target, *names: str) -> None:
        target.weight = numpy.concatenate([read_tensor(f"{name}.weight") for name in names])
        target.bias = numpy.concatenate([read_tensor(f"{name}.bias") for name in names])

    def set_layer_norm(target, name: str) -> None:
        target.gamma, target.beta = read_tensor(f"{name}.weight"), read_tensor(f"{name}.bias")

    def set_attention(target, name: str, *fused_roles: list[str]) -> None:
        set_layer_norm(target.layer_norm, f"{name}_layer_norm")
        for linear, roles in zip(target.linear, [*fused_roles, ["out"]], strict=True):
            set_linear(linear, *(f"{name}.{role}_proj" for role in roles))

    for half_name, half in [("encoder", spec.encoder), ("decoder", spec.decoder)]:
        half.position_encodings.encodings = read_tensor(f"{half_name}.embed_positions.weight")
        set_layer_norm(half.layer_norm, f"{half_name}.layer_norm")
        for index, layer in enumerate(half.layer):
            prefix = f"{half_name}.layers.{index}"
            set_attention(layer.self_attention, f"{prefix}.self_attn", ["q", "k", "v"])
            if half_name == "decoder":
                set_attention(layer.attention, f"{prefix}.encoder_attn", ["q"], ["k", "v"])
            set_layer_norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            set_linear(layer.ffn.linear_0, f"{prefix}.fc1")
            set_linear(layer.ffn.linear_1, f"{prefix}.fc2")
    set_linear(spec.encoder.conv1, "encoder.conv1")
    set_linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = read_tensor("decoder.embed_tokens.weight")

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(token) for token in range(config["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    return spec


def convert_model(repository: str, revision: str, model_directory: Path) -> None:
    with TemporaryDirectory(dir=model_directory.parent) as temporary_directory:
        source, target = Path(temporary_directory, "source"), Path(temporary_directory, "target")
        for name in FILE_NAMES:
            hf_hub_download(repository, name, revision=revision, local_dir=source)
        spec = create_spec(source)
        spec.validate()
        spec.optimize(quantization="int8")
        target.mkdir()
        spec.save(str(target))
        for name in ["tokenizer.json", "preprocessor_config.json"]:
            shutil.copy(source / name, target)
        target.rename(model_directory)


def main(repository: str, revision: str, model_directory: str, *paths: str) -> None:
    if not Path(model_directory).exists():
        convert_model(repository, revision, Path(model_directory))
    model = WhisperModel(model_directory, device="cpu", compute_type="int8", cpu_threads=int(os.environ["OMP_NUM_THREADS"]))
    for path in paths:
        samples = numpy.fromfile(path, numpy.float32)
        start = time.perf_counter()
        segments, _ = model.transcribe(samples, language="ko")
        text = "".join(segment.text for segment in segments)
        elapsed_ms = 1000 * (time.perf_counter() - start)
        print(json.dumps({"text": text, "elapsedMs": elapsed_ms}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
