"""Un faux modèle qui ne sait faire qu'une chose : appeler `demander_retour`."""

import os
import re
from collections.abc import AsyncGenerator
from typing import Any

from google.adk.models import BaseLlm, LlmRequest, LlmResponse
from google.genai import types

OUTIL = "demander_retour"
AIDE = "« La commande C-101 a un défaut » ou « C-102 : j'ai changé d'avis »"


def comprendre(message: str) -> list[dict[str, Any]]:
    """Les arguments d'un appel par numéro cité ; aucun s'il manque le motif."""
    defaut = re.search(r"d[ée]faut|d[ée]fectu|cass[ée]|fendu|ab[iî]m[ée]", message, re.I)
    if not defaut and not re.search(r"\bavis\b|pla[iî]t p", message, re.I):
        return []
    numeros = dict.fromkeys(re.findall(r"\bC-\d+", message.upper()))
    return [{"numero": numero, "motif": "defaut" if defaut else "avis"} for numero in numeros]


def recopier(resultats: list[dict[str, Any]]) -> str:
    """Le champ `message` de chaque résultat ou, à défaut, le résultat entier."""
    return " ".join(str(resultat.get("message", resultat)) for resultat in resultats)


class ModeleFactice(BaseLlm):
    model: str = "factice"
    dictee: list[dict[str, Any]] | None = None  # les appels à faire, quel que soit le message
    lu: list[str] = []  # le texte de chaque requête reçue

    def decider(self, requete: LlmRequest) -> list[types.Part]:
        parties = (requete.contents[-1].parts if requete.contents else None) or []
        if retours := [p.function_response.response or {} for p in parties if p.function_response]:
            return [types.Part(text=f"(faux modèle) {recopier(retours)}")]
        if OUTIL not in requete.tools_dict:
            return [types.Part(text=f"(faux modèle) Sans l'outil {OUTIL}, je ne sais rien faire.")]
        message = " ".join(partie.text or "" for partie in parties)
        demandes = comprendre(message) if self.dictee is None else self.dictee
        appels = [types.Part.from_function_call(name=OUTIL, args=args) for args in demandes]
        return appels or [types.Part(text=f"Je suis un faux modèle. Je comprends {AIDE}.")]

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        parties = [partie for contenu in llm_request.contents for partie in contenu.parts or []]
        textes = [p.text or p.function_call or p.function_response or "" for p in parties]
        self.lu.append("\n".join(map(_ecrire, [llm_request.config.system_instruction, *textes])))
        yield LlmResponse(
            content=types.Content(role="model", parts=self.decider(llm_request)),
            usage_metadata=types.GenerateContentResponseUsageMetadata(
                prompt_token_count=0, candidates_token_count=0, total_token_count=0
            ),
        )


def _ecrire(element: Any) -> str:
    if isinstance(element, types.FunctionCall | types.FunctionResponse):
        return str(element.model_dump(include={"name", "args", "response"}))
    return str(element or "")


def choisir_modele() -> BaseLlm | str:
    """Le modèle que nomme la variable MODEL. Sans elle, le faux : nul ne paie par mégarde."""
    nom = os.environ.get("MODEL", "").strip() or "faux"
    return ModeleFactice() if nom.lower().startswith("faux") else nom
