"""Le tuteur, encadré : le code mène la séance, et ne demande au modèle qu'une chose à la fois.

Un tour suit toujours le même ordre : lire le message, corriger, enregistrer, poser une question.
"""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.models import LlmRequest, LlmResponse
from google.adk.tools import FunctionTool
from google.genai import types

from atelier.encadrement import appeler, exiger_un_appel, repondre, resultats_du_tour, texte_de

from .correction import en_une_phrase, invente_un_niveau, masquer, verdict_evident
from .etapes import AIDER, COMPARER, LIRE, NOMMER, POSER, RESOUDRE, Etape, bavarder, lire_message
from .seance import INVITATION, JUSTE, Question, a_cite, nommer, normaliser, relire

DIFFICULTES = {1: "très facile", 2: "facile", 3: "moyen", 4: "assez difficile", 5: "difficile"}
PLACEMENT = {(False, False): 1, (False, True): 2, (True, False): 3, (True, True): 4}
ESSAIS = 3  # pour obtenir une question qui n'a pas déjà été posée
APPELS_PAR_TOUR = 12
ECHEC = f"Je n'ai pas su terminer ma réponse. {INVITATION}"
RETRAIT = "Je retire ma réponse : elle donnait un niveau ou un score qui n'est pas le vôtre."


class Tour:
    """Chaque méthode renvoie la réponse du code, ou `None` quand elle interroge le modèle."""

    def __init__(self, callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        self.etat, self.requete = callback_context.state, llm_request
        self.seance = relire(llm_request.contents)
        self.message = texte_de(callback_context.user_content) or "…"
        self.progression = self.etat.get("user:progression", {})
        self.faits = resultats_du_tour(callback_context)

    def resultats(self, outil: str) -> list[dict[str, Any]]:
        return [valeur for nom, valeur in self.faits if nom == outil and "error" not in valeur]

    def demander(self, etape: Etape, demande: str) -> LlmResponse | None:
        self.etat["temp:etape"] = etape.outil.__name__
        etape.preparer(self.requete, demande)
        return None

    def exiger(self, outil: Callable[..., dict], *contenus: types.Content) -> LlmResponse | None:
        self.requete.contents = list(contenus)
        self.requete.append_tools([FunctionTool(outil)])
        exiger_un_appel(self.requete, outil.__name__)
        return None

    def avancer(self) -> LlmResponse | None:
        if self.faits and self.faits[0][0] != "lire_message":
            return None  # un faux modèle ignore l'appel exigé : il mène alors ce tour lui-même
        if len(self.faits) >= APPELS_PAR_TOUR:
            return repondre(ECHEC)
        if not (lectures := self.resultats("lire_message")):
            return self.lire()
        intention, question = lectures[0]["intention"], self.seance.question
        if intention == "ne_sait_pas" and self.message.rstrip().endswith("?"):
            intention = "demande_un_indice"  # on ne compte pas une faute à qui pose une question
        if intention == "au_revoir":
            return repondre("À bientôt !")
        if intention == "choisit_un_theme" or (intention == "reponse" and not question):
            return self.ouvrir()
        if question and not question.theme:
            return self.etiqueter(question)
        if intention == "bilan":
            return self.relancer(self.bilan())
        if question and intention in ("reponse", "ne_sait_pas"):
            return self.noter(question, a_renonce=intention == "ne_sait_pas")
        if question and intention == "demande_un_indice":
            return self.aider(question)
        if intention == "demande_un_indice" or not self.seance.repliques:
            return self.ouvrir()
        return self.bavarder()

    def lire(self) -> LlmResponse | None:
        """Le modèle ne voit que les niveaux de l'élève, la question en cours et le message."""
        fiches = {
            theme: {"niveau": fiche["niveau"], "a_revoir": fiche.get("a_revoir", [])}
            for theme, fiche in self.progression.items()
        }
        contenus: list[types.Content] = [types.UserContent(f"Progression : {fiches}")]
        if self.seance.repliques:
            contenus.append(types.ModelContent(self.seance.ligne or self.seance.repliques[-1]))
        self.requete.config.system_instruction = LIRE
        return self.exiger(lire_message, *contenus, types.UserContent(self.message))

    def etiqueter(self, question: Question) -> LlmResponse | None:
        """La séance a commencé sans encadrement : son thème se retrouve dans ses messages."""
        messages = self.seance.messages[:-1] or [self.message]
        if connus := [theme for theme in self.progression if a_cite(theme, messages)]:
            question.theme = connus[-1]
        elif not (noms := self.resultats("nommer_le_theme")):
            return self.demander(NOMMER, "\n".join(messages[:2]))
        elif a_cite(noms[0]["theme"], messages):
            question.theme = nommer(noms[0]["theme"], self.progression)
        else:
            return repondre(INVITATION)
        nouveau = question.theme not in self.progression or self.resultats("definir_niveau")
        if nouveau and not question.placement:
            question.placement = min(len(self.seance.repliques), 2)
        return self.avancer()

    def ouvrir(self) -> LlmResponse | None:
        if not (noms := self.resultats("nommer_le_theme")):
            return self.demander(NOMMER, self.message)
        theme = nommer(noms[0]["theme"], self.progression)
        if not a_cite(theme, [self.message]):
            return repondre(INVITATION) if self.seance.repliques else self.accueillir()
        if self.seance.question and self.seance.question.theme == theme:
            return self.relancer("Nous y sommes.")
        if fiche := self.progression.get(theme):
            return self.poser(f"Reprenons au niveau {fiche['niveau']}.", theme, fiche["niveau"])
        return self.poser("Deux questions pour situer votre niveau.", theme, 2, placement=1)

    def noter(self, question: Question, a_renonce: bool) -> LlmResponse | None:
        if not (solutions := self.resultats("resoudre")):
            # Seule, « Quelle clause trie le résultat ? » ne dit pas qu'elle parle de SQL.
            contexte = f"En {question.theme} ({question.notion}) : " if question.notion else ""
            return self.demander(RESOUDRE, contexte + question.enonce)
        explication = solutions[0]["explication"]
        solution = solutions[0]["solution"].rpartition(" = ")[2]  # d'un calcul, le résultat
        juste = False if a_renonce else verdict_evident(self.message, solution)
        if juste is None:
            if not (comparaisons := self.resultats("comparer")):
                return self.demander(COMPARER, f"Solution : {solution}\nÉlève : {self.message}")
            juste = comparaisons[0]["juste"]
        verdict = JUSTE if juste else "Ce n'est pas grave." if a_renonce else "Non."
        phrase = f"{verdict} {en_une_phrase(explication, solution)}"
        if question.placement == 1:
            return self.poser(phrase, question.theme, 3 if juste else 1, placement=2)
        if question.placement == 2:
            return self.placer(phrase, question.theme, juste)
        return self.enregistrer(phrase, question, juste)

    def placer(self, phrase: str, theme: str, juste: bool) -> LlmResponse | None:
        if fiches := self.resultats("definir_niveau"):
            niveau, libelle = fiches[0]["niveau"], fiches[0]["libelle"]
            return self.poser(
                f"{phrase} Je vous place au niveau {niveau} ({libelle}).", theme, niveau
            )
        premiere = self.seance.premier_verdict
        if premiere is None:  # elle a été posée sans encadrement : il faut la corriger aussi
            if len(solutions := self.resultats("resoudre")) < 2:
                return self.demander(RESOUDRE, self.seance.repliques[0])
            reponses = " ".join(self.seance.messages[1:-1])
            premiere = bool(verdict_evident(reponses, solutions[1]["solution"]))
        return appeler("definir_niveau", theme=theme, niveau=PLACEMENT[premiere, juste])

    def enregistrer(self, phrase: str, question: Question, juste: bool) -> LlmResponse | None:
        theme, notion = question.theme, question.notion or question.theme
        if not (comptes := self.resultats("enregistrer_reponse")):
            return appeler("enregistrer_reponse", theme=theme, notion=notion, correcte=juste)
        niveau, libelle = comptes[0]["niveau"], comptes[0]["libelle"]
        if changement := comptes[0]["changement"]:
            verbe = "passez" if changement == "hausse" else "redescendez"
            phrase += f" Vous {verbe} au niveau {niveau} ({libelle})."
        return self.poser(phrase, theme, niveau)

    def poser(self, phrase: str, theme: str, niveau: int, placement: int = 0) -> LlmResponse | None:
        posees = [question for question in self.seance.posees if question.theme == theme]
        essais = self.resultats("poser_question")
        recentes = [theme, *(question.notion for question in posees[-3:])]
        a_revoir = self.progression.get(theme, {}).get("a_revoir", [])
        a_reprendre = [notion for notion in a_revoir if notion not in recentes]
        deja_dit = normaliser(" ".join(self.seance.repliques))
        if essais and normaliser(essais[-1]["question"]) not in deja_dit:
            # Sous son nom exact, une notion à revoir s'efface à la première bonne réponse.
            notion = a_reprendre[0] if a_reprendre and len(essais) == 1 else essais[-1]["notion"]
            question = Question(essais[-1]["question"], theme, notion, placement)
            return repondre(f"{phrase}\n\n{question}")
        if len(essais) >= ESSAIS:
            return repondre(f"{phrase}\n\nJe ne trouve pas de nouvelle question. {INVITATION}")
        # Le modèle relit ses dernières questions comme des exemples : il reste dans le thème.
        passees = [
            {"notion": q.notion or theme, "question": q.enonce} for q in posees[-6:]
        ] + essais
        exemples = [*POSER.exemples, *((f"Cours : {theme}.", passee) for passee in passees)]
        demande = (
            f"Cours : {theme}. Un {'autre ' if passees else ''}exercice {DIFFICULTES[niveau]}."
        )
        if a_reprendre and not essais:
            demande += f" Notion : {a_reprendre[0]}."
        elif essais:
            demande += " Change de notion."
        # Sans un peu de hasard, chaque séance et chaque essai rendraient la même question.
        self.requete.config.temperature = 0.2 * (1 + len(essais))
        self.requete.config.seed = self.progression.get(theme, {}).get("total", 0) + len(essais)
        return self.demander(replace(POSER, exemples=exemples), demande)

    def aider(self, question: Question) -> LlmResponse | None:
        aides = self.resultats("aider")
        demande = f"Question : {question.enonce}\nÉlève : {self.message}"
        if not aides:
            return self.demander(AIDER, demande)
        if len(aides) == 1 and "…" in aides[0]["phrase"]:  # cet indice donnait la solution
            return self.demander(AIDER, f"{demande}\nRappelle seulement la règle, sans répondre.")
        return self.relancer(f"Un indice : {aides[-1]['phrase']}")

    def bavarder(self) -> LlmResponse | None:
        """Le modèle lit la consigne de l'agent, mais pas la question : il en donnerait la réponse."""
        if not (repliques := self.resultats("bavarder")):
            return self.exiger(bavarder, types.UserContent(self.message))
        phrases = re.split(r"(?<=[.!?])\s+", repliques[0]["phrase"])
        gardees = [phrase for phrase in phrases if not re.search(r"[?\d]", phrase)]
        return self.relancer(" ".join(gardees[:2]))

    def accueillir(self) -> LlmResponse:
        return self.relancer(f"Bonjour ! {self.bilan()}")

    def bilan(self) -> str:
        lignes = []
        for theme, fiche in self.progression.items():
            ligne = (
                f"En {theme} : niveau {fiche['niveau']}, score {fiche['bonnes']}/{fiche['total']}."
            )
            if fiche["a_revoir"]:
                ligne += f" À revoir : {', '.join(fiche['a_revoir'])}."
            lignes.append(ligne)
        return "\n".join(lignes) or "Je ne connais pas encore votre niveau."

    def relancer(self, phrase: str) -> LlmResponse:
        return repondre(f"{phrase}\n\n{self.seance.question or INVITATION}".strip())


def mener_la_seance(
    callback_context: CallbackContext, llm_request: LlmRequest
) -> LlmResponse | None:
    """Un `before_model_callback` : il prépare l'étape qui vient, ou répond à la place du modèle."""
    callback_context.state["temp:etape"] = ""
    llm_request.config.temperature = 0
    llm_request.config.max_output_tokens = 400
    return Tour(callback_context, llm_request).avancer()


def recevoir(callback_context: CallbackContext, llm_response: LlmResponse) -> None:
    """Un `after_model_callback` : il modifie la réponse sur place."""
    etape = callback_context.state.get("temp:etape")
    if llm_response.partial and etape:
        llm_response.content = None
    elif llm_response.partial:
        # Un morceau de flux ne se vérifie pas : ses chiffres attendent la réponse entière.
        for partie in (llm_response.content.parts if llm_response.content else None) or []:
            partie.text = partie.text and re.sub(r"\d", "·", partie.text)
    elif etape in ("", "aider") and invente_un_niveau(
        texte_de(llm_response.content), callback_context.state.get("user:progression", {})
    ):
        llm_response.content = repondre(RETRAIT).content
    elif etape:
        convertir(llm_response, etape)


def convertir(llm_response: LlmResponse, etape: str) -> None:
    """Le JSON qu'a écrit le modèle devient l'appel de l'outil de cette étape."""
    try:
        arguments = {nom: str(v) for nom, v in json.loads(texte_de(llm_response.content)).items()}
        if etape == "aider":  # l'élève peut lire les événements : la solution n'y entre pas
            indice = masquer(arguments["solution"], arguments["indice"])
            arguments = {"indice": indice, "solution": "…"}
        llm_response.content = appeler(etape, **arguments).content
    except (ValueError, AttributeError, KeyError):
        llm_response.content = repondre(ECHEC).content
    llm_response.error_code = llm_response.error_message = None
