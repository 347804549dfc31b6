"""Pose la question des congés au harnais maison, puis à ADK, sur le modèle que désigne MODEL."""

import asyncio
import contextlib
import json
import re
import sys
from pathlib import Path

from atelier.bac_a_sable import mecanisme_en_vigueur
from atelier.cours import donnees
from atelier.execution import Conversation, Trace
from atelier.modeles import choisir_modele, presenter
from atelier.socle.erreurs import ErreurAtelier

QUESTION = (
    "Je suis entrée dans l'entreprise le 10/11/2025 et j'ai pris 3 jours. "
    "Quel est mon solde de congés au 15/10/2026, et d'après quelles règles ?"
)
SOLDE = 6


def defaut(trace: Trace) -> str:
    """Ce qui manque à ce tour pour être réussi ; vide s'il l'est."""
    if trace.erreur:
        return trace.erreur
    soldes = []
    for etape in trace.etapes:
        if etape.genre == "resultat" and etape.outil == "run_skill_script":
            with contextlib.suppress(ValueError, KeyError, TypeError):
                soldes.append(json.loads(etape.valeur["stdout"])["solde"])
    if not soldes:
        return "le script n'a produit aucun solde"
    if soldes[-1] != SOLDE:
        return f"le script a produit un solde de {soldes[-1]}, au lieu de {SOLDE}"
    if not re.search(rf"(?<![\d/,.-])({SOLDE}|six)\b(?![/-]|[,.]\d)", trace.reponse, re.IGNORECASE):
        return f"la réponse ne donne pas le solde de {SOLDE} que le script a calculé"
    return ""


async def verifier(skills: Path) -> bool:
    """Affiche les deux tours, et dit s'ils sont tous deux réussis."""
    from solutions.agents.assistant.agent import build_agent
    from solutions.agents.assistant.chargeur import decouvrir
    from solutions.agents.assistant.harnais import harnais_encadre

    modele, bac = choisir_modele(regles=["assistant"]), mecanisme_en_vigueur()
    print(*presenter(modele), f"Bac à sable : {bac.description}. {bac.remede}".strip(), sep="\n")
    print(f"Question : {QUESTION}")
    agents = {
        "Harnais maison": harnais_encadre(decouvrir(skills)[0], modele),
        "SkillToolset d'ADK": build_agent(skills, modele),
    }
    reussi = True
    for titre, agent in agents.items():
        print(f"\n{titre}")
        trace = await Conversation(agent).essayer(QUESTION)
        for etape in trace.etapes:
            if etape.genre in ("appel", "texte"):
                print(f"  {'appel  ' if etape.genre == 'appel' else 'réponse'} {etape}")
            elif etape.outil == "run_skill_script":
                print(f"  sortie  {str(etape.valeur.get('stdout') or etape).strip()}")
        manque = defaut(trace)
        print(f"  ✗ {manque}" if manque else f"  ✓ solde de {SOLDE}, calculé par le script")
        reussi &= not manque
    return reussi


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    try:
        sys.exit(0 if asyncio.run(verifier(donnees("skills"))) else 1)
    except ErreurAtelier as erreur:
        sys.exit(str(erreur))
