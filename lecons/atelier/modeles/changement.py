"""Changer de modèle : ceux qui sont au choix, et l'écriture de ce choix dans `.env`."""

import re
import shutil
from dataclasses import dataclass

import psutil

from atelier.modeles.acces import lire_acces
from atelier.modeles.local import inventaire, programmes
from atelier.modeles.local.offre import OFFRES, en_clair
from atelier.modeles.local.plan import Plan
from atelier.modeles.nom import est_local, nom_du_modele
from atelier.modeles.recommandation import GEMINI, LOCAL
from atelier.socle.cles import cle_factice, proteger
from atelier.socle.emplacements import racine
from atelier.socle.erreurs import ErreurAtelier
from atelier.socle.reglages import ecrire_env


@dataclass(frozen=True)
class Choix:
    valeur: str  # celle de MODEL
    titre: str
    details: str
    a_installer: bool = False


_FAUX = Choix(
    "faux",
    "le faux modèle",
    "Des règles écrites d'avance : rien à installer, ni clé, ni réseau, ni facture.",
)
_GEMINI = Choix(
    GEMINI,
    "Gemini, chez Google, avec une clé",
    "Rien à installer, mais vos messages partent chez Google, et une clé liée à un compte de "
    "facturation est facturée. Créez la vôtre sur https://aistudio.google.com/apikey, puis collez-la "
    "ci-dessous : elle s'écrit dans le fichier `.env` du cours, jamais dans ce notebook. Laissez le "
    "champ vide pour garder une clé déjà enregistrée.",
)


def proposer() -> list[Choix]:
    """Ne relit aucun modèle, et n'écrit rien."""
    installes, choix = inventaire.installes(), [_FAUX]
    for nom in dict.fromkeys([LOCAL, *OFFRES, *installes]):
        modele = installes.get(nom)
        if modele and nom in OFFRES and not modele.offre:
            modele = None  # un ancien modèle de ce nom : celui de l'offre le remplacerait
        choix.append(pour_le_plan(Plan(nom, modele, programmes.presents())))
    return [*choix, _GEMINI]


def pour_le_plan(plan: Plan) -> Choix:
    if plan.nom == LOCAL:
        titre = "sur cette machine, recommandé : il fait tourner les agents du cours"
    elif plan.nom in OFFRES:
        titre = "sur cette machine, léger : trop faible pour les agents du cours"
    else:
        titre = "un fichier à vous"
    if plan.modele and plan.a_jour:
        memoire = plan.modele.memoire
        lignes = [
            f"Déjà installé. Il demande environ {en_clair(memoire)} de mémoire.",
            plan.modele.aptitudes,
        ]
    else:
        memoire = plan.modele.memoire if plan.modele else OFFRES[plan.nom].memoire
        lignes = [plan.annoncer(), _place_libre()]
        if not plan.modele and plan.nom in inventaire.installes():
            lignes.append("Il remplacera le fichier déjà installé sous ce nom.")
    if (totale := psutil.virtual_memory().total) < memoire:
        lignes.append(f"Cette machine n'a que {en_clair(totale)} de mémoire : il n'y tournera pas.")
    return Choix(f"local/{plan.nom}", titre, "\n".join(lignes), not plan.a_jour)


def _place_libre() -> str:
    dossier = inventaire.dossier().absolute()
    memoire = en_clair(psutil.virtual_memory().available)
    for parent in (dossier, *dossier.parents):  # il n'existe pas avant la première installation
        try:
            disque = en_clair(shutil.disk_usage(parent).free)
        except OSError:
            continue
        return f"Libres en ce moment : {disque} sur ce disque, {memoire} de mémoire."
    return "Ce disque est introuvable."


def en_service() -> str:
    """La valeur de `MODEL`, où « local » est remplacé par le modèle qu'il désigne."""
    nom = nom_du_modele()
    return f"local/{inventaire.trouver(nom.partition('/')[2]).nom}" if est_local(nom) else nom


def adopter(valeur: str, cle: str = "") -> str:
    """Écrit ce choix, et dit quoi faire ensuite. Lève `ErreurAtelier` s'il reste sans effet."""
    reglages = {"MODEL": valeur}
    if valeur == GEMINI:
        reglages |= _lire_la_cle(cle.strip())
    ecrire_env(reglages)
    ecrit = f"`MODEL={valeur}` est écrit dans {racine() / '.env'}"
    try:
        effectif = en_service()
    except ErreurAtelier:
        effectif = ""
    if effectif != valeur:
        raise ErreurAtelier(
            f"{ecrit}, mais JupyterLab a été lancé avec une autre valeur dans la variable "
            "d'environnement MODEL, qui l'emporte. Quittez JupyterLab, tapez `unset MODEL` dans son "
            "terminal (sous PowerShell : `Remove-Item Env:MODEL`), puis relancez-le. Sur un serveur "
            "de classe, voyez avec votre enseignant."
        )
    suite = ""
    if valeur == GEMINI:
        service = lire_acces(valeur).description
        suite = f" Votre clé n'a pas été essayée : le premier appel à {service} le fera."
    elif est_local(valeur):
        suite = " Le premier tour charge le modèle, et peut prendre une minute."
    return (
        f"{ecrit}.\nDans chaque leçon déjà ouverte, celle-ci comprise, redémarrez le noyau (menu "
        "Noyau), puis exécutez les cellules depuis le début : l'encart du haut nomme le nouveau "
        f"modèle.{suite}"
    )


def _lire_la_cle(cle: str) -> dict[str, str]:
    if not cle:
        try:
            lire_acces(GEMINI)
        except ErreurAtelier:
            raise ErreurAtelier(
                "Gemini demande une clé : collez-la dans le champ. Si c'est fait, cet éditeur n'a pas "
                f"l'extension du cours, qui la transmet : écrivez `MODEL={GEMINI}` et "
                f"`GOOGLE_API_KEY=…` dans {racine() / '.env'}."
            ) from None
        return {}
    if cle_factice(cle) or not re.fullmatch(r"[\w.-]{20,400}", cle, re.ASCII):
        raise ErreurAtelier(
            "Ce texte n'est pas une clé de Gemini : collez la clé seule et entière, sans espace ni "
            "guillemet. Rien n'a été écrit."
        )
    return {"GOOGLE_API_KEY": proteger(cle)}
