"""Refait les enregistrements des leçons, avec le vrai modèle que désigne `MODEL`.

MODEL=local python -m scripts.enregistrer [19]
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from atelier import ErreurAtelier, choisir_modele, cours_courant
from atelier.cours import Cours, Lecon
from atelier.generation.ecriture import generer
from atelier.modeles import est_faux
from atelier.modeles.enregistrement import fichier
from atelier.socle.fichiers import ecrire_sans_risque

# Une leçon peut montrer un échec du modèle sans s'arrêter : on les retient pour le savoir.
BRANCHEMENT = """
from atelier import ModeleEnregistre as _ModeleEnregistre

_echecs = []


class _Surveille(_ModeleEnregistre):
    async def generate_content_async(self, llm_request, stream=False):
        try:
            async for reponse in super().generate_content_async(llm_request, stream):
                yield reponse
        except Exception as erreur:
            _echecs.append(erreur)
            raise


MODELE = _Surveille({fichier!r}, MODELE)
"""
CONTROLE = "if _echecs:\n    raise _echecs[0]"


def destination(cours: Cours, lecon: Lecon) -> Path:
    return cours.donnees("enregistrements", f"lecon_{lecon.numero}.json")


def enregistrer(cours: Cours, lecon: Lecon) -> None:
    """Joue le corrigé. L'ancien fichier n'est remplacé que si toutes les requêtes ont abouti."""
    corrige = cours.racine / "solutions" / f"{lecon.nom}.ipynb"
    octets = next(f.contenu for f in generer(cours.racine, [lecon.numero]) if f.chemin == corrige)
    notebook, cible = nbformat.reads(octets.decode(), 4), destination(cours, lecon)
    # Nommé d'après la leçon : une reprise ne garde pas les requêtes d'un texte qui a changé.
    empreinte = notebook.metadata["atelier"]["empreinte"]
    neuf = cours.racine / "build" / "enregistrements" / empreinte / cible.name
    demarrage = next(cellule for cellule in notebook.cells if cellule.id == "demarrage")
    demarrage.source += BRANCHEMENT.format(fichier=str(neuf))
    notebook.cells.append(nbformat.v4.new_code_cell(CONTROLE))

    def avancer(cell_index: int, **_: object) -> None:
        print(
            f"\r{lecon.nom} : cellule {cell_index + 1} sur {len(notebook.cells)}",
            end="",
            flush=True,
        )

    client = NotebookClient(notebook, on_cell_execute=avancer)
    try:
        with tempfile.TemporaryDirectory() as dossier:
            client.execute(cwd=corrige.parent, env=os.environ | {"ATELIER_DOSSIER": dossier})
    except CellExecutionError as erreur:
        raise ErreurAtelier(
            f"{cible.name} n'est pas refait. {erreur.ename} : {erreur.evalue}\n"
            "La même commande reprendra où elle s'est arrêtée."
        ) from None
    finally:
        print()
    if not (contenu := fichier.lire(neuf)):
        raise ErreurAtelier(f"La leçon {lecon.numero} n'envoie aucune requête à MODELE.")
    ecrire_sans_risque(cible, neuf.read_bytes())
    shutil.rmtree(neuf.parent)
    print(
        f"{cible.name} : {sum(len(e.tirages) for e in contenu.echanges)} réponses de "
        f"{contenu.modele}. Vérifiez que la leçon les décrit encore : pytest tests/lecons -k "
        f"{lecon.numero}"
    )


def main() -> None:
    analyseur = argparse.ArgumentParser(description=__doc__)
    analyseur.add_argument("lecons", nargs="*", help="par défaut, celles qui ont un enregistrement")
    numeros = analyseur.parse_args().lecons
    try:
        if est_faux(choisir_modele().model):
            raise ErreurAtelier("Le faux modèle ne s'enregistre pas : mettez MODEL=local.")
        cours = cours_courant()
        enregistrees = [lecon for lecon in cours.lecons if destination(cours, lecon).exists()]
        for lecon in [cours.lecon(numero) for numero in numeros] or enregistrees:
            enregistrer(cours, lecon)
    except ErreurAtelier as erreur:
        sys.exit(str(erreur))


if __name__ == "__main__":
    main()
