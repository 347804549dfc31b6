"""Lire un notebook sans rien supposer de l'éditeur qui l'a enregistré, et reconnaître sa leçon."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from atelier.cellules import Cellule, id_du_texte
from atelier.notation.copie import CopieEcartee
from atelier.originaux.reference import References
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.fichiers import decoder

CELLULES_MAX = 1000
CODE_MAX = 500_000
APPEL_DE_VALIDER = re.compile(r"""\bvalider\(\s*["']([a-z0-9-]+)["']""")
_COCHE = re.compile(r"^✓ ([a-z0-9-]+)\b", re.M)
LIGNE_DU_NOM = re.compile(r"^ETUDIANT *= *(.*?) *(#.*)?$", re.M)


@dataclass(frozen=True)
class CelluleRendue(Cellule):
    generee: bool = False  # telle qu'une version du cours l'a écrite : son identifiant le prouve
    # Les exercices que ses sorties enregistrées disent réussis.
    reussis: frozenset[str] = frozenset()


def normaliser(texte: str) -> str:
    return "\n".join(ligne.rstrip() for ligne in texte.strip("\r\n").split("\n")).rstrip()


def lire(octets: bytes) -> list[CelluleRendue]:
    if not octets.strip():
        raise CopieEcartee("illisible : le fichier est vide")
    try:
        brutes = json.loads(decoder(octets))["cells"]
        if len(brutes) > CELLULES_MAX:
            raise CopieEcartee(f"refusée : plus de {CELLULES_MAX} cellules")
        cellules = [_cellule(brute) for brute in brutes]
    except json.JSONDecodeError as erreur:
        raise CopieEcartee(
            f"illisible : JSON invalide à la ligne {erreur.lineno}, le fichier est tronqué ou abîmé"
        ) from None
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError):
        raise CopieEcartee("illisible : ce JSON n'est pas un notebook") from None
    if sum(len(c.texte) for c in cellules if c.est_du_code) > CODE_MAX:
        raise CopieEcartee(f"refusée : plus de {CODE_MAX} caractères de code")
    return [cellule for cellule in cellules if cellule.texte]


def _cellule(brute: dict[str, Any]) -> CelluleRendue:
    texte = "".join(brute.get("source") or "").encode(errors="replace").decode()
    identifiant = brute.get("id")
    # Colab range l'identifiant dans les métadonnées ; celui de nbgrader suit un copier-coller.
    with suppress(KeyError, TypeError):
        identifiant = identifiant or brute["metadata"]["id"]
    with suppress(KeyError, TypeError):
        identifiant = brute["metadata"]["nbgrader"]["grade_id"]
    generee = identifiant == id_du_texte(texte)
    if "demarrer(" in texte:  # un corrigé, rendu comme une copie
        texte = texte.replace(", strict=True)", ")")
    code = brute.get("cell_type") == "code"
    return CelluleRendue(
        str(identifiant or ""), normaliser(texte), code, generee=generee, reussis=_reussis(brute)
    )


def _reussis(brute: dict[str, Any]) -> frozenset[str]:
    """D'après les métadonnées d'un verdict ou, si l'éditeur les a ôtées, d'après son texte."""
    reussis = set()
    for sortie in brute["outputs"] if isinstance(brute.get("outputs"), list) else ():
        with suppress(KeyError, TypeError):
            if (verdict := sortie["metadata"]["atelier"])["reussi"]:
                reussis.add(str(verdict["exercice"]))
        with suppress(KeyError, TypeError, AttributeError):
            texte = sortie.get("text") or sortie["data"]["text/plain"]
            reussis.update(_COCHE.findall("".join(texte)))
    return frozenset(reussis)


def nom_ecrit(cellules: list[CelluleRendue]) -> str:
    for cellule in cellules:
        if ligne := LIGNE_DU_NOM.search(cellule.texte[:2000]):
            return " ".join(ligne[1].strip("\"'«» ").split())[:100]
    return ""


def reconnaitre(cellules: list[CelluleRendue], references: References) -> str:
    """Le numéro de la leçon, d'après le contenu seul : ni le nom du fichier, ni ses métadonnées."""
    lecons = {e.id: e.lecon for e in references.cours.exercices.values()}
    lecons |= {q.id: q.lecon for q in references.cours.questions_ouvertes.values()}
    cites = {cellule.sujet for cellule in cellules}
    cites.update(
        nom for c in cellules if c.est_du_code for nom in APPEL_DE_VALIDER.findall(c.texte)
    )
    voix = Counter(lecons[nom] for nom in sorted(cites) if nom in lecons)
    if not voix:
        textes = {cellule.texte for cellule in cellules if len(cellule.texte) > 60}
        for lecon in references.cours.lecons:
            with suppress(ErreurAtelier):
                communs = textes.intersection(
                    map(normaliser, references[lecon.numero].textes.values())
                )
                if len(communs) >= 3:
                    voix[lecon.numero] = len(communs)
    if not voix:
        raise CopieEcartee("leçon inconnue : ce notebook n'est pas une leçon du cours")
    return voix.most_common(1)[0][0]
