"""Une installation de bout en bout : ce qu'elle demande, puis ses étapes dans l'ordre.

La commande et le panneau de JupyterLab passent tous deux par ici.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from atelier.modeles.local import installation, inventaire, programmes, serveur
from atelier.modeles.local.inventaire import Installe
from atelier.modeles.local.offre import OFFRES, en_clair
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.francais import suggerer

# Reçoit le nom de l'étape et, si elle se mesure, le pourcentage qui en est fait.
Avancer = Callable[[str, int | None], None]


@dataclass(frozen=True)
class Plan:
    nom: str
    modele: Installe | None  # aucun : il est à télécharger
    llama_cpp: bool  # il est déjà là, et fonctionne

    @property
    def telecharge(self) -> bool:
        return not (self.modele and self.llama_cpp)

    @property
    def a_jour(self) -> bool:
        """Vrai s'il ne reste rien à faire. Un fichier de l'utilisateur a pu changer."""
        inscrit = inventaire.installes().get(self.nom)
        intact = self.modele and inscrit and self.modele.sha256 == inscrit.sha256
        return bool(intact) and self.llama_cpp

    def annoncer(self) -> str:
        """Ce qu'il faut savoir avant de commencer."""
        if self.modele and self.nom not in OFFRES:
            taille = en_clair(self.modele.octets)
            lignes = [f"{self.nom} : {self.modele.chemin}, {taille}. Il reste où il est."]
        else:
            lignes = [OFFRES[self.nom].decrire(self.nom)]
        if not self.llama_cpp:
            lignes.append(
                f"llama.cpp le fera tourner : {en_clair(programmes.OCTETS)}, licence MIT."
            )
        return "\n".join([*lignes, f"Dossier : {inventaire.dossier()}"])

    def executer(self, avancer: Avancer) -> None:
        modele = self.modele
        with installation.modifier_le_dossier():
            if not modele:
                installation.verifier_la_place(self.nom)
            if not self.llama_cpp:
                avancer("Installation de llama.cpp", None)
                programmes.installer()
            if not modele:
                modele = _fabriquer(self.nom, avancer)
            elif self.nom not in OFFRES:
                # Seul llama.cpp sait si ce fichier est entier, et d'un modèle qu'il connaît.
                avancer("Essai de chargement", None)
                serveur.arreter(modele.nom)
                serveur.joindre(modele)
                serveur.arreter(modele.nom)
            inventaire.inscrire(modele)


def preparer(demande: str) -> Plan:
    """Pour un nom de modèle ou le chemin d'un fichier GGUF. N'écrit rien."""
    nom = demande.lower().removeprefix("local/")
    if nom in OFFRES:
        modele = inventaire.trouver(nom) if installation.intact(nom) else None
    else:
        modele = installation.decrire_le_fichier(_fichier(demande, nom))
        nom = modele.nom
    return Plan(nom, modele, programmes.fonctionnent())


def _fichier(demande: str, nom: str) -> Path:
    if installe := inventaire.installes().get(nom):
        return installe.chemin
    fichier = Path(os.path.expanduser(demande))
    if "://" in demande or not (nom.endswith(".gguf") or os.path.isfile(fichier)):
        choix = f"Choisissez {', '.join(OFFRES)}, ou un fichier GGUF déjà sur votre disque."
        raise ErreurAtelier(f"« {demande} » n'est pas proposé. {suggerer(nom, OFFRES, choix)}")
    return fichier


def _fabriquer(nom: str, avancer: Avancer) -> Installe:
    total = OFFRES[nom].octets
    etape = f"Téléchargement de {en_clair(total)}"
    avancer(etape, None)
    installation.rapatrier(nom, lambda octets: avancer(etape, min(100, 100 * octets // total)))
    avancer("Conversion", None)
    return installation.assembler(nom, lambda part: avancer("Conversion", int(100 * part)))
