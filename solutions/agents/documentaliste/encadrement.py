"""Le modèle choisit une page, puis un passage. C'est le code qui recopie ce passage et le cite."""

import re
from dataclasses import dataclass, field
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.adk.tools import BaseTool, ToolContext

from atelier.cours.voisins import importer_voisin
from atelier.encadrement import (
    exiger_un_appel,
    interdire_les_appels,
    repondre,
    resultats_du_tour,
    texte_de,
)

from .recherche import Index, radicaux

requetes = importer_voisin(__file__, "assistant.requetes")
abreger, consigne_de_l_agent = requetes.abreger, requetes.consigne_de_l_agent
choix, declarer, objet, remplacer = (
    requetes.choix,
    requetes.declarer,
    requetes.objet,
    requetes.remplacer,
)

RIEN = "Je n'ai rien trouvé à ce sujet dans la documentation."
PHRASES = {"politesse": "À votre service !", "confidence": "C'est entendu."}
CHOISIR_UNE_PAGE = """politesse : un simple bonjour, merci ou au revoir, sans question
confidence : l'utilisateur parle de lui, sans question ni problème
souvenir : il demande ce qu'il t'a dit autrefois
aucune : tout autre sujet
Traduis le dernier message en trois ou quatre mots-clés du vocabulaire des ressources humaines, \
synonymes compris, puis choisis la page. Par exemple :
« mon PC rame, j'en aurai un neuf ? » : "ordinateur, renouvellement, remplacement", ordinateur
« y a une salle de sport ? » : "sport, gymnase", aucune
« j'ai la grippe, j'appelle qui » : "maladie, arrêt, absence, prévenir", arret-maladie
« Parfait, je vous remercie » : "remerciement", politesse
« Merci, au revoir et bonne soirée » : "salutation", politesse"""
CHOISIR_UN_PASSAGE = """Les passages trouvés sont souvent hors sujet. Appelle citer. Dans reponse, \
réponds en dix mots au plus, avec les mots du passage. Si aucun ne parle de la chose demandée, \
reponse est "non mentionné" et source est "aucune". Par exemple, avec le seul passage \
« cave#2 : La clé de la cave est à la loge » :
« qui a la clé du sous-sol ? » : reponse "à la loge", source "cave#2"
« je peux stocker mes skis ? » : reponse "non mentionné", source "aucune"
« il y a un grenier ? » : reponse "non mentionné", source "aucune"."""


def citer(arguments: dict[str, Any], contexte: CallbackContext) -> str:
    """Le passage choisi, s'il a été lu et qu'il a un mot en commun avec la question ou la réponse."""
    lus = {s: t for _, r in resultats_du_tour(contexte) for s, t in r.get("passages", {}).items()}
    source, reponse = str(arguments.get("source")).strip("[] "), str(arguments.get("reponse", ""))
    passage = " ".join(lus.get(source, "").replace("\n\n", ". ", 1).split())
    mots = [*radicaux(f"{reponse} {texte_de(contexte.user_content)}"), *re.findall(r"\d+", reponse)]
    if any(re.search(rf"\b{mot}", passage.lower()) for mot in mots):
        return f"« {passage} » [{source}]"
    return RIEN


