"""Des poids publiés par IBM (safetensors) au fichier GGUF que lit llama.cpp, pour Granite 4 dense.

Les enregistrements du cours viennent de ce fichier : en changer un nombre change les réponses.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from atelier.modeles.local import programmes

_NOMS = {
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "shared_mlp.output_linear": "ffn_down",
}


def convertir(sources: Path, cible: Path) -> None:
    gguf = programmes.importer("gguf")
    huit_bits = gguf.GGMLQuantizationType.Q8_0
    config = json.loads((sources / "config.json").read_bytes())
    sortie = gguf.GGUFWriter(cible, "granite")
    _decrire(sortie, config)
    _ecrire_le_vocabulaire(sortie, sources, config)
    for nom, poids in _tenseurs(sources / "model.safetensors", config):
        if poids.ndim == 1:
            sortie.add_tensor(f"{nom}.weight", poids)
        else:
            sortie.add_tensor(f"{nom}.weight", gguf.quantize(poids, huit_bits), raw_dtype=huit_bits)
    try:
        sortie.write_header_to_file()
        sortie.write_kv_data_to_file()
        sortie.write_tensors_to_file()
    finally:
        sortie.close()


def _decrire(sortie: Any, config: dict[str, Any]) -> None:
    sortie.add_context_length(config["max_position_embeddings"])
    sortie.add_embedding_length(config["hidden_size"])
    sortie.add_block_count(config["num_hidden_layers"])
    sortie.add_feed_forward_length(config["shared_intermediate_size"])
    sortie.add_head_count(config["num_attention_heads"])
    sortie.add_head_count_kv(config["num_key_value_heads"])
    sortie.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    sortie.add_rope_freq_base(config["rope_theta"])
    sortie.add_layer_norm_rms_eps(config["rms_norm_eps"])
    sortie.add_vocab_size(config["vocab_size"])
    sortie.add_attention_scale(config["attention_multiplier"])
    sortie.add_embedding_scale(config["embedding_multiplier"])
    sortie.add_residual_scale(config["residual_multiplier"])
    sortie.add_logit_scale(config["logits_scaling"])


def _ecrire_le_vocabulaire(sortie: Any, sources: Path, config: dict[str, Any]) -> None:
    sorte = programmes.importer("gguf").TokenType
    decoupeur = json.loads((sources / "tokenizer.json").read_bytes())
    vocabulaire = decoupeur["model"]["vocab"]
    sortes = [sorte.NORMAL] * len(vocabulaire)
    for jeton in decoupeur["added_tokens"]:
        sortes[jeton["id"]] = sorte.CONTROL if jeton["special"] else sorte.USER_DEFINED
    sortie.add_tokenizer_model("gpt2")
    sortie.add_tokenizer_pre("dbrx")
    sortie.add_token_list(sorted(vocabulaire, key=vocabulaire.get))
    sortie.add_token_types(sortes)
    sortie.add_token_merges([" ".join(paire) for paire in decoupeur["model"]["merges"]])
    sortie.add_bos_token_id(config["bos_token_id"])
    sortie.add_eos_token_id(config["eos_token_id"])
    sortie.add_pad_token_id(config["pad_token_id"])
    sortie.add_add_bos_token(False)
    sortie.add_chat_template((sources / "chat_template.jinja").read_text(encoding="utf-8"))


def _tenseurs(fichier: Path, config: dict[str, Any]) -> Iterator[tuple[str, np.ndarray]]:
    """Chaque tenseur, sous le nom et dans l'ordre de lignes qu'attend llama.cpp."""
    with fichier.open("rb") as flux:
        longueur = int.from_bytes(flux.read(8), "little")
        index = json.loads(flux.read(longueur))

    def lire(nom: str) -> np.ndarray:
        tenseur = index[f"model.{nom}.weight"]
        debut, fin = tenseur["data_offsets"]
        # Un BF16 est la moitié haute d'un flottant de 32 bits.
        bits = np.fromfile(fichier, "<u2", (fin - debut) // 2, offset=8 + longueur + debut)
        mots = bits.astype(np.uint32)
        mots <<= 16
        return mots.view(np.float32).reshape(tenseur["shape"])

    tetes = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    yield "token_embd", lire("embed_tokens")
    yield "output_norm", lire("norm")
    for couche in range(config["num_hidden_layers"]):
        for origine, nom in _NOMS.items():
            poids = lire(f"layers.{couche}.{origine}")
            if nom in tetes:
                # La rotation de llama.cpp apparie des lignes voisines, non les deux moitiés d'une tête.
                moities = poids.reshape(tetes[nom], 2, -1, poids.shape[1])
                poids = moities.swapaxes(1, 2).reshape(poids.shape)
            yield f"blk.{couche}.{nom}", poids
        gate, up = np.split(lire(f"layers.{couche}.shared_mlp.input_linear"), 2)
        yield f"blk.{couche}.ffn_gate", gate
        yield f"blk.{couche}.ffn_up", up
