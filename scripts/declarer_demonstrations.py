"""Déclarer les démonstrations d'une leçon, et prouver qu'on peut les abréger.

`python -m scripts.declarer_demonstrations [LECON…]` ; sans argument, les déclarations périmées.
"""

import json
import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from atelier.cours import Cours, cours_courant
from atelier.notation import demonstrations, ouvrier
from atelier.notation.demonstrations import Declaration, abreger, code_de, definitions
from atelier.notation.essai import DemonstrationUtile, Essai
from atelier.notation.jugement import plan_du_corrige
from atelier.notation.plan import Operation
from atelier.originaux.reference import Reference, reference
from atelier.socle.noms import analyser_cellule, arbre
from bancs._classe import reponses

COUT_MIN = 0.004  # en secondes : une cellule plus rapide ne vaut pas d'être abrégée
OBSERVATEUR = Path(__file__).with_name("_observateur.py").read_text(encoding="utf-8")


class Preuve:
    def __init__(self, origine: Reference, membre: ouvrier.Ouvrier) -> None:
        self._origine, self._ouvrier, self._code = origine, membre, code_de(origine)
        self._corrige = plan_du_corrige(origine).operations
        noms = [exercice.id for exercice in origine.lecon.exercices]
        self._reglages = {"graine": "preuve", "delai": 10, "partiel": False, "secrets": {}}
        self._reglages |= {"exercices": noms, "appels": True}
        rangs = [rang for rang, o in enumerate(self._corrige) if o.genre == "lecon"]
        self._cellules = dict(zip(rangs, self._code, strict=False))  # par rang d'opération

    def _observer(self, operations: list[Operation]) -> list[dict[str, Any]]:
        """Ce que chaque opération a coûté, changé et importé."""
        ordres = [(0, "lecon", f"exec({OBSERVATEUR!r}, {{}})", "", ())]
        ordres += [(r, o.genre, o.code, o.exercice, o.sautees) for r, o in enumerate(operations)]
        issue = self._ouvrier.jouer(self._reglages | {"operations": ordres, "juges": []})
        fautes = [ligne for ligne in issue.journal if "erreur" in ligne or ligne.get("echecs")]
        if fautes or issue.journal[-1:] != [{"fin": True}]:
            cause = fautes or issue.erreurs or issue.journal[-2:]
            sys.exit(f"Le corrigé de la leçon {self._origine.lecon.numero} échoue : {cause}")
        observees = {}
        for ligne in issue.journal:
            if "debut" in ligne:
                rang = ligne["debut"]
            elif "observation" in ligne:
                observees[rang] = ligne["observation"]
        rien = {"duree": 0, "variables": [], "effets": False, "modules": []}
        return [observees.get(rang, rien) for rang in range(len(operations))]

    def _copies(self) -> Iterator[list[Operation]]:
        """Le corrigé, puis assez de copies pour que chaque réponse connue y figure."""
        yield self._corrige
        lecon = self._origine.lecon
        connues = {e.id: sum(reponses(lecon.numero, e.id).values(), []) for e in lecon.exercices}
        for rang in range(max(map(len, connues.values()), default=0)):
            choisies = {nom: codes[rang] for nom, codes in connues.items() if rang < len(codes)}
            yield plan_du_corrige(self._origine, choisies).operations

    def _verdicts(self, operations: list[Operation]) -> list[tuple[str, float, int]]:
        essai = Essai(self._ouvrier, operations, self._reglages)
        abregees = [r for r in self._cellules if operations[r] != self._corrige[r]]
        for rang in sorted(essai.erreurs.keys() & self._cellules.keys()):
            if sources := [abregee for abregee in abregees if abregee <= rang]:
                raise DemonstrationUtile(sources[-1], rang)
        return [(c.exercice, c.part, c.reussis) for c in essai.controles]

    def _candidates(self) -> tuple[dict[str, list[str]], set[str]]:
        """Les cellules qui ne changent que des variables, et celles d'entre elles qui coûtent."""
        observees, candidates, couteuses = self._observer(self._corrige), {}, set()
        # Un rappel replié prépare la suite : il ne montre rien.
        cellules = self._origine.notebook["cells"]
        reglages = {"demarrage", *(c["id"] for c in cellules if "jupyter" in c["metadata"])}
        for rang, nom in self._cellules.items():
            code, vue = self._code[nom], observees[rang]
            if nom in reglages or vue["effets"] or not arbre(code):
                continue
            lignes = zip_longest(code.split("\n"), definitions(code).split("\n"))
            if reste := "\n".join(ligne for ligne, gardee in lignes if not gardee).strip():
                changees = set(vue["variables"]) - analyser_cellule(definitions(code)).lies
                candidates[nom] = sorted(changees | analyser_cellule(reste).lies)
                if vue["duree"] >= COUT_MIN:
                    couteuses.add(nom)
        # Ce qu'une réponse connue lit doit rester calculé.
        ecrites = [o.code for copie in self._copies() for o in copie if o.genre == "etudiant"]
        lues = {nom for code in ecrites for nom in analyser_cellule(code).lus}
        lues = demonstrations.atteints(lues, self._code.values())
        candidates = {nom: noms for nom, noms in candidates.items() if lues.isdisjoint(noms)}
        return candidates, couteuses & candidates.keys()

    def declarer(self) -> Declaration:
        candidates, choisies = self._candidates()
        while True:
            declaration = Declaration({n: v for n, v in candidates.items() if n in choisies})
            try:
                verdicts = [
                    (copie, self._verdicts(abregees))
                    for copie in self._copies()
                    if (abregees := abreger(copie, self._origine, declaration)) != copie
                ]
                break
            except DemonstrationUtile as usage:
                # La suite d'une démonstration en est une ; sinon, celle-ci sert à quelque chose.
                if (lecteur := self._cellules.get(usage.lecteur)) in candidates.keys() - choisies:
                    choisies.add(lecteur)
                else:
                    del candidates[self._cellules[usage.source]]
        for copie, obtenus in verdicts:
            if obtenus != (attendus := self._verdicts(copie)):
                sys.exit(f"Abréger change un verdict : {obtenus}, au lieu de {attendus}.")
        observees = self._observer(abreger(self._corrige, self._origine, declaration))
        return Declaration(declaration.cellules, [m for vue in observees for m in vue["modules"]])


def ecrire(cours: Cours, origine: Reference) -> None:
    preparation = ouvrier.preparer(cours, origine, ouvrier.choisir_fork(True))
    membre = ouvrier.Ouvrier(preparation)
    try:
        declaration = Preuve(origine, membre).declarer()
    finally:
        membre.fermer()
    lignes = [f'  "{nom}": {json.dumps(noms)}' for nom, noms in declaration.cellules.items()]
    fichier = demonstrations.fichier(cours, origine.lecon)
    fichier.parent.mkdir(exist_ok=True)
    fichier.write_text(
        f'{{\n "empreinte": "{demonstrations.empreinte(origine)}",\n "cellules": {{\n'
        + ",\n".join(lignes)
        + f'\n }},\n "modules": {json.dumps(declaration.modules)}\n}}\n',
        encoding="utf-8",
    )
    print(f"Leçon {origine.lecon.numero} : {len(lignes)} démonstrations.", flush=True)


def main(numeros: list[str]) -> None:
    cours = cours_courant()
    for lecon in [cours.lecon(numero) for numero in numeros] or cours.lecons:
        origine = reference(lecon.numero, cours)
        if numeros or demonstrations.lire(cours, origine) is None:
            ecrire(cours, origine)


if __name__ == "__main__":
    main(sys.argv[1:])
