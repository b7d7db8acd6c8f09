"""A GGUF copy of a SmolLM2 model, so that llama.cpp runs the very same weights."""

from pathlib import Path

import gguf
from safetensors import safe_open

from potard.tools.hub import locate, read_json


def write_gguf(name: str, target: Path) -> Path:
    folder = locate(name).folder
    config = read_json(folder / "config.json")
    heads, layers = config["num_attention_heads"], config["num_hidden_layers"]
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = gguf.BpeVocab(folder)
    special = {token["id"] for token in read_json(folder / "tokenizer.json")["added_tokens"]}
    tokens = [token for token, _, _ in vocabulary.all_tokens()]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    kinds = (gguf.TokenType.NORMAL, gguf.TokenType.CONTROL)
    writer.add_token_types([kinds[n in special] for n in range(len(tokens))])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    with safe_open(folder / "model.safetensors", "pt") as weights:
        for key in weights.offset_keys():
            tensor = weights.get_tensor(key)
            if "q_proj" in key or "k_proj" in key:  # llama.cpp rotates neighbouring channels.
                halves = tensor.reshape(-1, 2, config["hidden_size"] // heads // 2, tensor.shape[1])
                tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
            array = (tensor.half() if tensor.ndim == 2 else tensor.float()).numpy()
            writer.add_tensor(names.get_name(key, try_suffixes=(".weight",)), array)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return target