@dataclass
class GuideDocumentaire:
    """Trois callbacks. `skills` donne la description de ceux de l'agent, s'il en a."""

    index: Index
    skills: dict[str, str] = field(default_factory=dict)

    def pages(self) -> dict[str, dict[str, str]]:
        """Les passages de chaque page, d'après leur source."""
        pages: dict[str, dict[str, str]] = {}
        for passage in self.index.passages:
            pages.setdefault(passage.source.rpartition("#")[0], {})[passage.source] = passage.texte
        return pages

    def sommaire(self) -> list[str]:
        lignes = []
        for page, passages in self.pages().items():
            titres = [texte.partition("\n")[0].split(" : ")[-1][:40] for texte in passages.values()]
            lignes.append(f"{page} : {', '.join(titres).lower()}")
        return lignes

    def avant_le_modele(
        self, callback_context: CallbackContext, llm_request: LlmRequest
    ) -> LlmResponse | None:
        resultats = resultats_du_tour(callback_context)
        outil, resultat = resultats[-1] if resultats else ("", {})
        if len(resultats) > 3:
            return repondre(RIEN)
        consigne = [consigne_de_l_agent(llm_request)]
        if outil == "load_memory":
            abreger(llm_request, echanges=1)
            interdire_les_appels(llm_request)
        elif resultat.get("passages") == {}:
            # Devant le sommaire, un petit modèle prend un merci pour un sujet inconnu.
            consigne = ["Dis si le message pose une question, ou si c'est une simple politesse."]
            abreger(llm_request, echanges=1)
            schema = objet(nature=choix("question", "politesse"))
            declarer(llm_request, "classer", "Classe le dernier message.", schema)
            exiger_un_appel(llm_request, "classer")
        elif "passages" in resultat:
            consigne.append(CHOISIR_UN_PASSAGE)
            abreger(llm_request, echanges=1)
            schema = objet(reponse={"type": "string"}, source={"type": "string"})
            declarer(llm_request, "citer", "Montre un passage à l'utilisateur.", schema)
            exiger_un_appel(llm_request, "citer")
        else:
            if self.skills:
                consigne.append("Skills, seulement pour faire un calcul ou un travail :")
                consigne += [f"- {nom} : {texte}" for nom, texte in self.skills.items()]
            consigne += ["Pages de la documentation :", *self.sommaire(), CHOISIR_UNE_PAGE]
            abreger(llm_request, echanges=12)
            pages = choix(*self.pages(), *self.skills, *PHRASES, "souvenir", "aucune")
            schema = objet(question={"type": "string"}, page=pages)
            declarer(llm_request, "chercher_documents", "Ouvre une page.", schema)
            exiger_un_appel(llm_request, "chercher_documents")
        llm_request.config.system_instruction = "\n".join(consigne)
        llm_request.config.max_output_tokens = 1024  # la réflexion de Gemini y est comptée
        return None

    def apres_le_modele(self, callback_context: CallbackContext, llm_response: LlmResponse) -> None:
        """Fait de chaque choix du modèle une phrase, ou l'appel qui lui correspond."""
        appels = llm_response.get_function_calls()
        if not llm_response.content:
            return
        resultats = resultats_du_tour(callback_context)
        if resultats and resultats[-1][1].get("passages") == {}:
            poli = any(appel.args == {"nature": "politesse"} for appel in appels)
            remplacer(llm_response.content, PHRASES["politesse"] if poli else RIEN)
            return
        if not appels:
            return
        appel, arguments = appels[0], appels[0].args or {}
        page = str(arguments.get("page"))
        if appel.name == "citer":
            remplacer(llm_response.content, citer(arguments, callback_context))
        elif page in PHRASES:
            remplacer(llm_response.content, PHRASES[page])
        elif page == "souvenir":
            appel.name, appel.args = "load_memory", {"query": arguments.get("question")}
        elif page in self.skills:
            appel.name, appel.args = "load_skill", {"skill_name": page}

    def apres_l_outil(
        self,
        tool: BaseTool,
        args: dict[str, Any],
        tool_context: ToolContext,
        tool_response: dict[str, Any],
    ) -> dict[str, Any] | None:
        """Ajoute aux passages trouvés par leurs mots ceux de la page choisie, ou nommée."""
        if tool.name != "chercher_documents" or "passages" not in tool_response:
            return None
        pages, trouves = self.pages(), tool_response["passages"]
        page = str(args.get("page"))
        if "page" not in args and not trouves:
            mots = set(radicaux(args["question"]))
            page = next((nom for nom in pages if set() < set(radicaux(nom)) <= mots), "")
        if page == "aucune" and len("".join(radicaux(args["question"]))) < 6:
            # « Super » trouve « supérieure » : un seul mot court ne prévaut pas sur le modèle.
            return {"passages": {}, "statut": "rien trouvé"}
        if page not in pages:
            return None
        # Le modèle peut se tromper de page : celle du meilleur passage s'ouvre aussi.
        meilleure = next(iter(trouves), "").rpartition("#")[0]
        passages = pages[page] | pages.get(meilleure, {}) | trouves
        tool_context.state["temp:sources"] = [*tool_context.state["temp:sources"], *passages]
        # Placée après les passages, la question est la dernière chose que lit le modèle.
        question = texte_de(tool_context.user_content)
        return {"passages": passages, "statut": "page entière", "question": question}
