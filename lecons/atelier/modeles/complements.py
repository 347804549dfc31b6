"""Les réglages d'une requête qu'`OpenAILlm` ne transmet pas au serveur, dont l'appel exigé.

Ce fichier n'importe rien du cours : `atelier nouveau` le copie tel quel.
"""

from typing import Any

from google.genai import types

Message = dict[str, Any]


def completer(corps: Message, config: types.GenerateContentConfig) -> None:
    corps |= _outils_permis(corps, config)
    if corps["model"].startswith("local/"):
        corps |= _pour_llama_cpp(corps, config)


def _outils_permis(corps: Message, config: types.GenerateContentConfig) -> Message:
    """`OpenAILlm` ignore `allowed_function_names`, et certains serveurs `tool_choice="none"`."""
    regle = config.tool_config.function_calling_config if config.tool_config else None
    permis = regle.allowed_function_names if regle else None
    outils = [o for o in corps["tools"] or [] if not permis or o["function"]["name"] in permis]
    if not outils or corps["tool_choice"] == "none":
        return {"tools": None, "tool_choice": None}
    return {"tools": outils}


def _pour_llama_cpp(corps: Message, config: types.GenerateContentConfig) -> Message:
    """Ces réglages ne sont pas tous du protocole : un autre serveur pourrait les refuser."""
    ajouts: Message = {}
    gabarit: Message = {}
    if config.top_k is not None:
        ajouts["top_k"] = int(config.top_k)
    if config.thinking_config:
        gabarit["enable_thinking"] = config.thinking_config.thinking_budget != 0
    if corps["tool_choice"] == "required" and corps["model"] == "local/grand":
        # Son gabarit ouvre alors l'appel. On l'arrête au second : forcé, il répète le premier.
        gabarit["appel_exige"] = True
        ajouts["stop"] = [*(config.stop_sequences or []), "\n<tool_call>"]
    return ajouts | {"chat_template_kwargs": gabarit or None}
