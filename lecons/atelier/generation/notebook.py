"""Assembler les cellules d'une leçon."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from atelier.generation import definitions, prose, quiz
from atelier.generation.source import Bloc, Source
from atelier.reglages import ErreurAtelier

FORMAT = 1
Notebook = dict[str, Any]
_OPTIONS = {"tags", "replie", "fichier", "carte", "devoile", "partie", "minutes", "prerequis"}


def empreinte(cellules: Sequence[dict[str, Any]]) -> str:
    """Résume le texte des cellules : s'il ne la redonne plus, quelqu'un y a travaillé."""
    textes = [
        [c["cell_type"], "".join(c["source"])] for c in cellules if "".join(c["source"]).strip()
    ]
    return hashlib.sha256(json.dumps(textes).encode()).hexdigest()[:16]


def en_octets(contenu: dict[str, Any]) -> bytes:
    """La mise en forme de Jupyter : enregistrer un notebook intact ne le change pas."""
    return (json.dumps(contenu, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


class Assemblage:
    """Le notebook d'une leçon, vierge ou corrigé, et sa fiche de catalogue."""

    def __init__(
        self, source: Source, cours: Sequence[Source], racine: Path, corrige: bool
    ) -> None:
        self._source, self._cours, self._racine, self._corrige = source, cours, racine, corrige
        self._cellules: list[dict[str, Any]] = []
        self._exercices: list[dict[str, Any]] = []
        self._quiz: list[dict[str, Any]] = []
        self._ajouter("markdown", prose.entete(source, cours), "titre")
        blocs = source.blocs[1:]
        try:
            while blocs:
                bloc = blocs.pop(0)
                if "exercice" in bloc.options:
                    self._exercice(bloc, blocs)
                elif identifiant := bloc.options.get("quiz"):
                    self._quiz.append(quiz.lire(identifiant, bloc.texte))
                    self._ajouter("code", f'quiz("{identifiant}")', f"quiz-{identifiant}")
                elif bloc.options.get("repli"):
                    self._repli(bloc)
                else:
                    self._ordinaire(bloc)
        except ErreurAtelier as erreur:
            raise ErreurAtelier(f"{source.nom}.py : {erreur}.") from None
        self._ajouter("markdown", prose.pied(source, cours), "suite")

    def notebook(self) -> Notebook:
        lecon = {"format": FORMAT, "lecon": self._source.numero}
        noyau = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
        return {
            "cells": self._cellules,
            "metadata": {
                "atelier": lecon | {"empreinte": empreinte(self._cellules)},
                "kernelspec": noyau,
                "language_info": {"name": "python"},
            },
            "nbformat": 4,
            "nbformat_minor": 5,
        }

    def fiche(self) -> dict[str, Any]:
        champs = ("numero", "nom", "titre", "partie", "minutes", "prerequis")
        fiche = {champ: getattr(self._source, champ) for champ in champs}
        return fiche | {"exercices": self._exercices, "quiz": self._quiz}

    def _code(self, bloc: Bloc) -> str:
        code = definitions.copier(bloc.texte, self._racine)
        if fichier := bloc.options.get("fichier"):
            return f'%%writefile "{fichier}"\n{code}'
        return code

    def _ordinaire(self, bloc: Bloc) -> None:
        if inconnues := bloc.options.keys() - _OPTIONS:
            raise ErreurAtelier(
                f"option inconnue, ou hors d'un exercice : {', '.join(sorted(inconnues))}"
            )
        metadonnees: dict[str, Any] = {}
        if tags := bloc.options.get("tags"):
            # « skip-execution » est l'étiquette que nbmake et nbclient savent sauter.
            metadonnees["tags"] = [*tags, *(["skip-execution"] if "service-reel" in tags else [])]
        if bloc.options.get("replie"):
            metadonnees["jupyter"] = {"source_hidden": True}
        if devoiles := bloc.options.get("devoile"):
            metadonnees["atelier"] = {"devoile": devoiles}
        if bloc.genre == "markdown":
            carte = f"\n\n{prose.carte(self._cours)}" if bloc.options.get("carte") else ""
            self._ajouter("markdown", bloc.texte + carte, metadonnees=metadonnees)
            return
        code, demarrage = self._code(bloc), f'demarrer("{self._source.numero}"'
        if demarrage in code:
            strict = ", strict=True" if self._corrige else ""
            self._ajouter("code", code.replace(demarrage, demarrage + strict), "demarrage")
        else:
            self._ajouter("code", code, metadonnees=metadonnees)

    def _repli(self, bloc: Bloc) -> None:
        """Ce qu'une édition d'examen mettra à la place de la cellule précédente."""
        if "atelier" not in self._cellules[-1]["metadata"]:
            raise ErreurAtelier("un repli doit suivre une cellule marquée « devoile »")
        self._cellules[-1]["metadata"]["atelier"]["repli"] = self._code(bloc)

    def _exercice(self, enonce: Bloc, suite: list[Bloc]) -> None:
        """Consomme dans `suite` le départ, les indices, la solution et son commentaire."""

        def prendre(option: str) -> list[Bloc]:
            pris = []
            while suite and option in suite[0].options:
                pris.append(suite.pop(0))
            return pris

        options, nom = enonce.options, enonce.options["exercice"]
        depart, indices = prendre("depart"), prendre("indice")
        solution, commentaires = prendre("solution"), prendre("commentaire")
        if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", nom):
            raise ErreurAtelier(f"l'identifiant « {nom} » doit être en minuscules et tirets")
        if len(depart) != 1 or not indices or len(solution) != 1:
            raise ErreurAtelier(
                f"l'exercice {nom} demande un départ, des indices, puis une solution"
            )
        if not {"titre", "minutes"} <= options.keys() or options.get("difficulte") not in (1, 2, 3):
            raise ErreurAtelier(f"l'exercice {nom} demande titre, minutes et difficulte (1 à 3)")
        fiche = {cle: options[cle] for cle in ("titre", "difficulte", "minutes")}
        self._exercices.append(
            fiche | {"id": nom, "points": options.get("points", fiche["difficulte"])}
        )

        code = self._code(solution[0])
        aides = [
            prose.volet(f"Indice {rang} · {indice.options['indice']}", indice.texte)
            for rang, indice in enumerate(indices, 1)
        ]
        corrige = "\n\n".join([f"```python\n{code}\n```", *(c.texte for c in commentaires)])
        self._ajouter("markdown", prose.enonce(**fiche, texte=enonce.texte), f"enonce-{nom}")
        self._ajouter("code", code if self._corrige else self._code(depart[0]), f"reponse-{nom}")
        self._ajouter("code", f'valider("{nom}", globals())', f"validation-{nom}")
        self._ajouter("markdown", "\n\n".join(aides), f"indices-{nom}")
        self._ajouter("markdown", prose.volet("Solution", corrige), f"solution-{nom}")

    def _ajouter(
        self, genre: str, texte: str, nom: str = "", metadonnees: dict[str, Any] | None = None
    ) -> None:
        pris = {cellule["id"] for cellule in self._cellules}
        if nom in pris:
            raise ErreurAtelier(f"deux cellules s'appellent {nom}")
        # Tiré du texte, un identifiant ne bouge pas quand on ajoute une cellule ailleurs.
        graine = texte
        while not nom or nom in pris:
            nom = graine = "c" + hashlib.sha256(graine.encode()).hexdigest()[:8]
        texte = prose.typographier(texte) if genre == "markdown" else texte
        cellule: dict[str, Any] = {"cell_type": genre, "id": nom, "metadata": metadonnees or {}}
        cellule["source"] = texte.splitlines(keepends=True)
        if genre == "code":
            cellule |= {"execution_count": None, "outputs": []}
        self._cellules.append(cellule)
