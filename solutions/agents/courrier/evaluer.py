"""Note l'agent du courrier : `python -m solutions.agents.courrier.evaluer`.

Code de sortie : 0 si le seuil est atteint, 1 sinon, 2 si l'évaluation est incomplète.
"""

import argparse
import asyncio
import logging
import math
import sys
import warnings
from pathlib import Path
from typing import TypeVar

from google.adk.apps import App
from google.adk.evaluation.eval_set import EvalSet
from google.adk.models import BaseLlm
from google.adk.runners import InMemoryRunner
from pydantic import BaseModel, ValidationError

from atelier import ErreurAtelier, decoder, donnees
from atelier.modeles import est_faux

from .agent import MODELE, app
from .evaluation import Note, VerdictsConnus, code_de_sortie, noter_le_cas
from .juge import juger_le_tour

Forme = TypeVar("Forme", bound=BaseModel)


def lire(fichier: Path, forme: type[Forme], exemple: str) -> Forme:
    try:
        return forme.model_validate_json(decoder(fichier.read_bytes()))
    except OSError as erreur:
        raise ErreurAtelier(f"{fichier} ne s'ouvre pas : vérifiez ce chemin.") from erreur
    except ValidationError as erreur:
        faute = erreur.errors()[0]
        lieu = ".".join(map(str, faute["loc"])) or "le fichier"
        raise ErreurAtelier(
            f"{fichier} est mal formé ({lieu} : {faute['msg']}). "
            f"Prenez modèle sur donnees/courrier/{exemple}."
        ) from erreur


def lire_le_jeu(fichier: Path) -> EvalSet:
    jeu = lire(fichier, EvalSet, "evaluation.json")
    if not jeu.eval_cases:
        raise ErreurAtelier(f"{fichier} n'a aucun cas : remplissez « eval_cases ».")
    for cas in jeu.eval_cases:
        if cas.session_input or not cas.conversation:
            raise ErreurAtelier(
                f"{fichier}, cas « {cas.eval_id} » : écrivez tous ses tours dans « conversation ». "
                "Ce script ne joue ni « session_input » ni « conversation_scenario »."
            )
    return jeu


async def verifier_le_juge(modele: BaseLlm, fichier: Path) -> BaseLlm:
    """Un juge qui a retrouvé tous les verdicts connus. Sa première erreur arrête l'examen."""
    connus = lire(fichier, VerdictsConnus, "verdicts_connus.json").verdicts
    if {connu.fidele for connu in connus} != {True, False}:
        raise ErreurAtelier(f"{fichier} doit contenir des réponses fidèles et des infidèles.")
    for rang, connu in enumerate(connus, 1):
        try:
            verdict = await juger_le_tour(modele, connu.tour)
        except Exception as erreur:
            raise ErreurAtelier(f"Le juge {modele.model} est en panne : {erreur}") from erreur
        if verdict != connu.fidele:
            constat = "ne tranche pas" if verdict is None else "se trompe"
            raise ErreurAtelier(
                f"Le juge {modele.model} {constat} sur le verdict connu n° {rang}. "
                "Mettez dans MODEL un vrai modèle plus capable, comme local/grand, ou retirez --juge."
            )
    print(f"Le juge retrouve les {len(connus)} verdicts connus.")
    return modele


async def evaluer(application: App, jeu: EvalSet, seuil: float, juge: BaseLlm | None = None) -> int:
    """Affiche la note de chaque cas, et renvoie le code de sortie."""
    reussites = []
    async with InMemoryRunner(app=application) as runner:
        for cas in jeu.eval_cases:
            try:
                note = await noter_le_cas(runner, cas, juge)
            except Exception as erreur:  # une panne n'est ni une réussite ni une mauvaise note
                note = Note(None, f"panne, {type(erreur).__name__} : {erreur}")
            marque = {True: "OK", False: "KO", None: "??"}[note.reussi]
            print(marque, cas.eval_id + (f" ({note.motif})" if note.motif else ""), flush=True)
            reussites.append(note.reussi)
    code = code_de_sortie(reussites, seuil)
    issue = ("seuil atteint", "seuil manqué", "évaluation incomplète, voyez les lignes « ?? »")
    print(f"Réussis : {reussites.count(True)} sur {len(reussites)} ; {issue[code]}.")
    if not juge:
        print("Seuls les appels sont notés : --juge fait aussi lire les phrases.")
    return code


def lire_le_seuil(texte: str) -> float:
    try:
        seuil = float(texte.replace(",", "."))
    except ValueError:
        seuil = math.nan
    if not 0 <= seuil <= 1:
        raise argparse.ArgumentTypeError("il faut un nombre de 0 à 1, par exemple 0.8")
    return seuil


async def executer(options: argparse.Namespace) -> int:
    jeu = lire_le_jeu(options.jeu)
    juge = await verifier_le_juge(MODELE, options.verdicts) if options.juge else None
    return await evaluer(app, jeu, options.seuil, juge)


def main(arguments: list[str] | None = None) -> int:
    analyseur = argparse.ArgumentParser(description=__doc__)
    option = analyseur.add_argument
    jeu, verdicts = (donnees("courrier", f) for f in ("evaluation.json", "verdicts_connus.json"))
    option("jeu", nargs="?", type=Path, default=jeu, help="un EvalSet d'ADK, en JSON")
    option("--seuil", type=lire_le_seuil, default=1.0, help="la part de cas à réussir (1)")
    option(
        "--juge", action="store_true", help="fait juger les phrases par MODEL, s'il en est capable"
    )
    option(
        "--verdicts", type=Path, default=verdicts, help="ceux que le juge doit d'abord retrouver"
    )
    options = analyseur.parse_args(arguments)
    reserve = " (des règles : la consigne n'est pas éprouvée)" if est_faux(MODELE.model) else ""
    print(f"Modèle : {MODELE.model}{reserve}")
    try:
        return asyncio.run(executer(options))
    except ErreurAtelier as erreur:
        print(f"Évaluation interrompue, sans note : {erreur}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    warnings.filterwarnings("ignore", message=r"\[EXPERIMENTAL\]")
    logging.getLogger("google_adk").setLevel(logging.CRITICAL)  # le rapport dit déjà la panne
    sys.exit(main())
