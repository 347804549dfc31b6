"""Des poids que publie l'éditeur (safetensors) au fichier GGUF que lit llama.cpp.

Les enregistrements du cours viennent de ces fichiers : en changer un nombre change les réponses.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from atelier.modeles.local import programmes

Config = dict[str, Any]


@dataclass(frozen=True)
class Famille:
    """Ce qui distingue une architecture, dans les termes de llama.cpp."""

    nom: str
    decoupage: str
    quantification: str
    largeur: str  # la clé de config.json qui donne celle du perceptron
    perceptron: dict[str, tuple[str, ...]]  # un tenseur publié en contient parfois deux
    gabarit: Path | None = None  # à défaut, celui de l'éditeur


FAMILLES = {
    "granitemoehybrid": Famille(
        nom="granite",
        decoupage="dbrx",
        quantification="Q8_0",
        largeur="shared_intermediate_size",
        perceptron={
            "shared_mlp.output_linear": ("ffn_down",),
            "shared_mlp.input_linear": ("ffn_gate", "ffn_up"),
        },
    ),
    "smollm3": Famille(
        nom="smollm3",
        decoupage="smaug-bpe",
        quantification="Q4_0",
        largeur="intermediate_size",
        perceptron={
            "mlp.down_proj": ("ffn_down",),
            "mlp.gate_proj": ("ffn_gate",),
            "mlp.up_proj": ("ffn_up",),
        },
        gabarit=Path(__file__).with_name("smollm3.jinja"),
    ),
}
_ATTENTION = {
    "input_layernorm": ("attn_norm",),
    "post_attention_layernorm": ("ffn_norm",),
    "self_attn.q_proj": ("attn_q",),
    "self_attn.k_proj": ("attn_k",),
    "self_attn.v_proj": ("attn_v",),
    "self_attn.o_proj": ("attn_output",),
}


def convertir(sources: Path, cible: Path, avancer: Callable[[float], None]) -> None:
    """`avancer` reçoit la part du travail qui est faite, de 0 à 1."""
    gguf = programmes.importer("gguf")
    config = json.loads((sources / "config.json").read_bytes())
    famille, publies = FAMILLES[config["model_type"]], _Poids(sources)
    sortie = gguf.GGUFWriter(cible, famille.nom)
    _decrire(sortie, config, famille)
    _ecrire_le_vocabulaire(sortie, sources, config, famille)
    for nom, poids in _tenseurs(publies, config, famille):
        if poids.ndim == 1:
            sortie.add_tensor(f"{nom}.weight", poids)
        else:
            # La table des jetons sert aussi à choisir le suivant : elle garde 8 bits.
            sorte = gguf.GGMLQuantizationType[
                "Q8_0" if nom == "token_embd" else famille.quantification
            ]
            sortie.add_tensor(f"{nom}.weight", gguf.quantize(poids, sorte), raw_dtype=sorte)
        avancer(publies.part_lue)
    try:
        sortie.write_header_to_file()
        sortie.write_kv_data_to_file()
        sortie.write_tensors_to_file()
    finally:
        sortie.close()


def _decrire(sortie: Any, config: Config, famille: Famille) -> None:
    sortie.add_context_length(config["max_position_embeddings"])
    sortie.add_embedding_length(config["hidden_size"])
    sortie.add_block_count(config["num_hidden_layers"])
    sortie.add_feed_forward_length(config[famille.largeur])
    sortie.add_head_count(config["num_attention_heads"])
    sortie.add_head_count_kv(config["num_key_value_heads"])
    sortie.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    sortie.add_rope_freq_base(config["rope_theta"])
    sortie.add_layer_norm_rms_eps(config["rms_norm_eps"])
    sortie.add_vocab_size(config["vocab_size"])
    if famille.nom == "granite":
        sortie.add_attention_scale(config["attention_multiplier"])
        sortie.add_embedding_scale(config["embedding_multiplier"])
        sortie.add_residual_scale(config["residual_multiplier"])
        sortie.add_logit_scale(config["logits_scaling"])


def _ecrire_le_vocabulaire(sortie: Any, sources: Path, config: Config, famille: Famille) -> None:
    sorte = programmes.importer("gguf").TokenType
    decoupeur = json.loads((sources / "tokenizer.json").read_bytes())
    jetons = {rang: (texte, sorte.NORMAL) for texte, rang in decoupeur["model"]["vocab"].items()}
    for ajout in decoupeur["added_tokens"]:
        special = sorte.CONTROL if ajout["special"] else sorte.USER_DEFINED
        jetons[ajout["id"]] = (ajout["content"], special)
    textes, sortes = zip(*(jetons[rang] for rang in range(len(jetons))), strict=True)
    sortie.add_tokenizer_model("gpt2")
    sortie.add_tokenizer_pre(famille.decoupage)
    sortie.add_token_list(list(textes))
    sortie.add_token_types(list(sortes))
    sortie.add_token_merges([" ".join(paire) for paire in decoupeur["model"]["merges"]])
    sortie.add_bos_token_id(config["bos_token_id"])
    sortie.add_eos_token_id(config["eos_token_id"])
    sortie.add_pad_token_id(config["pad_token_id"])
    sortie.add_add_bos_token(False)
    gabarit = famille.gabarit or sources / "chat_template.jinja"
    sortie.add_chat_template(gabarit.read_text(encoding="utf-8"))


class _Poids:
    """Lit un tenseur à la fois : tous ensemble, ils ne tiendraient pas en mémoire."""

    def __init__(self, sources: Path) -> None:
        self._index: dict[str, tuple[Path, int, dict[str, Any]]] = {}
        self._lus = self._total = 0
        for fichier in sources.glob("*.safetensors"):
            with fichier.open("rb") as flux:
                longueur = int.from_bytes(flux.read(8), "little")
                for nom, tenseur in json.loads(flux.read(longueur)).items():
                    self._index[nom] = (fichier, 8 + longueur, tenseur)
            self._total += fichier.stat().st_size - 8 - longueur

    @property
    def part_lue(self) -> float:
        return self._lus / self._total

    def lire(self, nom: str) -> np.ndarray:
        fichier, origine, tenseur = self._index[f"model.{nom}.weight"]
        debut, fin = tenseur["data_offsets"]
        self._lus += fin - debut
        # Un BF16 est la moitié haute d'un flottant de 32 bits.
        mots = np.fromfile(fichier, "<u2", (fin - debut) // 2, offset=origine + debut)
        mots = mots.astype(np.uint32)
        mots <<= 16
        return mots.view(np.float32).reshape(tenseur["shape"])


def _tenseurs(
    publies: _Poids, config: Config, famille: Famille
) -> Iterator[tuple[str, np.ndarray]]:
    """Chaque tenseur, sous le nom et dans l'ordre de lignes qu'attend llama.cpp."""
    tetes = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    yield "token_embd", publies.lire("embed_tokens")
    yield "output_norm", publies.lire("norm")
    for couche in range(config["num_hidden_layers"]):
        for origine, noms in (_ATTENTION | famille.perceptron).items():
            morceaux = np.split(publies.lire(f"layers.{couche}.{origine}"), len(noms))
            for nom, poids in zip(noms, morceaux, strict=True):
                yield f"blk.{couche}.{nom}", _apparier(poids, tetes[nom]) if nom in tetes else poids


def _apparier(poids: np.ndarray, tetes: int) -> np.ndarray:
    """La rotation de llama.cpp apparie des lignes voisines, non les deux moitiés d'une tête."""
    return poids.reshape(tetes, 2, -1, poids.shape[1]).swapaxes(1, 2).reshape(poids.shape)
