"""Le modèle choisit une page, puis un passage. C'est le code qui recopie ce passage et le cite."""

from dataclasses import dataclass, field
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.adk.tools import BaseTool, ToolContext

from atelier.cours.voisins import importer_voisin
from atelier.encadrement import exiger_un_appel, interdire_les_appels, repondre, resultats_du_tour

from .recherche import Index, radicaux

requetes = importer_voisin(__file__, "assistant.requetes")
abreger, consigne_de_l_agent = requetes.abreger, requetes.consigne_de_l_agent
choix, declarer, objet, remplacer = requetes.choix, requetes.declarer, requetes.objet, requetes.remplacer

RIEN = "Je n'ai rien trouvé à ce sujet dans la documentation."
PHRASES = {"politesse": "À votre service !", "confidence": "C'est entendu."}
CHOISIR_UNE_PAGE = """Autres choix :
politesse : un simple bonjour, merci ou au revoir, sans question
confidence : l'utilisateur parle de lui, sans question ni problème
souvenir : il demande ce qu'il t'a dit autrefois
aucune : aucune page ne traite ce sujet
Résume le dernier message en une question courte, puis choisis la page qui y répond."""
CHOISIR_UN_PASSAGE = """Appelle citer avec la source du passage qui répond à la question.
Si aucun passage ne parle de ce qui est demandé, la source est "aucune"."""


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
        if len(resultats) > 3 or resultat.get("passages") == {}:
            return repondre(RIEN)
        consigne = [consigne_de_l_agent(llm_request)]
        if outil == "load_memory":
            abreger(llm_request, echanges=1)
            interdire_les_appels(llm_request)
        elif "passages" in resultat:
            consigne.append(CHOISIR_UN_PASSAGE)
            abreger(llm_request, echanges=1)
            schema = objet(source={"type": "string"})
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
        llm_request.config.max_output_tokens = 400
        return None

    def apres_le_modele(self, callback_context: CallbackContext, llm_response: LlmResponse) -> None:
        """Fait de chaque choix du modèle une phrase, ou l'appel qui lui correspond."""
        appels = llm_response.get_function_calls()
        if not appels or not llm_response.content:
            return
        appel, arguments = appels[0], appels[0].args or {}
        page = str(arguments.get("page"))
        if appel.name == "citer":
            source = str(arguments.get("source")).strip("[] ")
            resultats = resultats_du_tour(callback_context)
            lus = {s: t for _, r in resultats for s, t in r.get("passages", {}).items()}
            passage = " ".join(lus.get(source, "").replace("\n\n", ". ", 1).split())
            remplacer(llm_response.content, f"« {passage} » [{source}]" if passage else RIEN)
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
        if page not in pages:
            return None
        tool_context.state["temp:sources"] = [*tool_context.state["temp:sources"], *pages[page]]
        return {"passages": pages[page] | trouves, "statut": "page entière"}
