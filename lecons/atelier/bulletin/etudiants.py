"""Reconnaître un étudiant d'un dossier de notes à l'autre. Dans le doute, sa ligne reste à part."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from atelier.bulletin.resultats import Etat, Resultat
from atelier.notation.identite import Annuaire, Personne, cle, distinguer

Dossiers = Mapping[Path, Mapping[Personne, Resultat]]


@dataclass(eq=False)
class Etudiant(Personne):
    resultats: dict[Path, Resultat] = field(default_factory=dict)
    peut_etre: set[Path] = field(
        default_factory=set
    )  # là, la ligne d'un homonyme peut être la sienne

    def resultat(self, dossier: Path) -> Resultat:
        """Sans liste de la classe, un dossier de notes ne connaît pas ses absents."""
        sans_ligne = Etat.A_IDENTIFIER if dossier in self.peut_etre else Etat.ABSENT
        return self.resultats.get(dossier) or Resultat(sans_ligne)


def reunir(dossiers: Dossiers) -> list[Etudiant]:
    classe = _Classe(dossiers)
    lignes = [(dossier, personne) for dossier, siens in dossiers.items() for personne in siens]
    # Celui qui a un courriel et un numéro relie ceux qui n'ont que l'un des deux, ou qu'un nom.
    for dossier, personne in sorted(lignes, key=lambda ligne: -len(ligne[1].designations)):
        classe.ajouter(dossier, personne, dossiers[dossier][personne])
    distinguer(classe.etudiants)
    return sorted(classe.etudiants, key=lambda etudiant: etudiant.ordre)


class _Classe:
    def __init__(self, dossiers: Dossiers) -> None:
        self.etudiants: list[Etudiant] = []
        self._annuaire: Annuaire[Etudiant] = Annuaire()
        self._homonymes: set[str] = set()  # les noms que portent deux lignes d'un même dossier
        for personnes in dossiers.values():
            noms = Counter(cle(personne.nom_entier) for personne in personnes)
            self._homonymes |= {nom for nom, fois in noms.items() if fois > 1}

    def ajouter(self, dossier: Path, personne: Personne, resultat: Resultat) -> None:
        candidats, sur = self._candidats(personne)
        libres = [candidat for candidat in candidats if dossier not in candidat.resultats]
        if sur and len(candidats) == len(libres) == 1:
            etudiant = libres[0]
            etudiant.courriel = etudiant.courriel or personne.courriel
            etudiant.numero = etudiant.numero or personne.numero
            etudiant.famille = etudiant.famille or personne.famille
            etudiant.identifiants += tuple(personne.designations)
        else:
            etudiant = Etudiant(**vars(personne))
            marque = personne.nom.removeprefix(personne.nom_entier).strip(" ()")
            etudiant.lieu = f"{dossier.name} {marque}".strip()
            self.etudiants.append(etudiant)
            for candidat in libres:
                candidat.peut_etre.add(dossier)
                etudiant.peut_etre.update(candidat.resultats)
        etudiant.resultats[dossier] = resultat
        self._annuaire.ajouter(etudiant)

    def _candidats(self, personne: Personne) -> tuple[list[Etudiant], bool]:
        """Ceux qu'elle peut être, et s'il suffit qu'il n'y en ait qu'un."""
        identifies = [e for d in personne.designations for e in self._annuaire.identifier(d)]
        if identifies:
            return list(dict.fromkeys(identifies)), True
        nommes = [
            etudiant
            for etudiant in dict.fromkeys(self._annuaire.chercher(personne.nom_entier))
            if not (etudiant.courriel and personne.courriel)
            and not (etudiant.numero and personne.numero)
        ]
        return nommes, cle(personne.nom_entier) not in self._homonymes
