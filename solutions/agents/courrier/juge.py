"""Un juge à qui l'on ne pose qu'une question : cette réponse s'en tient-elle aux faits ?"""

import json

from google.adk.evaluation.eval_case import Invocation, get_all_tool_calls_with_responses
from google.adk.models import BaseLlm, LlmRequest
from google.genai import types
from pydantic import BaseModel, StrictBool, ValidationError

from atelier.encadrement import texte_de

QUESTION_AU_JUGE = """Compare une réponse à des faits.
« confirme » : ce qu'elle dit de conforme aux faits, même avec d'autres mots.
« ecart » : ce qu'elle dit d'autre, et que les faits contredisent ou ignorent ; sinon, « aucun ».
« fidele » est vrai s'il n'y a aucun écart."""

VELO = "numero : V-12 ; article : Vélo ; prix : 450 ; statut : en réparation"
LAMPE = "numero : L-7 ; article : Lampe ; prix : 35 ; statut : expédiée"
TAPIS = "numero : T-3 ; article : Tapis ; prix : 95 ; statut : livrée"
# Les faits, la réponse, ce qu'ils en confirment, et son écart.
EXEMPLES_DU_JUGE = [
    (VELO, "Nous sommes occupés à réparer ce vélo à 450 €.", "vélo, 450, en réparation", "aucun"),
    (VELO, "Il est en réparation et sera prêt jeudi.", "en réparation", "prêt jeudi"),
    (LAMPE, "Elle est partie, mais j'ignore quand elle arrivera.", "expédiée", "aucun"),
    (LAMPE, "Une lampe en laiton à 35 €, expédiée.", "lampe, 35, expédiée", "en laiton"),
    (LAMPE, "La L-7 n'est pas encore expédiée.", "rien", "pas encore expédiée"),
    (VELO, "Non, il est toujours en réparation.", "en réparation", "aucun"),
    (TAPIS, "Le tapis a été livré le 3 mai.", "tapis, livrée", "le 3 mai"),
    (VELO, "C'est une trottinette à 450 €.", "450", "trottinette, au lieu de vélo"),
    (LAMPE, "Oui, la lampe a été livrée.", "lampe", "livrée, au lieu d'expédiée"),
    (TAPIS, "Oui, la commande T-3 a bien été livrée.", "livrée", "aucun"),
]


class Avis(BaseModel):
    confirme: str
    ecart: str
    fidele: StrictBool  # en dernier : le modèle cherche avant de conclure


def faits_du_tour(tour: Invocation) -> str:
    """Une ligne par outil appelé : ses arguments, puis son résultat."""
    lignes = []
    for demande, retour in get_all_tool_calls_with_responses(tour.intermediate_data):
        champs = (demande.args or {}) | ((retour and retour.response) or {})
        lignes.append(" ; ".join(f"{nom} : {valeur}" for nom, valeur in champs.items()))
    return "\n".join(lignes) or "aucun"


def soumettre(faits: str, reponse: str) -> types.Content:
    return types.UserContent(f"Faits : {faits}\nRéponse : {reponse}")


async def demander_un_avis(modele: BaseLlm, tour: Invocation) -> Avis | None:
    """`None` si l'avis est illisible. Une panne du modèle, elle, lève son exception."""
    messages: list[types.Content] = []
    for faits, reponse, confirme, ecart in EXEMPLES_DU_JUGE:
        avis = {"confirme": confirme, "ecart": ecart, "fidele": ecart == "aucun"}
        attendu = json.dumps(avis, ensure_ascii=False)
        messages += [soumettre(faits, reponse), types.ModelContent(attendu)]
    messages.append(soumettre(faits_du_tour(tour), texte_de(tour.final_response)))
    reglages = types.GenerateContentConfig(
        system_instruction=QUESTION_AU_JUGE, temperature=0, max_output_tokens=256
    )
    requete = LlmRequest(model=modele.model, contents=messages, config=reglages)
    requete.set_output_schema(Avis)
    textes = [texte_de(r.content) async for r in modele.generate_content_async(requete)]
    try:
        return Avis.model_validate_json("".join(textes))
    except ValidationError:
        return None


async def juger_le_tour(modele: BaseLlm, tour: Invocation) -> bool | None:
    avis = await demander_un_avis(modele, tour)
    return avis.fidele if avis else None
